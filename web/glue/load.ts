/** Fetches one of the two Rust programs, from this release's folder, and runs its `main`. */
export async function load(program: "page" | "worker"): Promise<void> {
  const module: { default: () => Promise<unknown> } = await import(new URL(`${program}.js`, import.meta.url).href);
  await module.default();
}

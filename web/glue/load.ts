// Fetches one of the two Rust programs, from this release's folder, and runs its `main`.

import { XzReadableStream } from "xz-decompress";

import { nextTask } from "./next-task";

/** bundle.js says whether it has compressed the programs. */
declare const IS_COMPRESSED: boolean;

type Start = (options: { module_or_path: Promise<Response> }) => Promise<unknown>;

export async function load(program: "page" | "worker"): Promise<void> {
  const module: { default: Start } = await import(new URL(`${program}.js`, import.meta.url).href);
  const address = new URL(`${program}_bg.wasm`, import.meta.url);
  await module.default({ module_or_path: IS_COMPRESSED ? fetch(`${address}.xz`).then(decompress) : fetch(address) });
}

function decompress({ ok, status, body }: Response): Response {
  if (!ok || !body) throw new Error(`The server answered ${status}`);
  const inTurns = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, next): Promise<void> => nextTask().then((): void => next.enqueue(chunk)),
  });
  return new Response(new XzReadableStream(body).pipeThrough(inTurns), { headers: { "Content-Type": "application/wasm" } });
}

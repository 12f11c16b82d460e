// A look ahead at the definition that the page will open. Only the page checks a link or saved work, and says what is
// wrong with it, so anything unusual here just throws.

import example from "../example/definition.json" with { type: "text" };
import { peekAtCatalogue } from "./catalogue";

/** The browser inflates with no limit, and this many characters cannot come to more than the page itself allows. */
const MAX_LINK = 20_000;
const SHELF = "asl-playground.v1.";

interface Entry {
  id: string;
  versions: { language: string | null; workspace: { definition: string } }[];
}

export async function likelyDefinition(): Promise<unknown> {
  const [, noun, name = "", variant] = /^#(\w+)=([^/]*)\/?(.*)/.exec(location.hash) ?? [];
  const stored: Record<string, string> = storage();
  const shelf: string[] = Object.keys(stored).filter((key: string): boolean => key.startsWith(SHELF));
  const [latest] = shelf.map((key: string): string => stored[key] ?? "").sort().reverse();
  const saved: string | undefined = history.state === null && !noun ? latest : stored[SHELF + history.state];
  if (saved) return JSON.parse(saved.slice(saved.indexOf("\n"))).definition;
  if (!noun) return example;
  if (noun === "v1") return name.length > MAX_LINK ? undefined : (await inflate(name).json()).definition;

  const entries: Entry[] = JSON.parse(await peekAtCatalogue())[`${noun}s`];
  const versions = entries.find(({ id }) => id === name)?.versions ?? [];
  const version = versions.find(({ language }) => language?.toLowerCase() === variant) ?? versions[0];
  const place: string = version?.language ? `${name}/${version.language.toLowerCase()}` : name;
  return stored[`asl-playground.draft.${noun}=${place}`] || version?.workspace.definition;
}

function inflate(encoded: string): Response {
  const bytes = Uint8Array.from(atob(encoded.replaceAll("-", "+").replaceAll("_", "/")), (byte: string) => byte.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw")));
}

function storage(): Record<string, string> {
  try {
    return new URLSearchParams(location.search).has("embed") ? {} : { ...localStorage };
  } catch {
    // Storage is blocked.
    return {};
  }
}

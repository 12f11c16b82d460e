// What the page's Rust imports from JavaScript.

export { editorCommands } from "./assist";
export { download } from "./download";
export { offerDraft } from "./draft";
export { Editor } from "./editor";
export { moveInMenu } from "./menu";
export { keepForOffline } from "./offline";
export { savePicture } from "./picture";

export function startWorker(): Worker {
  return new Worker(new URL("start-worker.js", import.meta.url), { type: "module" });
}

export async function fetchCatalogue(): Promise<string> {
  const response = await fetch(new URL("catalogue.json", import.meta.url));
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

export function bringIntoView(selector: string): void {
  document.querySelector(selector)?.scrollIntoView({ block: "nearest" });
}

export function isSelecting(): boolean {
  return getSelection()?.type === "Range";
}

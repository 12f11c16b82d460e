// What the page's Rust imports from JavaScript.

export { editorCommands } from "./assist";
export { fetchCatalogue } from "./catalogue";
export { download } from "./download";
export { coverUntilReady } from "./draft";
export { Editor } from "./editor";
export { moveInMenu } from "./menu";
export { nextTask } from "./next-task";
export { keepForOffline } from "./offline";
export { savePicture } from "./picture";

export function startWorker(): Worker {
  return new Worker(new URL("start-worker.js", import.meta.url), { type: "module" });
}

export function bringIntoView(selector: string): void {
  document.querySelector(selector)?.scrollIntoView({ block: "nearest" });
}

export function isSelecting(): boolean {
  return getSelection()?.type === "Range";
}

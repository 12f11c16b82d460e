// What the page's Rust imports from JavaScript.

export { Editor } from "./editor";

export function startWorker(): Worker {
  return new Worker(new URL("start-worker.js", import.meta.url), { type: "module" });
}

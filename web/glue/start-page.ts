// Loads the page behind a cover, and says so if it cannot.

import { offerDraft } from "./glue.js";
import { load } from "./load";
import { nextTask } from "./next-task";

const find = (selector: string): HTMLElement => document.querySelector(selector) as HTMLElement;
load("page").catch((error: unknown): void =>
  find(".loading p").replaceChildren(`ASL Playground could not load. Reload to try again. (${error})`),
);

// An observer is called before the next key can be handled, so none falls between the draft and the editor.
let handOver: ((editor: HTMLElement) => void) | undefined;
const observer = new MutationObserver((): void => {
  const editor: HTMLElement | null = document.querySelector(".app .definition .cm-editor");
  if (!editor) return;
  observer.disconnect();
  handOver?.(editor);
  find(".loading").remove();
});
observer.observe(document.body, { childList: true, subtree: true });

void nextTask().then((): void => {
  handOver = offerDraft(find(".loading .editor"));
});

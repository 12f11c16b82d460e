// The loading cover's editor, to read and type in while the page's WebAssembly is still on its way.

import { EditorView } from "@codemirror/view";

import { changesBetween } from "./changes";
import { Editor } from "./editor";
import { likelyDefinition } from "./likely";
import { nextTask } from "./next-task";

/** Shows a draft in the cover, and takes both away once the page has an editor to hand over to. */
export async function coverUntilReady(cover: HTMLElement): Promise<void> {
  let handOver: ((editor: EditorView) => void) | undefined;
  // An observer is called before the next key can be handled, so none falls between the draft and the editor.
  const observer = new MutationObserver((): void => {
    const element: HTMLElement | null = document.querySelector(".app .definition .cm-editor");
    const editor: EditorView | null = element && EditorView.findFromDOM(element);
    // A lesson's text comes a moment after its editor.
    if (!editor || (handOver && !editor.state.doc.length && !document.querySelector(".app[data-has-run]"))) return;
    observer.disconnect();
    handOver?.(editor);
    cover.remove();
  });
  observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-has-run"] });

  await nextTask();
  if (hasArrived()) return;
  const text: unknown = await likelyDefinition().catch((): undefined => undefined);
  await nextTask();
  if (text && typeof text === "string" && !hasArrived()) {
    handOver = offerDraft(cover.querySelector(".editor") as HTMLElement, text);
  }
}

/** From then on a draft would only hold the page up. */
function hasArrived(): boolean {
  return performance.getEntriesByType("resource").some(({ name }: PerformanceEntry): boolean => name.includes("page_bg.wasm"));
}

function offerDraft(parent: HTMLElement, text: string): (editor: EditorView) => void {
  const ignore = (): void => undefined;
  new Editor(parent, "Definition", "", text, { maxLength: Infinity, edit: ignore, refuse: ignore, point: ignore, apply: ignore });
  const draft = EditorView.findFromDOM(parent) as EditorView;
  const untouched = draft.state.doc;

  return (editor: EditorView): void => {
    const { doc, selection } = draft.state;
    if (!doc.eq(untouched)) editor.dispatch({ changes: changesBetween(editor.state.doc, doc) });
    if (draft.hasFocus && editor.state.doc.eq(doc)) {
      editor.dispatch({ selection, scrollIntoView: true });
      editor.focus();
    }
    draft.destroy();
  };
}

// An editor for the first visit, to type in while the page's WebAssembly is still on its way.

import { EditorView } from "@codemirror/view";

import example from "../example/definition.json" with { type: "text" };
import { changesBetween } from "./changes";
import { Editor } from "./editor";

/** Only the page can open a link or saved work, so the draft is for a visit that will show the example. */
export function offerDraft(parent: HTMLElement): void {
  if (location.hash || hasSavedWork()) return;
  const ignore = (): void => undefined;
  new Editor(parent, "Definition", "", String(example), { maxLength: Infinity, edit: ignore, refuse: ignore, point: ignore, apply: ignore });
  const draft = EditorView.findFromDOM(parent) as EditorView;
  const untouched = draft.state.doc;

  // An observer is called before the next key can be handled, so none falls between the two editors.
  const observer = new MutationObserver((): void => {
    const element = document.querySelector<HTMLElement>(".app .definition .cm-editor");
    const editor = element && EditorView.findFromDOM(element);
    if (!editor) return;
    observer.disconnect();
    const { doc, selection } = draft.state;
    if (!doc.eq(untouched)) editor.dispatch({ changes: changesBetween(editor.state.doc, doc) });
    if (draft.hasFocus && editor.state.doc.eq(doc)) {
      editor.dispatch({ selection, scrollIntoView: true });
      editor.focus();
    }
    draft.destroy();
  });
  observer.observe(document.body, { childList: true, subtree: true });
}

function hasSavedWork(): boolean {
  try {
    return Object.keys(localStorage).some((key: string): boolean => key.startsWith("asl-playground."));
  } catch {
    // Storage is blocked.
    return false;
  }
}

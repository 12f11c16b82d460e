// An editor for the first visit, to type in while the page's WebAssembly is still on its way.

import { EditorView } from "@codemirror/view";

import example from "../example/definition.json" with { type: "text" };
import { changesBetween } from "./changes";
import { Editor } from "./editor";

/**
 * Gives the function that hands the draft over to the page's editor. Only the page can open a link or saved work, so
 * the draft is for a visit that will show the example.
 */
export function offerDraft(parent: HTMLElement): ((successor: HTMLElement) => void) | undefined {
  if (location.hash || hasSavedWork()) return undefined;
  const ignore = (): void => undefined;
  new Editor(parent, "Definition", "", String(example), { maxLength: Infinity, edit: ignore, refuse: ignore, point: ignore, apply: ignore });
  const draft = EditorView.findFromDOM(parent) as EditorView;
  const untouched = draft.state.doc;

  return (successor: HTMLElement): void => {
    const editor = EditorView.findFromDOM(successor) as EditorView;
    const { doc, selection } = draft.state;
    if (!doc.eq(untouched)) editor.dispatch({ changes: changesBetween(editor.state.doc, doc) });
    if (draft.hasFocus && editor.state.doc.eq(doc)) {
      editor.dispatch({ selection, scrollIntoView: true });
      editor.focus();
    }
    draft.destroy();
  };
}

function hasSavedWork(): boolean {
  try {
    return Object.keys(localStorage).some((key: string): boolean => key.startsWith("asl-playground."));
  } catch {
    // Storage is blocked.
    return false;
  }
}

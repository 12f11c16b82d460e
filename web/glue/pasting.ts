// Reading a long text from the clipboard is one task, and showing it another.

import type { Extension } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";

import { LONG } from "./changes";
import { nextTask } from "./next-task";

class Paster {
  #held: string = "";

  constructor(readonly view: EditorView) {}

  /** Says whether it has taken the paste. */
  hold(event: ClipboardEvent): boolean {
    const text: string = event.clipboardData?.getData("text/plain") ?? "";
    if (text.length <= LONG) return false;
    this.#held = text;
    void nextTask().then((): void => this.insert());
    return true;
  }

  insert(): void {
    const text: string = this.#held;
    this.#held = "";
    if (text) this.view.dispatch(this.view.state.replaceSelection(text), { userEvent: "input.paste", scrollIntoView: true });
  }
}

const { hold, insert } = Paster.prototype;

// A key or a click can come before the next task, and must not overtake the paste.
export const pastingInTurns: Extension = ViewPlugin.fromClass(Paster, {
  eventHandlers: { paste: hold },
  eventObservers: { keydown: insert, mousedown: insert, paste: insert },
});

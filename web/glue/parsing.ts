// CodeMirror parses a long text when the page is idle, for up to 100 ms at a time. This gets there first, in short turns.

import { ensureSyntaxTree, language, syntaxTreeAvailable } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";

import { nextTask } from "./next-task";

const TURN_MILLISECONDS = 5;
/** As far past the view as CodeMirror goes. */
const AHEAD = 100_000;

class Parser {
  #isWorking: boolean = false;

  constructor(readonly view: EditorView) {
    this.update();
  }

  update(): void {
    if (!this.#isWorking && this.#isBehind()) void this.#work();
  }

  async #work(): Promise<void> {
    this.#isWorking = true;
    do await nextTask();
    while (this.#isBehind() && !ensureSyntaxTree(this.view.state, this.#goal(), TURN_MILLISECONDS));
    await nextTask();
    this.#isWorking = false;
    // Any transaction takes up the new tree.
    this.view.dispatch({});
  }

  #isBehind(): boolean {
    return !!this.view.state.facet(language) && !syntaxTreeAvailable(this.view.state, this.#goal());
  }

  #goal(): number {
    return Math.min(this.view.viewport.to + AHEAD, this.view.state.doc.length);
  }
}

export const parsingInTurns: Extension = ViewPlugin.fromClass(Parser);

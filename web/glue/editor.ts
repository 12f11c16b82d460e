// CodeMirror, behind the few calls that the page makes. Offsets count UTF-16 units, and a line break as one.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { HighlightStyle, bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, type Extension } from "@codemirror/state";
import { EditorView, type ViewUpdate, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { changesBetween } from "./changes";
import { type Range, currentState, hangingIndent, setCurrentState } from "./decorations";

interface Problem {
  range: Range;
  isError: boolean;
  message: string;
  hint?: string;
}

/** Marks a change that the page made, which need not be reported back to it. */
const fromPage = Annotation.define<true>();

const basics: Extension = [
  lineNumbers(),
  history(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  json(),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, class: "json-key" },
      { tag: tags.string, class: "json-string" },
      { tag: tags.number, class: "json-number" },
      { tag: [tags.bool, tags.null], class: "json-keyword" },
      { tag: tags.punctuation, class: "json-punctuation" },
    ]),
  ),
  EditorView.lineWrapping,
  hangingIndent,
  currentState,
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, ...lintKeymap]),
];

export class Editor {
  readonly #view: EditorView;

  constructor(
    parent: HTMLElement,
    label: string,
    example: string,
    text: string,
    onEdit: (text: string) => void,
    onClick: (offset: number) => void,
  ) {
    const report = (update: ViewUpdate): void => {
      if (update.transactions.some((transaction) => transaction.annotation(fromPage))) return;
      if (update.docChanged) {
        onEdit(update.state.doc.toString());
      } else if (update.transactions.some((transaction) => transaction.isUserEvent("select.pointer"))) {
        onClick(update.state.selection.main.anchor);
      }
    };
    this.#view = new EditorView({
      parent,
      doc: text,
      extensions: [
        basics,
        placeholder(example),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(report),
      ],
    });
  }

  /** Replaces the text, as one step that can be undone. */
  setText(text: string): void {
    const { state } = this.#view;
    const insert = state.toText(text);
    if (insert.eq(state.doc)) return;
    this.#view.dispatch({
      changes: changesBetween(state.doc, insert),
      annotations: [fromPage.of(true), isolateHistory.of("full")],
    });
  }

  setProblems(problems: Problem[]): void {
    const diagnostics = problems.map(({ range, isError, message, hint }): Diagnostic => {
      const { start, end } = this.#clamp(range);
      return { from: start, to: end, severity: isError ? "error" : "warning", message: hint ? `${message}\n${hint}` : message };
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  /** Marks the state under the cursor, and scrolls to it unless someone is typing here. */
  markState(range: Range | undefined, reveal: boolean): void {
    const marked = range && this.#clamp(range);
    this.#view.dispatch({ effects: setCurrentState.of(marked) });
    if (marked && reveal && !this.#view.hasFocus) {
      this.#view.dispatch({ effects: EditorView.scrollIntoView(marked.start, { y: "start", yMargin: 40 }) });
    }
  }

  select(range: Range): void {
    const { start, end } = this.#clamp(range);
    this.#view.dispatch({
      selection: { anchor: start, head: end },
      effects: EditorView.scrollIntoView(start, { y: "center" }),
    });
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  /** The text may have been shortened since the worker measured it. */
  #clamp({ start, end }: Range): Range {
    const { length } = this.#view.state.doc;
    return { start: Math.min(start, length), end: Math.min(end, length) };
  }
}

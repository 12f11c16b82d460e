// CodeMirror, behind the few calls that the page makes. Offsets count UTF-16 units, and a line break as one.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { HighlightStyle, bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Extension, type StateEffect, type Transaction } from "@codemirror/state";
import { EditorView, type ViewUpdate, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { COMMANDS, assistance } from "./assist";
import { type Marks, switchMarks } from "./assist/marks";
import { changesBetween, isLongInsertion } from "./changes";
import { type Range, currentState, hangingIndent, switchCurrentState } from "./decorations";
import { type Host, host } from "./host";
import { nextTask } from "./next-task";
import { notation, switchNotation } from "./notation";
import { parsingInTurns } from "./parsing";
import { pastingInTurns } from "./pasting";
import { type Problem, applyNearestFix, diagnostic } from "./problems";

/** Marks a change that the page made, which need not be reported back to it. */
const fromPage = Annotation.define<true>();

function refuseTooLong(transaction: Transaction): Transaction | [] {
  const { startState, changes } = transaction;
  const page: Host = startState.facet(host);
  if (changes.newLength <= Math.max(page.maxLength, changes.length) || transaction.annotation(fromPage)) return transaction;
  page.refuse(changes.newLength);
  return [];
}

const basics: Extension = [
  lineNumbers(),
  history(),
  indentOnInput(),
  bracketMatching({ maxScanDistance: 3000 }),
  closeBrackets(),
  parsingInTurns,
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, class: "json-key" },
      { tag: [tags.string, tags.content], class: "json-string" },
      { tag: tags.number, class: "json-number" },
      { tag: [tags.bool, tags.null], class: "json-keyword" },
      { tag: [tags.punctuation, tags.comment], class: "json-punctuation" },
    ]),
  ),
  EditorView.lineWrapping,
  pastingInTurns,
  hangingIndent,
  currentState,
  EditorState.transactionFilter.of(refuseTooLong),
  keymap.of([{ key: "Mod-.", run: applyNearestFix }]),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, ...lintKeymap]),
];

export class Editor {
  readonly #view: EditorView;
  /** As the page has it. */
  #text: string = "";
  /** CodeMirror forgets how lines ended, and an edit should not change that. */
  #lineBreak: string = "\n";

  constructor(parent: HTMLElement, label: string, example: string, text: string, page: Host) {
    const edit = (): void => {
      const { doc } = this.#view.state;
      this.#text = doc.sliceString(0, doc.length, this.#lineBreak);
      page.edit(this.#text);
    };
    const report = ({ transactions, docChanged, changes, state }: ViewUpdate): void => {
      if (transactions.some((transaction) => transaction.annotation(fromPage))) return;
      if (isLongInsertion(changes)) {
        void nextTask().then(edit);
      } else if (docChanged) {
        edit();
      } else if (transactions.some((transaction) => transaction.isUserEvent("select.pointer"))) {
        page.point(state.selection.main.anchor);
      }
    };
    this.#receive(text);
    this.#view = new EditorView({
      doc: text,
      extensions: [
        host.of(page),
        page.assistant ? assistance(page.assistant) : [],
        notation(text),
        basics,
        placeholder(example),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(report),
      ],
    });
    // Given its parent at once, CodeMirror would make the browser lay it out in this task.
    parent.append(this.#view.dom);
  }

  /** Replaces the text, as one step that can be undone. */
  setText(text: string): void {
    if (text === this.#text) return;
    this.#receive(text);
    const { state } = this.#view;
    this.#view.dispatch({
      changes: changesBetween(state.doc, state.toText(text)),
      annotations: [fromPage.of(true), isolateHistory.of("full")],
    });
  }

  setProblems(problems: Problem[]): void {
    const diagnostics = problems.map((problem: Problem) => diagnostic({ ...problem, range: this.#clamp(problem.range) }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  setMarks(marks: Marks): void {
    const { state } = this.#view;
    this.#apply([...switchMarks(state, marks), ...switchNotation(state, marks.isYaml)]);
  }

  runCommand(index: number): void {
    this.#view.focus();
    this.#view.dispatch({ scrollIntoView: true });
    COMMANDS[index]?.run(this.#view);
  }

  /** Marks the state under the cursor, and scrolls to it unless someone is typing here. */
  markState(range: Range | undefined, reveal: boolean): void {
    const marked = range && this.#clamp(range);
    const effects = switchCurrentState(this.#view.state, marked);
    if (marked && reveal && !this.#view.hasFocus) effects.push(EditorView.scrollIntoView(marked.start, { y: "start", yMargin: 40 }));
    this.#apply(effects);
  }

  select(range: Range): void {
    const { start, end } = this.#clamp(range);
    this.#view.dispatch({
      selection: { anchor: start, head: end },
      effects: EditorView.scrollIntoView(start, { yMargin: 60 }),
    });
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  /** Most answers change nothing here, and even an empty transaction costs a millisecond. */
  #apply(effects: StateEffect<unknown>[]): void {
    if (effects.length > 0) this.#view.dispatch({ effects });
  }

  #receive(text: string): void {
    this.#text = text;
    if (text.includes("\n")) this.#lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
  }

  /** The text may have been shortened since the worker measured it. */
  #clamp({ start, end }: Range): Range {
    const { length } = this.#view.state.doc;
    return { start: Math.min(start, length), end: Math.min(end, length) };
  }
}

// Whether a text is read as JSON or as YAML.

import { jsonLanguage } from "@codemirror/lang-json";
import { yamlLanguage } from "@codemirror/lang-yaml";
import { type IndentContext, indentService } from "@codemirror/language";
import { Compartment, EditorState, type Extension, Facet, type StateEffect, type Transaction } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";

import { LONG, isLongInsertion } from "./changes";
import { nextTask } from "./next-task";

const chosen = new Compartment();
const yaml = Facet.define<boolean, boolean>({ combine: ([isYaml]): boolean => !!isYaml });

function parsed(isYaml: boolean): Extension {
  return [yaml.of(isYaml), isYaml ? [yamlLanguage, indentService.of(indentYaml)] : jsonLanguage];
}

/** CodeMirror would parse a long text for 20 ms before it showed any of it, so the text is plain at first. */
function parsedLater(isYaml: boolean): Extension {
  const starter = ViewPlugin.define((view: EditorView): object => {
    void startParsing(view);
    return {};
  });
  return [yaml.of(isYaml), starter];
}

/** The top is parsed in one task and coloured in the next. */
async function startParsing(view: EditorView): Promise<void> {
  let start: Transaction;
  await nextTask();
  do {
    start = view.state.update({ effects: chosen.reconfigure(parsed(view.state.facet(yaml))) });
    // A transaction does its work when its state is first read.
    void start.state;
    await nextTask();
  } while (start.startState !== view.state);
  view.dispatch(start);
}

export function switchNotation(state: EditorState, isYaml: boolean): StateEffect<unknown>[] {
  return isYaml === state.facet(yaml) ? [] : [chosen.reconfigure(parsed(isYaml))];
}

function restartIfLong({ changes, startState }: Transaction): { effects: StateEffect<unknown> } | null {
  return isLongInsertion(changes) ? { effects: chosen.reconfigure(parsedLater(startState.facet(yaml))) } : null;
}

/** A new line starts under the key before it, or one level in if that key has no value yet. */
function indentYaml(context: IndentContext, offset: number): number | undefined {
  if (context.simulatedBreak !== offset) return undefined;
  const { text } = context.lineAt(offset, -1);
  const column: number = text.search(/[^ -]|$/);
  return text.trimEnd().endsWith(":") ? column + context.unit : column;
}

export function notation(text: string): Extension {
  return [chosen.of(text.length > LONG ? parsedLater(false) : parsed(false)), EditorState.transactionExtender.of(restartIfLong)];
}

// Whether a text is read as JSON or as YAML.

import { jsonLanguage } from "@codemirror/lang-json";
import { yamlLanguage } from "@codemirror/lang-yaml";
import { type IndentContext, indentService, language } from "@codemirror/language";
import { Compartment, EditorState, type Extension, type StateEffect, type Transaction } from "@codemirror/state";

import { isLongInsertion } from "./changes";

const chosen = new Compartment();

/** A language that is new to an editor is given only the top of the text at first. */
function afresh(isYaml: boolean): Extension {
  return isYaml ? [yamlLanguage.configure({}), indentService.of(indentYaml)] : jsonLanguage.configure({});
}

function isYamlIn(state: EditorState): boolean {
  return state.facet(language)?.name === yamlLanguage.name;
}

export function switchNotation(state: EditorState, isYaml: boolean): StateEffect<unknown>[] {
  return isYaml === isYamlIn(state) ? [] : [chosen.reconfigure(afresh(isYaml))];
}

/** CodeMirror would otherwise parse for 20 ms before it showed any of the text. */
function restartIfLong({ changes, startState }: Transaction): { effects: StateEffect<unknown> } | null {
  return isLongInsertion(changes) ? { effects: chosen.reconfigure(afresh(isYamlIn(startState))) } : null;
}

/** A new line starts under the key before it, or one level in if that key has no value yet. */
function indentYaml(context: IndentContext, offset: number): number | undefined {
  if (context.simulatedBreak !== offset) return undefined;
  const { text } = context.lineAt(offset, -1);
  const column: number = text.search(/[^ -]|$/);
  return text.trimEnd().endsWith(":") ? column + context.unit : column;
}

export const notation: Extension = [chosen.of(afresh(false)), EditorState.transactionExtender.of(restartIfLong)];

// All that a definition's editor has beyond the others, and the commands of its menu.

import { startCompletion } from "@codemirror/autocomplete";
import { nextDiagnostic } from "@codemirror/lint";
import { openSearchPanel } from "@codemirror/search";
import { type Extension, Prec } from "@codemirror/state";
import { type Command, type EditorView, activateHover, keymap } from "@codemirror/view";

import { type Assistant, assistant } from "../host";
import { applyNearestFix } from "../problems";
import { completion } from "./complete";
import { hover } from "./hover";
import { marks } from "./marks";
import { atCaret, goTo, startRenaming, states } from "./states";

function explain(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, { until: (change) => change.docChanged || !!change.selection });
  return true;
}

export const COMMANDS: { label: string; key: string; run: Command }[] = [
  { label: "Suggest what to type", key: "Ctrl-Space", run: startCompletion },
  { label: "Explain what is at the caret", key: "Mod-i", run: explain },
  { label: "Go to the state", key: "F12", run: atCaret(goTo) },
  { label: "Rename the state", key: "F2", run: atCaret(startRenaming) },
  { label: "Next problem", key: "F8", run: nextDiagnostic },
  { label: "Fix the nearest problem", key: "Mod-.", run: applyNearestFix },
  { label: "Find and replace", key: "Mod-f", run: openSearchPanel },
];

/** Each command's label, and its key as this keyboard has it. */
export function editorCommands(): [string, string][] {
  const modifier: string = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl+";
  const spell = (key: string): string => key.replace(/-.$/, (end) => end.toUpperCase()).replace("Mod-", modifier);
  return COMMANDS.map(({ label, key }) => [label, spell(key).replace("-", "+")]);
}

export function assistance(worker: Assistant): Extension {
  return [assistant.of(worker), completion, hover, marks, states, Prec.high(keymap.of(COMMANDS))];
}

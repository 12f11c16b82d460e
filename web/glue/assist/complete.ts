// The list of what can be typed. The worker chooses and orders it afresh at each keystroke.

import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  acceptCompletion,
  autocompletion,
  pickedCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";

import { type Offer, assistant } from "../host";

/** Longer details are prose, which gets a panel of its own. */
const MOST_INLINE = 50;

function option({ label, kind, detail, range, text, selection }: Offer): Completion {
  const isValue: boolean = ["key", "variable", "state"].includes(kind) && detail.length <= MOST_INLINE;
  return {
    label,
    type: kind,
    ...(isValue ? { detail } : { info: detail || undefined }),
    apply: (view: EditorView, completion: Completion): void =>
      view.dispatch({
        changes: { from: range.start, to: range.end, insert: text },
        selection: { anchor: range.start + selection.start, head: range.start + selection.end },
        annotations: pickedCompletion.of(completion),
        userEvent: "input.complete",
        scrollIntoView: true,
      }),
  };
}

async function source(context: CompletionContext): Promise<CompletionResult | null> {
  // An offer holds offsets, so one that was asked for before an edit is of no use after it.
  context.addEventListener("abort", (): void => {}, { onDocChange: true });
  const offers: Offer[] = await context.state.facet(assistant).complete(context.pos, context.explicit);
  const from: number = context.matchBefore(/[\w$]+/)?.from ?? context.pos;
  return offers.length ? { from, options: offers.map(option), filter: false, map: (): null => null } : null;
}

export const completion: Extension = [
  autocompletion({
    override: [source],
    activateOnTypingDelay: 0,
    interactionDelay: 0,
    activateOnCompletion: ({ type }: Completion): boolean => type === "field",
  }),
  keymap.of([{ key: "Tab", run: acceptCompletion }]),
];

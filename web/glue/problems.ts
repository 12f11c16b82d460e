// Problems as underlines, with their fixes in the tooltip and on a key.

import { type Diagnostic, forEachDiagnostic } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";

import type { Range } from "./decorations";
import { element } from "./element";
import { type Fix, host } from "./host";

export interface Problem {
  range: Range;
  isError: boolean;
  message: string;
  hint?: string;
  fixes: Fix[];
}

export function diagnostic({ range, isError, message, hint, fixes }: Problem): Diagnostic {
  return {
    from: range.start,
    to: range.end,
    severity: isError ? "error" : "warning",
    message,
    renderMessage: (): Node => element("p", {}, message, hint && element("span", { className: "muted" }, hint)),
    actions: fixes.map((fix: Fix) => ({
      name: fix.title,
      markClass: "fix",
      apply: (view: EditorView): void => view.state.facet(host).apply(fix),
    })),
  };
}

/** Makes the first fix of the problem that is nearest to the caret. */
export function applyNearestFix(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const fixable: { distance: number; apply: () => void }[] = [];
  forEachDiagnostic(view.state, ({ actions }, from, to): void => {
    const distance: number = Math.max(from - head, head - to, 0);
    const first = actions?.[0];
    if (first) fixable.push({ distance, apply: (): void => first.apply(view, from, to) });
  });
  fixable.sort((first, second): number => first.distance - second.distance)[0]?.apply();
  return true;
}

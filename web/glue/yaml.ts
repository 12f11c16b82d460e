// YAML, with a new line that starts under the key before it, or one level in if that key has no value yet.

import { yaml } from "@codemirror/lang-yaml";
import { type IndentContext, indentService } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

function indentation(context: IndentContext, offset: number): number | undefined {
  if (context.simulatedBreak !== offset) return undefined;
  const { text } = context.lineAt(offset, -1);
  const column: number = text.search(/[^ -]|$/);
  return text.trimEnd().endsWith(":") ? column + context.unit : column;
}

export const YAML_NOTATION: Extension = [yaml(), indentService.of(indentation)];

// Going to a state, and the small form that renames it.

import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { type Command, EditorView, type Tooltip, type TooltipView, closeHoverTooltips, showTooltip } from "@codemirror/view";

import { element } from "../element";
import { type StateName, assistant, host } from "../host";

export function goTo(view: EditorView, { range }: StateName): void {
  view.dispatch({
    selection: { anchor: range.start, head: range.end },
    effects: EditorView.scrollIntoView(range.start, { y: "center" }),
  });
  view.focus();
  view.state.facet(host).point(range.start);
}

const setForm = StateEffect.define<Tooltip | null>();

const form = StateField.define<Tooltip | null>({
  create: () => null,
  update: (shown, { effects, docChanged }): Tooltip | null =>
    effects.reduce((last, effect) => (effect.is(setForm) ? effect.value : last), docChanged ? null : shown),
  provide: (field) => showTooltip.from(field),
});

export function isRenaming(state: EditorState): boolean {
  return state.field(form) !== null;
}

/** `offset` is where the form appears: at the name, or anywhere in the state. */
export function startRenaming(view: EditorView, { name }: StateName, offset: number): void {
  const create = (): TooltipView => {
    const input = element("input", { value: name, ariaLabel: "New name", spellcheck: false });
    const note = element("p", { role: "status" }, "Enter renames it everywhere, mocks included.");
    const dom = element("form", { className: "rename" }, input, note);
    // Taking a focused input off the page blurs it, in the middle of the editor's own update.
    input.onblur = (): void => queueMicrotask((): void => view.dispatch({ effects: setForm.of(null) }));
    input.onkeydown = ({ key }: KeyboardEvent): void => void (key === "Escape" && view.focus());
    dom.onsubmit = async (event: SubmitEvent): Promise<void> => {
      event.preventDefault();
      const refusal: string | undefined = await view.state.facet(assistant).rename(offset, input.value);
      if (!refusal) return view.focus();
      input.ariaInvalid = "true";
      note.textContent = refusal;
    };
    const mount = (): void => {
      input.focus({ preventScroll: true });
      input.select();
    };
    return { dom, mount: (): void => queueMicrotask(mount) };
  };
  view.dispatch({ effects: [closeHoverTooltips, setForm.of({ pos: offset, create }), EditorView.scrollIntoView(offset)] });
}

export function atCaret(act: (view: EditorView, state: StateName, offset: number) => void): Command {
  return (view: EditorView): boolean => {
    const { from } = view.state.selection.main;
    void view.state.facet(assistant).findState(from).then((state): void => state && act(view, state, from));
    return true;
  };
}

export const states: Extension = [
  form,
  EditorView.domEventHandlers({
    click(event: MouseEvent, view: EditorView): void {
      const offset: number | null = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
      if (offset === null) return;
      void view.state.facet(assistant).describe(offset).then((found): void => found?.state && goTo(view, found.state));
    },
  }),
];

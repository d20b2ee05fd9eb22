/** Two things that browsers do to editable text, and that the page does not want. */
import { EditorView } from "@codemirror/view";

/** Chromium would copy the selection's colours into a style attribute, which the policy forbids. */
function insertOverSelection(event: InputEvent, view: EditorView): boolean {
  const { state } = view;
  const { from, to } = state.selection.main;
  const text = event.data;
  if (event.inputType !== "insertText" || !event.cancelable || !text || from === to) return false;
  const insertion = () =>
    state.update(state.replaceSelection(text), { userEvent: "input.type", scrollIntoView: true });
  const handlers = state.facet(EditorView.inputHandler);
  if (!handlers.some((handle) => handle(view, from, to, text, insertion))) {
    view.dispatch(insertion());
  }
  return true;
}

let touched = false;

function notePointer({ pointerType }: PointerEvent): void {
  touched = pointerType === "touch";
}

export const nativeInput = EditorView.domEventHandlers({
  beforeinput: insertOverSelection,
  pointerdown: notePointer,
  pointermove: notePointer,
  // A tap is also reported as a mouse that comes to rest there, which would open a hover card.
  mousemove(event) {
    if (touched) event.stopPropagation();
  },
});

/** What documents need of an editor, and how its transactions bear on them. */
import { history, historyField } from "@codemirror/commands";
import {
  Annotation,
  Compartment,
  EditorState,
  type Text,
  Transaction,
  type TransactionSpec,
} from "@codemirror/state";
import type { ReadonlySignal } from "@preact/signals";

export interface Editor {
  readonly doc: ReadonlySignal<Text>;
  /** Dispatches `openText`. */
  setText(text: string): void;
  /** Called for each edit, in the batch that changes `doc`, while that still holds the old text. */
  onEdit: ((edit: Transaction) => void) | undefined;
}

const opening = Annotation.define<true>();
const historyStart = new Compartment();
const NO_HISTORY = EditorState.create({ extensions: history() }).field(historyField);

/** An editor needs this extension for `openText`. */
export const ownHistory = historyStart.of([]);

/** Shows a text with an empty undo history, so that no undo reaches the text before it. */
export const openText = (state: EditorState, text: string): TransactionSpec => ({
  changes: { from: 0, to: state.doc.length, insert: text },
  selection: { anchor: 0 },
  scrollIntoView: true,
  effects: historyStart.reconfigure(historyField.init(() => NO_HISTORY)),
  annotations: [opening.of(true), Transaction.addToHistory.of(false)],
});

export const isEdit = (transaction: Transaction) =>
  transaction.docChanged && !transaction.annotation(opening);

export const isUndoOrRedo = (edit: Transaction) =>
  edit.isUserEvent("undo") || edit.isUserEvent("redo");

/** Completion and phone keyboards replace the word being typed, which may be all the text so far. */
const LONGEST_WORD = 20;

/** Whether the user has typed, pasted, deleted or undone over nearly all of the text. */
export function overwrites(edit: Transaction): boolean {
  const { doc, selection } = edit.startState;
  let removed = 0;
  edit.changes.iterChangedRanges((from, to) => (removed += to - from));
  if (removed <= 0.9 * doc.length) return false;
  if (edit.isUserEvent("input")) return removed > LONGEST_WORD || !selection.main.empty;
  return edit.isUserEvent("delete") || isUndoOrRedo(edit);
}

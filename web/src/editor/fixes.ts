import { isolateHistory } from "@codemirror/commands";
import type { Text } from "@codemirror/state";
import type { Fix } from "relax-playground";
import type { Program } from "./program";

/** Applies a fix and shows where. False if the text is no longer `doc`, which the fix is about. */
export function applyFix(program: Program, { edits }: Fix, doc: Text): boolean {
  const { view } = program;
  const [first] = edits;
  if (!first || doc !== view.state.doc) return false;
  const changes = view.state.changes(edits);
  view.dispatch({ changes, annotations: isolateHistory.of("full") });
  // An inserted line starts with its line break, which is no place to show.
  const start = changes.mapPos(first.from, -1);
  program.reveal({
    from: start + Math.max(0, first.insert.search(/\S/)),
    to: start + first.insert.length,
  });
  return true;
}

import { ChangeSet, type Text } from "@codemirror/state";
import type { Fix } from "relax-playground";
import type { Program } from "./program";

/** Applies a fix and shows where. False if the text is no longer `doc`, which the fix is about. */
export function applyFix(program: Program, { edits }: Fix, doc: Text): boolean {
  const [first] = edits;
  if (!first || !program.apply(edits, doc)) return false;
  // An inserted line starts with its line break, which is no place to show.
  const start = ChangeSet.of(edits, doc.length).mapPos(first.from, -1);
  program.reveal({
    from: start + Math.max(0, first.insert.search(/\S/)),
    to: start + first.insert.length,
  });
  return true;
}

import type { LabelPart } from "relax-playground";
import type { Program } from "../editor/program";

/** Cuts a label into runs of one colour; a dimension such as `batch * seq` has two symbols. */
export function colouredRuns(parts: LabelPart[], program: Program) {
  return parts.flatMap(({ text, symbol }) =>
    (symbol ? text.split(/([\p{ID_Continue}.]+)/u) : [text]).map((run) => ({
      text: run,
      className: symbol && program.isSymbol(run) ? program.symbolClass(run) : undefined,
    })),
  );
}

/** StructInfo, with each symbol in its colour. */
export function Label({ parts, program }: { parts: LabelPart[]; program: Program }) {
  return (
    <>
      {colouredRuns(parts, program).map(({ text, className }) =>
        className ? <span class={className}>{text}</span> : text,
      )}
    </>
  );
}

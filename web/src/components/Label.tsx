import type { LabelPart } from "relax-playground";
import type { Program } from "../editor/program";

/** StructInfo in short, with each symbol in its colour. */
export function Label({ parts, program }: { parts: LabelPart[]; program: Program }) {
  return (
    <>
      {parts.map(({ text, symbol }) =>
        symbol ? <span class={program.symbolClass(text)}>{text}</span> : text,
      )}
    </>
  );
}

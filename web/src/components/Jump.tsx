import type { Text } from "@codemirror/state";
import type { ComponentChildren } from "preact";
import type { Fix, Span } from "relax-playground";
import { applyFix } from "../editor/fixes";
import type { Program } from "../editor/program";
import { Prose } from "./Prose";

/** A program, and the text in which an answer about it counts its offsets. */
export interface About {
  program: Program;
  doc: Text;
}

export function Jump({
  program,
  to,
  children,
}: {
  program: Program;
  to: Span;
  children: ComponentChildren;
}) {
  return (
    <button class="link" onClick={() => program.reveal(to)}>
      {children}
    </button>
  );
}

export function FixButton({ fix, program, doc }: About & { fix: Fix }) {
  return (
    <button class="fix" onClick={() => applyFix(program, fix, doc)}>
      Fix: <Prose text={fix.title} />
    </button>
  );
}

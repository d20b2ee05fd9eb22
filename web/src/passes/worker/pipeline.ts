/** The steps of the passes that the user has listed. */
import type { Figures, Pipeline, Step, StepSummary } from "relax-playground";
import { isError } from "../../engine/diagnostics";
import { using } from "../../engine/using";
import { count, formatCount, spellBytes } from "../../words";
import { isOff } from "../list";
import { describeMembers, type Row, type Sequence, touchedBy } from "./sequence";

function describeFigures(before: Figures, after: Figures): string[] {
  const counted = (figure: keyof Figures, noun: string) =>
    before[figure] !== after[figure] &&
    `${formatCount(before[figure])} → ${count(after[figure], noun)}`;
  const [bytesBefore, bytesAfter] = [spellBytes(before.bytes), spellBytes(after.bytes)];
  const isMeasured = !before.unsized && !after.unsized && bytesBefore !== bytesAfter;
  return [
    counted("kernelCalls", "kernel call"),
    counted("kernels", "kernel"),
    isMeasured && `${bytesBefore} → ${bytesAfter}`,
    counted("functions", "function"),
    counted("bindings", "binding"),
  ].filter((fact) => fact !== false);
}

function rowOf(
  { name, pass, changed, members, figures, hint }: StepSummary,
  before?: Figures,
): Row {
  const facts = before ? describeFigures(before, figures) : [count(figures.bindings, "binding")];
  return {
    text: pass ?? name,
    ran: true,
    changed,
    touched: touchedBy(members),
    facts: facts.length ? facts : describeMembers(members),
    hint,
  };
}

/** A row for each pass: a pipeline's name is spelled out, and a pass that did not run is kept. */
export function pipelineSequence(pipeline: Pipeline, passes: string[]): Sequence {
  const { steps, failed = Infinity, diagnostics } = pipeline;
  const rows = [rowOf(steps[0]!)];
  const stepOfRow = [0];
  for (const [entry, text] of passes.entries()) {
    const own = [...steps.keys()].filter((index) => steps[index]!.entry === entry);
    if (own.length > 0 && entry < failed && !isOff(text)) {
      rows.push(...own.map((index) => rowOf(steps[index]!, steps[index - 1]!.figures)));
      stepOfRow.push(...own);
      continue;
    }
    const fault = entry === failed ? diagnostics.findLast(isError) : null;
    rows.push({
      text,
      ran: false,
      changed: false,
      touched: [],
      facts: [],
      problem: fault?.message,
    });
    stepOfRow.push(stepOfRow.at(-1)!);
  }
  const open = (row: number): Step => pipeline.step(stepOfRow[row]);
  return {
    kind: "pipeline",
    rows,
    open,
    changes: (row, options) =>
      using(open(row), (step) => ({
        aligned: step.diff(options),
        remarks: rows[row]!.ran ? step.remarks(options) : [],
      })),
    shift: () => 0,
    text: (row) => using(open(row), (step) => step.print().text),
    close: () => pipeline.close(),
  };
}

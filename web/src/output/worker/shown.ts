/** The worker's copy of what the output pane shows, and the marks that go on it. */
import type { PrintOptions, Span } from "relax-playground";
import { isError } from "../../engine/diagnostics";
import type { Reading } from "../../engine/session";
import { contains, spanOf } from "../../engine/spans";
import { editsBetween } from "./edits";

export interface Shown extends Reading {
  options: PrintOptions;
  text: string;
}

/** The part of the output that is in sight. */
export interface Sight {
  visible: readonly Span[];
  withGroups: boolean;
}

/** Marks reach this far past what is in sight, so that a reflow or a short scroll needs no more. */
const MARGIN = 1500;

export function marksOf({ analysis, options }: Shown, { visible, withGroups }: Sight, shift = 0) {
  const covered = visible.map(({ from, to }) => ({
    from: Math.max(0, from + shift - MARGIN),
    to: Math.max(0, to + shift + MARGIN),
  }));
  // The groups come first: one print then serves both questions.
  const groups = withGroups ? covered.flatMap((span) => analysis.layout(options, span)) : [];
  const mappings = covered.flatMap((span) => analysis.sourceMap(options, span));
  const errors = analysis.diagnostics.filter(isError).map(spanOf);
  const faulty = errors.flatMap(
    (error) =>
      mappings.findLast(({ kind, source }) => kind === "binding" && contains(source, error))
        ?.output ?? [],
  );
  return {
    faulty,
    covered,
    groups,
    symbols: mappings.filter(({ kind }) => kind === "symbol").map(({ output }) => output),
    generated: mappings.filter(({ generated }) => generated).map(({ output }) => output),
  };
}

/** What turns the pane from `old` to `next`. */
export function changeOf(old: Shown | undefined, next: Shown, sight: Sight) {
  const from = sight.visible[0]?.from ?? 0;
  const edits = editsBetween(old?.text ?? "", next.text, {
    from,
    to: sight.visible.at(-1)?.to ?? 0,
  });
  const [first] = edits;
  const endsAbove = first && first.to <= from + MARGIN;
  const shift = endsAbove ? first.insert.length - (first.to - first.from) : 0;
  return {
    edits,
    /** A new worker does not know what the pane holds. */
    fromScratch: !old,
    marks: marksOf(next, sight, shift),
    reflowed: old?.analysis === next.analysis && old.options.width !== next.options.width,
  };
}

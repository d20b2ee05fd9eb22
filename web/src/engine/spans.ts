import type { Outline, Range, Span } from "relax-playground";

export const spanOf = ({ range }: { range: Range }): Span => ({
  from: range.start.offset,
  to: range.end.offset,
});
export const spanAt = (offset: number): Span => ({ from: offset, to: offset });
export const shifted = ({ from, to }: Span, by: number): Span => ({ from: from + by, to: to + by });
export const shortestFirst = (a: Span, b: Span) => a.to - a.from - (b.to - b.from);
export const touches = (a: Span, b: Span) => a.from <= b.to && b.from <= a.to;
export const contains = (outer: Span, inner: Span) =>
  outer.from <= inner.from && inner.to <= outer.to;

/** The index of the program that an offset is in or follows; the first, for one before them all. */
export const programAt = ({ programs }: Outline, offset: number) =>
  Math.max(
    0,
    programs.findLastIndex(({ from }) => from <= offset),
  );

import type { Range, Span } from "relax-playground";

export const spanOf = ({ range }: { range: Range }): Span => ({
  from: range.start.offset,
  to: range.end.offset,
});
export const spanAt = (offset: number): Span => ({ from: offset, to: offset });
export const touches = (a: Span, b: Span) => a.from <= b.to && b.from <= a.to;
export const contains = (outer: Span, inner: Span) =>
  outer.from <= inner.from && inner.to <= outer.to;

/** The edits that turn one printed text into the next. */
import type { Edit, Span } from "relax-playground";

/** Comparing slices is far faster than comparing units, so this gallops down from big slices. */
function commonLength(limit: number, agree: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = 1 << 14; step >= 1; step >>= 7) {
    while (length + step <= limit && agree(length, length + step)) length += step;
  }
  return length;
}

function commonEnds(old: string, next: string) {
  const shorter = Math.min(old.length, next.length);
  const head = commonLength(shorter, (from, to) => old.slice(from, to) === next.slice(from, to));
  const fromEnd = (text: string, from: number, to: number) =>
    text.slice(text.length - to, text.length - from);
  const tail = commonLength(
    shorter - head,
    (from, to) => fromEnd(old, from, to) === fromEnd(next, from, to),
  );
  return { head, tail };
}

/** Layout adds and drops only spaces, commas and brackets, all of which come before "0". */
const isLayout = (unit: number) => unit < 48;

/**
 * Edits that turn `old` into `next`. Within `fine`, a span of `old`, text that was only laid out
 * anew is kept, so the editor holds its place and redraws little. Each side of it takes one edit.
 */
export function editsBetween(old: string, next: string, fine: Span): Edit[] {
  const { head, tail } = commonEnds(old, next);
  const [oldEnd, nextEnd] = [old.length - tail, next.length - tail];
  const edits: Edit[] = [];
  let [from, nextFrom] = [head, head];
  function replaceUpTo(to: number, nextTo: number): void {
    if (from < to || nextFrom < nextTo)
      edits.push({ from, to, insert: next.slice(nextFrom, nextTo) });
    from = to + 1;
    nextFrom = nextTo + 1;
  }
  for (let a = head, b = head; a < Math.min(oldEnd, fine.to) && b < nextEnd;) {
    if (old.charCodeAt(a) === next.charCodeAt(b)) {
      if (a >= fine.from) replaceUpTo(a, b);
      a++;
      b++;
    } else if (isLayout(old.charCodeAt(a))) a++;
    else if (isLayout(next.charCodeAt(b))) b++;
    else break;
  }
  replaceUpTo(oldEnd, nextEnd);
  return edits;
}

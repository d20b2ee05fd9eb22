/** Turns one text into another: keep `head` units at the start and `tail` at the end. */
export interface Splice {
  head: number;
  tail: number;
  insert: string;
}

/** Comparing slices is far faster than comparing units, so this gallops down from big slices. */
function commonLength(limit: number, agree: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = 1 << 14; step >= 1; step >>= 7) {
    while (length + step <= limit && agree(length, length + step)) length += step;
  }
  return length;
}

export function spliceBetween(old: string, next: string): Splice {
  const shorter = Math.min(old.length, next.length);
  const head = commonLength(shorter, (from, to) => old.slice(from, to) === next.slice(from, to));
  const fromEnd = (text: string, from: number, to: number) =>
    text.slice(text.length - to, text.length - from);
  const tail = commonLength(
    shorter - head,
    (from, to) => fromEnd(old, from, to) === fromEnd(next, from, to),
  );
  return { head, tail, insert: next.slice(head, next.length - tail) };
}

/** Layout adds and drops only spaces, commas and brackets, all of which come before "0". */
const isWord = (text: string, at: number) => text.charCodeAt(at) >= 48;

/** Where `offset` of `old` is in `next`, the same program laid out at another width. */
export function followReflow(old: string, next: string, offset: number): number {
  let before = 0;
  for (let at = 0; at < offset; at++) if (isWord(old, at)) before++;
  let at = 0;
  while (at < next.length && !(isWord(next, at) && before-- === 0)) at++;
  return at;
}

/** What differs within lines that took each other's place. */
import type { Span } from "relax-playground";
import { commonItems } from "../../../wasm/src/common-items";
import type { Replacement } from "./diff";

const MOST_WORDS = 1000;

export function changedWords(text: string, { from, middle, to }: Replacement): Span[] {
  const wordsOf = (start: number, end: number) =>
    [...text.slice(start, end).matchAll(/[\p{ID_Continue}]+|\S/gu)].map(({ 0: word, index }) => ({
      word,
      from: start + index,
      to: start + index + word.length,
    }));
  const [a, b] = [wordsOf(from, middle), wordsOf(middle, to)];
  if (a.length + b.length > MOST_WORDS) return [];
  const common = commonItems(
    a.map(({ word }) => word),
    b.map(({ word }) => word),
  );
  const kept = new Set(common.flatMap(([i, j]) => [a[i], b[j]]));
  // Where most of a side is new, the colour of its lines says so already.
  const marked = [a, b].filter((words) => words.length < 2 * common.length);
  return marked
    .flat()
    .filter((word) => !kept.has(word))
    .map(({ from, to }) => ({ from, to }));
}

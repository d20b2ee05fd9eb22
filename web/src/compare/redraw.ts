import type { ChangeSpec, Line, Text } from "@codemirror/state";
import type { Span } from "relax-playground";
import { commonItems } from "../../../wasm/src/common-items";

/** How many lines up or down a line is looked for. It bounds the search, in a text of any length. */
const REACH = 100;

function linesAt(doc: Text, numbers: Iterable<number>): Line[] {
  const present = [...new Set(numbers)].filter((number) => number >= 1 && number <= doc.lines);
  return present.map((number) => doc.line(number));
}

/** Edits that turn `old` into `next` and spare the lines in sight that stay. None if few do. */
export function editsKeeping(old: Text, next: Text, inSight: readonly Span[]) {
  const numbers = (reach: number) =>
    inSight.flatMap(({ from, to }) => {
      const [first, last] = [old.lineAt(from).number - reach, old.lineAt(to).number + reach];
      return Array.from({ length: last - first + 1 }, (_, index) => first + index);
    });
  const [a, b] = [linesAt(old, numbers(0)), linesAt(next, numbers(REACH))];
  const textOf = ({ text }: Line) => text;
  const pairs = commonItems(a.map(textOf), b.map(textOf));
  // A few lines, such as lone brackets, match anywhere.
  if (pairs.length < a.length / 2) return undefined;
  const edits: ChangeSpec[] = [];
  let [from, nextFrom] = [0, 0];
  for (const [i, j] of pairs) {
    const [to, nextTo] = [a[i]?.from ?? old.length, b[j]?.from ?? next.length];
    const insert = next.slice(nextFrom, nextTo);
    if (!insert.eq(old.slice(from, to))) edits.push({ from, to, insert });
    [from, nextFrom] = [a[i]?.to ?? 0, b[j]?.to ?? 0];
  }
  return edits;
}

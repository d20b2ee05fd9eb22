/** The search behind each diff, on the page and in the command. The build bundles its library in. */
import library from "@jest/diff-sequences";

/** Its types describe its CommonJS build alone, whose default export differs. */
const diffSequences = library as unknown as (
  aLength: number,
  bLength: number,
  isCommon: (i: number, j: number) => boolean,
  found: (count: number, i: number, j: number) => void,
) => void;

/** A few seconds of search. What is unmatched by then counts as replaced, so nothing is left out. */
const MOST_STEPS = 200_000_000;
class TooTangled extends Error {}

/** The pairs of indices of a longest common subsequence, and then the two lengths. */
export function commonItems(a: string[], b: string[]): [number, number][] {
  // The search costs the square of the differences, so what only one side has is left out of it.
  const shared = (own: string[], other: string[]) => {
    const others = new Set(other);
    return [...own.keys()].filter((index) => others.has(own[index]!));
  };
  const [inA, inB] = [shared(a, b), shared(b, a)];
  const numbers = new Map(inA.map((index) => [a[index], index]));
  const [x, y] = [inA.map((i) => numbers.get(a[i])), inB.map((j) => numbers.get(b[j]))];
  const pairs: [number, number][] = [];
  let steps = 0;
  try {
    diffSequences(
      x.length,
      y.length,
      (i, j) => {
        if (++steps > MOST_STEPS) throw new TooTangled();
        return x[i] === y[j];
      },
      (count, i, j) => {
        for (let k = 0; k < count; k++) pairs.push([inA[i + k]!, inB[j + k]!]);
      },
    );
  } catch (error) {
    if (!(error instanceof TooTangled)) throw error;
  }
  return [...pairs, [a.length, b.length]];
}

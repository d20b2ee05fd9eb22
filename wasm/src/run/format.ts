/** Numbers, shapes and tensors as text, for the command and the page. */
import type { Tensor } from "./types.js";

/** Of an axis that is longer, this many are shown at each end. */
const [LONGEST_AXIS, AT_EACH_END] = [8, 3];
const MOST_ROWS = 200;

export const formatNumber = (value: number | bigint): string =>
  typeof value === "bigint" || Number.isSafeInteger(value)
    ? String(value)
    : String(Number(value.toPrecision(5)));

export const formatElement = (element: number | bigint, dtype: string): string =>
  dtype === "bool" ? (element ? "True" : "False") : formatNumber(element);

export const formatShape = (dims: number[]) =>
  `(${dims.join(", ")}${dims.length === 1 ? "," : ""})`;

/** The indices to show along an axis, with `undefined` for the gap. */
function shownOf(extent: number): (number | undefined)[] {
  if (extent <= LONGEST_AXIS) return Array.from({ length: extent }, (_, i) => i);
  const first = Array.from({ length: AT_EACH_END }, (_, i) => i);
  return [...first, undefined, ...first.map((i) => extent - AT_EACH_END + i)];
}

/** As NumPy does, with a line for each row and the columns lined up. */
export function formatElements({ dtype, shape, data }: Tensor, format = formatElement): string {
  const cells: string[] = [];
  let rows = 0;
  // Each cell is a NUL at first, since its width is known only at the end.
  const walk = (axis: number, first: number, count: number): string => {
    const extent = shape[axis];
    if (extent === undefined) {
      cells.push(format(data[first]!, dtype));
      return "\0";
    }
    const isRow = axis === shape.length - 1;
    const step = count / extent;
    const parts: string[] = [];
    for (const index of shownOf(extent)) {
      const isCut = !isRow && rows >= MOST_ROWS;
      parts.push(index === undefined || isCut ? "..." : walk(axis + 1, first + index * step, step));
      if (isCut) break;
    }
    rows += Number(isRow);
    return `[${parts.join(isRow ? ", " : `,\n${" ".repeat(axis + 1)}`)}]`;
  };
  const frame = data.length ? walk(0, 0, data.length) : "[]";
  const width = Math.max(...cells.map(({ length }) => length));
  let next = 0;
  return frame.replaceAll("\0", () => cells[next++]!.padStart(width));
}

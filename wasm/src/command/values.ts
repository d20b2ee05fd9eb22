/** The values of a run as text and as JSON. */
import { isTensor, summarize } from "../run/elements.js";
import type { Tensor, Value } from "../types.js";

/** Of an axis that is longer, this many are shown at each end. */
const [LONGEST_AXIS, AT_EACH_END] = [8, 3];
const MOST_ROWS = 200;

export const formatNumber = (value: number | bigint): string =>
  typeof value === "bigint" || Number.isSafeInteger(value)
    ? String(value)
    : String(Number(value.toPrecision(5)));

export const formatShape = (dims: number[]) =>
  `(${dims.join(", ")}${dims.length === 1 ? "," : ""})`;

/** The indices to show along an axis, with `undefined` for the gap. */
function shownOf(extent: number): (number | undefined)[] {
  if (extent <= LONGEST_AXIS) return Array.from({ length: extent }, (_, i) => i);
  const first = Array.from({ length: AT_EACH_END }, (_, i) => i);
  return [...first, undefined, ...first.map((i) => extent - AT_EACH_END + i)];
}

function formatElements({ dtype, shape, data }: Tensor): string {
  const cells: string[] = [];
  let rows = 0;
  // Each cell is a NUL at first, since its width is known only at the end.
  const walk = (axis: number, first: number, count: number): string => {
    const extent = shape[axis];
    if (extent === undefined) {
      cells.push(dtype === "bool" ? (data[first] ? "True" : "False") : formatNumber(data[first]!));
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

export function formatValue(name: string, value: Value): string {
  if (Array.isArray(value)) {
    return value.map((field, i) => formatValue(`${name}[${i}]`, field)).join("") || `${name}: ()\n`;
  }
  if (isTensor(value)) {
    const { min, max, mean, notFinite } = summarize(value.data);
    const facts = [`${name}: ${formatShape(value.shape)} ${value.dtype}`];
    if (value.data.length > Math.max(1, notFinite)) {
      facts.push(
        `min ${formatNumber(min)}`,
        `max ${formatNumber(max)}`,
        `mean ${formatNumber(mean)}`,
      );
    }
    if (notFinite) facts.push(`${notFinite} not finite`);
    return `${facts.join(", ")}\n${formatElements(value)}\n`;
  }
  if (typeof value !== "object") return `${name}: ${String(value)}\n`;
  return `${name}: ${"dims" in value ? `shape ${formatShape(value.dims)}` : value.object}\n`;
}

/** For JSON.stringify. What JSON has no number for becomes a string: "NaN", "9007199254740993". */
export function jsonOfValues(_key: string, value: unknown): unknown {
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  if (typeof value === "bigint")
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}

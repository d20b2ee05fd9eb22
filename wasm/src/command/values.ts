/** The values of a run as text and as JSON. */
import { isTensor, summarize } from "../run/elements.js";
import { formatElements, formatNumber, formatShape } from "../run/format.js";
import type { Value } from "../types.js";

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

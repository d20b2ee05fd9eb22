/** What `check` says of the parts that it kept as written. */
import type { Unchecked } from "../types.js";
import type { Input } from "./input.js";
import { escapeLine, type Paint } from "./terminal.js";

export type UncheckedLine = Unchecked & { line: number };

const MOST_NAMED = 8;

/** `parts` are in the order of the text. */
export function listUnchecked(text: string, parts: Unchecked[]): UncheckedLine[] {
  let [line, counted] = [1, 0];
  return parts.map((part) => {
    line += text.slice(counted, part.from).match(/\r\n?|\n/g)?.length ?? 0;
    counted = Math.max(counted, part.from);
    return { ...part, line };
  });
}

/** One note for a file, with the first line of each construct. */
export function formatUnchecked(input: Input, parts: UncheckedLine[], paint: Paint): string {
  const firsts = new Map<string, number>();
  for (const { what, line } of parts) if (!firsts.has(what)) firsts.set(what, line);
  if (!firsts.size) return "";
  const named = [...firsts].slice(0, MOST_NAMED).map(([what, line]) => `${what} (line ${line})`);
  if (firsts.size > MOST_NAMED) named.push(`and ${firsts.size - MOST_NAMED} more`);
  const place = paint("strong", `${escapeLine(input.name)}:`);
  return `${place} ${paint("info", "not checked:")} ${escapeLine(named.join(", "))}\n`;
}

/** Checks what callers pass, and turns it into the numbers of core/relax.h. */
import type {
  CompareOptions,
  Dialect,
  OpenOptions,
  PrintOptions,
  ReadOptions,
  Span,
  View,
} from "./types.js";

/** These two are in the order of the core's enums. */
export const DIALECTS: readonly (Dialect | "auto")[] = ["auto", "0.25", "0.26", "0.27"];
export const VIEWS: readonly View[] = ["canonical", "compact", "tree"];

/** Past any offset or line that the core can hold; `Infinity` stands for it. */
const UNBOUNDED = 2 ** 31 - 1;

export function expectType(
  name: string,
  value: unknown,
  type: "string" | "number" | "object",
): void {
  const found = value === null ? "null" : typeof value;
  if (found !== type) throw new TypeError(`${name} must be of type ${type}, not ${found}.`);
}

export function checkText(name: string, value: string): string {
  expectType(name, value, "string");
  return value;
}

export function checkCount(name: string, value: number, least = 0): number {
  expectType(name, value, "number");
  if (Math.floor(value) !== value || value < least) {
    throw new RangeError(`${name} must be a whole number from ${least} up, not ${value}.`);
  }
  return Math.min(value, UNBOUNDED);
}

function checkChoice(name: string, value: string, choices: readonly string[]): number {
  const index = choices.indexOf(checkText(name, value));
  if (index < 0) {
    throw new RangeError(`${name} must be one of ${choices.join(", ")}, not "${value}".`);
  }
  return index;
}

export function styleOf(options: PrintOptions = {}): number[] {
  expectType("options", options, "object");
  const { width = 100, dialect = "auto", view = "canonical" } = options;
  return [
    checkCount("width", width, 1),
    checkChoice("dialect", dialect, DIALECTS),
    checkChoice("view", view, VIEWS),
  ];
}

export function boundsOf(within: Span = { from: 0, to: UNBOUNDED }): number[] {
  expectType("within", within, "object");
  return [checkCount("from", within.from), checkCount("to", within.to, within.from)];
}

export function toleranceOf(options: CompareOptions = {}): number {
  expectType("options", options, "object");
  const { tolerance = 1e-9 } = options;
  expectType("tolerance", tolerance, "number");
  if (!Number.isFinite(tolerance) || tolerance < 0) {
    throw new RangeError(`tolerance must be a finite number from 0 up, not ${tolerance}.`);
  }
  return tolerance;
}

/** As in "n=128,m=4". */
export function sizesOf(sizes: Record<string, number>): string {
  expectType("sizes", sizes, "object");
  return Object.entries(sizes)
    .map(([name, size]) => {
      if (!/^[^,=\0]+$/.test(name)) throw new RangeError(`"${name}" cannot name a dimension.`);
      checkCount(`The size of ${name}`, size);
      if (!Number.isSafeInteger(size)) throw new RangeError(`The size of ${name} must be < 2^53.`);
      return `${name}=${size}`;
    })
    .join(",");
}

/** How the core is to read a text. */
export interface Reading {
  sizes: string;
  release: number;
}

export function readingOf(options: ReadOptions = {}, sizes: OpenOptions["sizes"] = {}): Reading {
  expectType("options", options, "object");
  const { release = "auto" } = options;
  return { sizes: sizesOf(sizes), release: checkChoice("release", release, DIALECTS) };
}

/** Past the core's limits on the number of passes and on the length of one, so it still refuses. */
const MOST_PASSES = 1000;
const LONGEST_PASS = 2 ** 16 + 1;

/** They go to the core with a NUL after each, so one inside becomes what no pass may hold. */
export function passesOf(passes: readonly string[]): string[] {
  if (!Array.isArray(passes)) throw new TypeError("passes must be an array of strings.");
  const texts = Array.from(passes as string[], (pass) => checkText("Each pass", pass));
  const kept = texts.length > MOST_PASSES ? texts.filter((text) => text.trim()) : texts;
  return kept
    .slice(0, MOST_PASSES)
    .map((text) => text.slice(0, LONGEST_PASS).replaceAll("\0", "?"));
}

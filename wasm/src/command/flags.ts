/** The options that several commands share. */
import { DIALECTS, VIEWS } from "../options.js";
import type { PrintOptions, ReadOptions } from "../types.js";
import { choice, wholeNumber } from "./usage.js";

export const ONE_FILE = { least: 1, most: 1, wanted: "one file" };

export const FORMAT_FLAG = { format: { type: "string", default: "text" } } as const;

export function wantsJson({ format }: { format: string }): boolean {
  return choice("format", format, ["text", "json"]) === "json";
}

export const RELEASE_FLAG = { release: { type: "string" } } as const;

export function readOptionsOf({ release }: { release?: string }): ReadOptions {
  return release === undefined ? {} : { release: choice("release", release, DIALECTS) };
}

export const PRINT_FLAGS = {
  ...RELEASE_FLAG,
  width: { type: "string" },
  dialect: { type: "string" },
  view: { type: "string" },
} as const;

export function printOptionsOf(
  flags: Partial<Record<keyof typeof PRINT_FLAGS, string>>,
): ReadOptions & PrintOptions {
  const options: ReadOptions & PrintOptions = readOptionsOf(flags);
  if (flags.width !== undefined) options.width = wholeNumber("width", flags.width, 1, 1e9);
  if (flags.dialect !== undefined) options.dialect = choice("dialect", flags.dialect, DIALECTS);
  if (flags.view !== undefined) options.view = choice("view", flags.view, VIEWS);
  return options;
}

/** The options that several commands share. */
import { DIALECTS, VIEWS } from "../options.js";
import type { PrintOptions } from "../types.js";
import { choice, wholeNumber } from "./usage.js";

export const ONE_FILE = { least: 1, most: 1, wanted: "one file" };

export const FORMAT_FLAG = { format: { type: "string", default: "text" } } as const;

export function wantsJson({ format }: { format: string }): boolean {
  return choice("format", format, ["text", "json"]) === "json";
}

export const PRINT_FLAGS = {
  width: { type: "string" },
  dialect: { type: "string" },
  view: { type: "string" },
} as const;

export function printOptionsOf(flags: Partial<Record<keyof PrintOptions, string>>): PrintOptions {
  const options: PrintOptions = {};
  if (flags.width !== undefined) options.width = wholeNumber("width", flags.width, 1, 1e9);
  if (flags.dialect !== undefined) options.dialect = choice("dialect", flags.dialect, DIALECTS);
  if (flags.view !== undefined) options.view = choice("view", flags.view, VIEWS);
  return options;
}

/** The options that several commands share. */
import { DIALECTS, VIEWS } from "../options.js";
import type { PrintOptions, ReadOptions } from "../types.js";
import { choice, Trouble, wholeNumber } from "./usage.js";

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

/** It may be given several times, and each may list several passes. */
export const PASSES_FLAG = { passes: { type: "string", multiple: true } } as const;

export const MEMBER_FLAG = { member: { type: "string" } } as const;

export const SIZES_FLAG = { sizes: { type: "string", multiple: true } } as const;

/** As in `--sizes n=128,m=4`. */
export function sizesOf({ sizes = [] }: { sizes?: string[] }): Record<string, number> {
  const entryOf = (pair: string) => {
    const [, name, size] = /^\s*(\p{ID_Continue}+)\s*=\s*(\S+)\s*$/u.exec(pair) ?? [];
    if (!name || !size) throw new Trouble(`--sizes takes pairs as in n=128,m=4, not "${pair}"`);
    return [name, wholeNumber("sizes", size, 0, Number.MAX_SAFE_INTEGER)] as const;
  };
  return Object.fromEntries(sizes.flatMap((list) => list.split(",")).map(entryOf));
}

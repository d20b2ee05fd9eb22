/** Reading a command's arguments, and refusing wrong ones. */
import { parseArgs, type ParseArgsConfig } from "node:util";

export const EXIT = { fine: 0, faults: 1, trouble: 2 };
export const DEFAULT_PORT = 8642;

/** Wrong use, or a file that cannot be read. */
export class Trouble extends Error {}

type Options = NonNullable<ParseArgsConfig["options"]>;
type Values<T extends Options> = ReturnType<typeof parseArgs<{ options: T }>>["values"];

/** `files` gives the least and the most that the command takes, and says so in words. */
export function parse<T extends Options>(
  args: string[],
  options: T,
  files: { least: number; most: number; wanted: string },
): { values: Values<T>; paths: string[] } {
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (positionals.length < files.least || positionals.length > files.most) {
    throw new Trouble(`expected ${files.wanted}, but found ${positionals.length}; see --help`);
  }
  if (positionals.indexOf("-") !== positionals.lastIndexOf("-")) {
    throw new Trouble("standard input can be read only once");
  }
  return { values, paths: positionals };
}

export function choice<T extends string>(name: string, text: string, choices: readonly T[]): T {
  const chosen = choices.find((known) => known === text);
  if (!chosen) throw new Trouble(`--${name} takes ${choices.join(", ")}, not "${text}"`);
  return chosen;
}

export function wholeNumber(name: string, text: string, least: number, most: number): number {
  const value = /^\d+$/.test(text) ? Number(text) : NaN;
  if (value >= least && value <= most) return value;
  throw new Trouble(`--${name} takes a whole number from ${least} to ${most}, not "${text}"`);
}

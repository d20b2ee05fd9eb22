import { load } from "../index.js";
import { encodeLink, MAX_LINK_BYTES } from "../link.js";
import type { PrintOptions, ReadOptions } from "../types.js";
import { ONE_FILE, PASSES_FLAG, PRINT_FLAGS, printOptionsOf } from "./flags.js";
import { readInput } from "./input.js";
import { checkPasses } from "./pipeline.js";
import { complain } from "./terminal.js";
import { DEFAULT_PORT, EXIT, parse, Trouble } from "./usage.js";

const LONGEST_URL_IN_CHROMIUM = 2 << 20;

export async function fragmentFor(
  path: string,
  options: ReadOptions & PrintOptions,
  passes?: string[],
): Promise<string> {
  if (passes) checkPasses(await load(), passes);
  const { text } = await readInput(path, MAX_LINK_BYTES);
  const fragment = await encodeLink({
    source: text,
    ...(passes && { passes, view: "passes" }),
    ...options,
  });
  if (fragment.length > LONGEST_URL_IN_CHROMIUM) {
    complain("this link is longer than the 2 MB that Chromium opens; drop the file on the page");
  }
  return fragment;
}

export async function run(args: string[]): Promise<number> {
  const { values, paths } = parse(
    args,
    {
      ...PRINT_FLAGS,
      ...PASSES_FLAG,
      base: { type: "string", default: `http://127.0.0.1:${DEFAULT_PORT}/` },
    },
    ONE_FILE,
  );
  const url = URL.parse(values.base);
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new Trouble(
      `--base takes a URL that starts with https:// or http://, not "${values.base}"`,
    );
  }
  url.hash = await fragmentFor(paths[0]!, printOptionsOf(values), values.passes);
  process.stdout.write(`${url.href}\n`);
  return EXIT.fine;
}

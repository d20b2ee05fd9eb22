/** The options that `run` and `compare --values` share. */
import { createReadStream } from "node:fs";
import { inputFrom } from "../arrays/input.js";
import type { Input, RunOptions, Tensor } from "../types.js";
import { SIZES_FLAG, sizesOf } from "./flags.js";
import { reasonFor } from "./input.js";
import { Trouble, wholeNumber } from "./usage.js";

const MEBIBYTE = 2 ** 20;

export const RUN_FLAGS = {
  ...SIZES_FLAG,
  size: { type: "string", multiple: true },
  entry: { type: "string" },
  input: { type: "string", multiple: true },
  literal: { type: "string", multiple: true },
  seed: { type: "string" },
  "max-seconds": { type: "string" },
  "max-memory": { type: "string" },
} as const;

type Flags = {
  [Name in keyof typeof RUN_FLAGS]?: (typeof RUN_FLAGS)[Name] extends { multiple: true }
    ? string[]
    : string;
};

function splitName(text: string): [name: string | undefined, rest: string] {
  const [, name, rest] = /^(\p{ID_Continue}+)=(.*)$/su.exec(text) ?? [];
  return [name, rest ?? text];
}

async function readArrayFile(path: string, maxBytes?: number): Promise<Record<string, Tensor>> {
  const { MAX_ARRAY_BYTES, readArrays } = await import("../arrays/index.js");
  const limit = Math.max(maxBytes ?? 0, MAX_ARRAY_BYTES);
  try {
    const chunks: Buffer[] = [];
    // One byte past the limit is enough for the file to be refused.
    for await (const chunk of createReadStream(path, { end: limit, highWaterMark: MEBIBYTE })) {
      chunks.push(chunk as Buffer);
    }
    return readArrays(Buffer.concat(chunks), limit);
  } catch (error) {
    throw new Trouble(`cannot read ${path}: ${reasonFor(error as NodeJS.ErrnoException)}`);
  }
}

async function inputsOf(flags: Flags, maxBytes?: number): Promise<Record<string, Input>> {
  const inputs = new Map<string, Input>();
  const give = (name: string, input: Input) => {
    if (inputs.has(name)) throw new Trouble(`the input ${name} is given twice`);
    inputs.set(name, input);
  };
  for (const [name, path] of (flags.input ?? []).map(splitName)) {
    const arrays = await readArrayFile(path, maxBytes);
    if (name === undefined && Object.hasOwn(arrays, "arr_0")) {
      throw new Trouble(`${path} does not name its arrays; write --input NAME=${path}`);
    }
    if (name !== undefined) give(name, inputFrom(arrays, name));
    else for (const [key, tensor] of Object.entries(arrays)) give(key, tensor);
  }
  for (const [name, text] of (flags.literal ?? []).map(splitName)) {
    if (name === undefined) throw new Trouble(`--literal takes NAME=VALUE, not "${text}"`);
    give(name, text);
  }
  return Object.fromEntries(inputs);
}

function positive(name: string, text: string | undefined): number | undefined {
  if (text === undefined || Number(text) > 0) return text === undefined ? text : Number(text);
  throw new Trouble(`--${name} takes a number above 0, not "${text}"`);
}

export async function runOptionsOf(flags: Flags): Promise<RunOptions> {
  const mebibytes = positive("max-memory", flags["max-memory"]);
  const maxBytes = mebibytes && Math.min(Math.ceil(mebibytes * MEBIBYTE), Number.MAX_SAFE_INTEGER);
  return {
    entry: flags.entry,
    sizes: sizesOf({ sizes: [...(flags.sizes ?? []), ...(flags.size ?? [])] }),
    seed: flags.seed === undefined ? 0 : wholeNumber("seed", flags.seed, 0, 2 ** 32 - 1),
    maxSeconds: positive("max-seconds", flags["max-seconds"]),
    maxBytes,
    inputs: await inputsOf(flags, maxBytes),
  };
}

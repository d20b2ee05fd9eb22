import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { Trouble } from "./usage.js";

export interface Input {
  name: string;
  text: string;
}

/** What decoding may drop from a text that is cut short: a BOM and part of a last character. */
const SLACK_BYTES = 8;

/** Stops just past `limit` bytes, which is enough for the text to be refused. */
export async function readInput(path: string, limit: number): Promise<Input> {
  const name = path === "-" ? "<stdin>" : path;
  try {
    const chunks: Buffer[] = [];
    let room = limit + SLACK_BYTES;
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      chunks.push(chunk as Buffer);
      room -= (chunk as Buffer).length;
      if (room < 0) break;
    }
    const decoder = new TextDecoder("utf-8", { fatal: true });
    return { name, text: decoder.decode(Buffer.concat(chunks), { stream: room < 0 }) };
  } catch (error) {
    throw new Trouble(`cannot read ${name}: ${reasonFor(error as NodeJS.ErrnoException)}`);
  }
}

export function reasonFor({ code, errno = 0, message }: NodeJS.ErrnoException): string {
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") return "it is not UTF-8 text; save it as UTF-8";
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

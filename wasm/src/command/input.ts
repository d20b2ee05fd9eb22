import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { decoderFor, mostFileBytes, UNDECODABLE } from "../decode.js";
import { Trouble } from "./usage.js";

export interface Input {
  name: string;
  text: string;
}

/** What decoding may drop from a text that is cut short: part of a last character. */
const SLACK_BYTES = 8;

/** Stops once the text is sure to be past `limit` bytes, which is enough for it to be refused. */
export async function readInput(path: string, limit: number): Promise<Input> {
  const name = path === "-" ? "<stdin>" : path;
  try {
    const chunks: Buffer[] = [];
    let start = Buffer.alloc(0);
    let size = 0;
    let cut = false;
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      chunks.push(chunk as Buffer);
      size += (chunk as Buffer).length;
      if (start.length < 2) start = Buffer.concat(chunks);
      cut = size > mostFileBytes(start, limit) + SLACK_BYTES;
      if (cut) break;
    }
    return { name, text: decoderFor(start).decode(Buffer.concat(chunks), { stream: cut }) };
  } catch (error) {
    throw new Trouble(`cannot read ${name}: ${reasonFor(error as NodeJS.ErrnoException)}`);
  }
}

export function reasonFor({ code, errno = 0, message }: NodeJS.ErrnoException): string {
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") return UNDECODABLE;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

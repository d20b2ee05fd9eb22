/** How the page and the command turn a file into text. */

/** UTF-16 if a byte order mark says so, and otherwise UTF-8. It throws on bytes that are neither. */
export function decoderFor([first, second]: Uint8Array): InstanceType<typeof TextDecoder> {
  if (first === 0xff && second === 0xfe) return new TextDecoder("utf-16le", { fatal: true });
  if (first === 0xfe && second === 0xff) return new TextDecoder("utf-16be", { fatal: true });
  return new TextDecoder("utf-8", { fatal: true });
}

/** The most bytes in a file whose text takes `limit` bytes as UTF-8. */
export const mostFileBytes = (start: Uint8Array, limit: number) =>
  decoderFor(start).encoding === "utf-8" ? limit + 3 : 2 * limit + 2;

export const UNDECODABLE =
  "it is not UTF-8 text, nor UTF-16 with a byte order mark; save it as UTF-8";

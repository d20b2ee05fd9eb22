/** NumPy's file of named arrays: a zip archive of .npy files. */
import { Unzip, UnzipInflate, unzipSync, ZipPassThrough, zipSync } from "fflate";
import type { Tensor } from "../run/types.js";
import { ArrayFileError, readNpy, writeNpy } from "./npy.js";

/** Deflate gives at most 1032 bytes for one, so this much cannot become more than 17 MB. */
const PIECE_BYTES = 1 << 14;

/** How an entry of an archive's directory starts, its least size, and where its checksum is. */
const ENTRY = { signature: 0x02014b50, bytes: 46, checksumAt: 16 };

export const isNpz = ([first, second]: Uint8Array) => first === 0x50 && second === 0x4b;

/** What the archive's directory says that each array's file holds. */
function statedSizes(bytes: Uint8Array, maxBytes: number): Map<string, number> {
  const sizes = new Map<string, number>();
  let total = 0;
  let entries = 0;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      // The archive may claim any count.
      if (++entries * ENTRY.bytes > bytes.length) throw new Error("its directory is wrong");
      const isResourceFork = name.startsWith("__MACOSX/");
      if (!name.endsWith(".npy") || isResourceFork) return false;
      if (sizes.has(name)) throw new ArrayFileError(`it holds ${name} twice`);
      sizes.set(name, originalSize);
      total += originalSize;
      return false;
    },
  });
  if (total > maxBytes) {
    throw new ArrayFileError(`it unpacks to ${total} bytes, and the limit is ${maxBytes}`);
  }
  return sizes;
}

/** In pieces, so that a file that is longer than stated is found out at once. */
function unpack(bytes: Uint8Array, sizes: Map<string, number>): Map<string, Uint8Array> {
  const files = new Map<string, Uint8Array>();
  const archive = new Unzip((file) => {
    const size = sizes.get(file.name);
    if (size === undefined || !sizes.delete(file.name)) return;
    const contents = new Uint8Array(size);
    let length = 0;
    file.ondata = (error, piece, isLast) => {
      if (error) throw error;
      if (length + piece.length > size || (isLast && length + piece.length < size)) {
        throw new ArrayFileError(
          `${file.name} in it does not have the ${size} bytes that it states`,
        );
      }
      contents.set(piece, length);
      length += piece.length;
      if (isLast) files.set(file.name, contents);
    };
    file.start();
  });
  archive.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    archive.push(bytes.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= bytes.length);
  }
  return files;
}

function checksumOf(name: string, contents: Uint8Array): number {
  const file = new ZipPassThrough(name);
  file.ondata = () => undefined;
  file.push(contents, true);
  return file.crc;
}

/** fflate does not give the stated checksums, so each file's is sought in the directory. */
function checkSums(bytes: Uint8Array, files: Map<string, Uint8Array>): void {
  const sought = new Map(Array.from(files, ([name, data]) => [checksumOf(name, data), name]));
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  for (let at = bytes.length - ENTRY.bytes; at >= 0 && sought.size > 0; at--) {
    if (view.getUint32(at, true) === ENTRY.signature) {
      sought.delete(view.getInt32(at + ENTRY.checksumAt, true));
    }
  }
  const [damaged] = sought.values();
  if (damaged !== undefined) throw new Error(`${damaged} does not match its checksum`);
}

function readFiles(bytes: Uint8Array, maxBytes: number): Map<string, Uint8Array> {
  try {
    const sizes = statedSizes(bytes, maxBytes);
    const count = sizes.size;
    const files = unpack(bytes, sizes);
    if (files.size < count) throw new Error("a file is missing");
    checkSums(bytes, files);
    return files;
  } catch (error) {
    if (error instanceof ArrayFileError) throw error;
    throw new ArrayFileError(`the archive is damaged: ${(error as Error).message}`);
  }
}

export function readNpz(bytes: Uint8Array, maxBytes: number): Record<string, Tensor> {
  const files = readFiles(bytes, maxBytes);
  if (files.size === 0) throw new ArrayFileError("the archive holds no .npy file");
  return Object.fromEntries(
    Array.from(files, ([name, contents]) => {
      try {
        return [name.slice(0, -".npy".length), readNpy(contents)];
      } catch (error) {
        throw new ArrayFileError(`in ${name}, ${(error as Error).message}`);
      }
    }),
  );
}

/** Uncompressed, as `numpy.savez` writes it. */
export function writeNpz(tensors: Record<string, Tensor>): Uint8Array<ArrayBuffer> {
  const files = Object.entries(tensors).map(([name, it]) => [`${name}.npy`, writeNpy(it)] as const);
  return zipSync(Object.fromEntries(files), { level: 0 });
}

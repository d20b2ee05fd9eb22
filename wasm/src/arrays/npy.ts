/** NumPy's file of one array: a magic word, a header that is a Python dict, and the elements. */
import { ARRAYS, bytesOf, type MachineDtype } from "../run/elements.js";
import type { Elements, Tensor } from "../run/types.js";

/** Its message is a clause that says what is wrong with the file. */
export class ArrayFileError extends Error {
  override name = "ArrayFileError";
}

const MAGIC = [0x93, ...new TextEncoder().encode("NUMPY")];
const LONGEST_HEADER = 1 << 16;
const ALIGNMENT = 64;

const DTYPES = new Map<string, MachineDtype | "float16">([
  ["b1", "bool"],
  ["f2", "float16"],
  ["f4", "float32"],
  ["f8", "float64"],
  ["i1", "int8"],
  ["i2", "int16"],
  ["i4", "int32"],
  ["i8", "int64"],
  ["u1", "uint8"],
  ["u2", "uint16"],
  ["u4", "uint32"],
  ["u8", "uint64"],
]);

export const isNpy = (bytes: Uint8Array) => MAGIC.every((byte, i) => bytes[i] === byte);

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const special = fraction ? NaN : Infinity;
  const size = exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return (bits >> 15 ? -1 : 1) * (exponent === 31 ? special : size);
}

/** The elements of a float16 tensor are such floats already, so nothing is rounded. */
function toHalf(value: number): number {
  const size = Math.abs(value);
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  if (!(size < 65536)) return sign | (Number.isNaN(value) ? 0x7e00 : 0x7c00);
  const exponent = Math.max(-14, Math.floor(Math.log2(size)));
  return sign | (((exponent + 14) << 10) + Math.round(size * 2 ** (10 - exponent)));
}

function readHeader(bytes: Uint8Array) {
  if (!isNpy(bytes)) throw new ArrayFileError("it is not an .npy file");
  if (bytes.length < 12) throw new ArrayFileError("it ends inside its header");
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const version = view.getUint8(6);
  if (version < 1 || version > 3) throw new ArrayFileError(`its version, ${version}, is unknown`);
  const [from, length] =
    version === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  if (from + length > bytes.length) throw new ArrayFileError("it ends inside its header");
  const text = new TextDecoder().decode(
    bytes.subarray(from, from + Math.min(length, LONGEST_HEADER)),
  );
  const descr = /['"]descr['"]\s*:\s*(?:['"]([^'"]{0,40})['"]|\[)/.exec(text);
  const order = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(text)?.[1];
  const extents = /['"]shape['"]\s*:\s*\(([\dL, ]*)\)/.exec(text)?.[1];
  if (!descr || !order || extents === undefined) throw new ArrayFileError("its header is damaged");
  const shape = Array.from(extents.matchAll(/\d+/g), Number);
  if (!shape.every(Number.isSafeInteger)) throw new ArrayFileError("its header is damaged");
  return {
    descr: descr[1] ?? "a record",
    isFortran: order === "True",
    shape,
    start: from + length,
  };
}

/** From the order in which the first index changes fastest. */
function toRowMajor(from: Uint8Array, shape: number[], width: number): Uint8Array<ArrayBuffer> {
  const to = new Uint8Array(from.length);
  const extents = shape.filter((extent) => extent !== 1);
  for (let element = 0; element * width < from.length; element++) {
    let [rest, place] = [element, 0];
    for (const extent of extents) {
      place = place * extent + (rest % extent);
      rest = Math.floor(rest / extent);
    }
    for (let i = 0; i < width; i++) to[place * width + i] = from[element * width + i]!;
  }
  return to;
}

function swapBytes(bytes: Uint8Array, width: number): void {
  for (let i = 0; i < bytes.length; i += width) bytes.subarray(i, i + width).reverse();
}

export function readNpy(bytes: Uint8Array): Tensor {
  const { descr, isFortran, shape, start } = readHeader(bytes);
  const code = descr.replace(/^[<>|=]/, "");
  const dtype = DTYPES.get(code);
  if (!dtype) {
    throw new ArrayFileError(`its dtype is ${descr}, but a tensor holds bools, integers or floats`);
  }
  const width = Number(code[1]);
  const stored = bytes.subarray(start);
  const size = shape.includes(0) ? 0 : shape.reduce((product, extent) => product * extent, width);
  if (size !== stored.length) {
    throw new ArrayFileError(
      `its header promises ${size} bytes for the shape (${shape.join(", ")}), but ${stored.length} follow`,
    );
  }
  const own = isFortran ? toRowMajor(stored, shape, width) : new Uint8Array(stored);
  if (descr.startsWith(">")) swapBytes(own, width);
  const data: Elements =
    dtype === "float16"
      ? Float32Array.from(new Uint16Array(own.buffer), fromHalf)
      : new ARRAYS[dtype](own.buffer);
  return { dtype, shape, data };
}

/** A dtype that NumPy lacks, such as bfloat16, is written as that of the tensor's typed array. */
export function writeNpy({ dtype, shape, data }: Tensor): Uint8Array<ArrayBuffer> {
  const isHeldIn = (known: string) =>
    ARRAYS[known as MachineDtype]?.name === data[Symbol.toStringTag];
  const codes = [...DTYPES].filter(([, known]) => known !== "bool" || dtype === known);
  const [code] =
    codes.find(([, known]) => known === dtype) ?? codes.find(([, known]) => isHeldIn(known))!;
  const elements = bytesOf(
    dtype === "float16" ? Uint16Array.from(data as Float32Array, toHalf) : data,
  );
  const extents = shape.join(", ") + (shape.length === 1 ? "," : "");
  const dict = `{'descr': '${code[1] === "1" ? "|" : "<"}${code}', 'fortran_order': False, 'shape': (${extents}), }`;
  const length = Math.ceil((dict.length + 11) / ALIGNMENT) * ALIGNMENT - 10;
  const file = new Uint8Array(10 + length + elements.length);
  file.set([...MAGIC, 1, 0, length & 255, length >> 8]);
  file.set(new TextEncoder().encode(`${dict.padEnd(length - 1)}\n`), 10);
  file.set(elements, 10 + length);
  return file;
}

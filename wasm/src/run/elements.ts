/** Typed arrays by dtype, and what their elements add up to. */
import type { Elements, Summary, Tensor, Value } from "./types.js";

export const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  bool: Uint8Array,
};

export type MachineDtype = keyof typeof ARRAYS;

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

export function isTensor(value: Value | null | undefined): value is Tensor {
  return typeof value === "object" && value !== null && "data" in value;
}

export function summarize(data: Elements): Summary {
  let [min, max, sum, count] = [Infinity, -Infinity, 0, 0];
  for (let i = 0; i < data.length; i++) {
    const element = Number(data[i]);
    if (!Number.isFinite(element)) continue;
    if (element < min) min = element;
    if (element > max) max = element;
    sum += element;
    count++;
  }
  if (count === 0) min = max = NaN;
  return { min, max, mean: sum / count, notFinite: data.length - count };
}

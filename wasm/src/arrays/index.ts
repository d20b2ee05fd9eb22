/** Tensors from and to NumPy's .npy and .npz files. */
import { isTensor } from "../run/elements.js";
import type { Tensor, Value } from "../run/types.js";
import { ArrayFileError, isNpy, readNpy } from "./npy.js";
import { isNpz, readNpz } from "./npz.js";

export { ArrayFileError, writeNpy } from "./npy.js";
export { writeNpz } from "./npz.js";

export const MAX_ARRAY_BYTES = 1 << 30;

/**
 * The arrays of either kind of file by name; that of an .npy file is called `arr_0`, as NumPy calls
 * an array without a name. It throws an `ArrayFileError` on any other, or past `maxBytes` unpacked.
 */
export function readArrays(bytes: Uint8Array, maxBytes = MAX_ARRAY_BYTES): Record<string, Tensor> {
  if (bytes.length > maxBytes) {
    throw new ArrayFileError(`it is longer than the limit of ${maxBytes} bytes`);
  }
  if (isNpz(bytes)) return readNpz(bytes, maxBytes);
  if (isNpy(bytes)) return { arr_0: readNpy(bytes) };
  throw new ArrayFileError("it is neither an .npy nor an .npz file; write one with numpy.save");
}

/** All of a value that NumPy can hold. The fields of a tuple are `name_0`, `name_1` and so on. */
export function arraysOf(value: Value, name = "result"): Record<string, Tensor> {
  const one = (dtype: string, shape: number[], data: Tensor["data"]) => ({
    [name]: { dtype, shape, data },
  });
  if (isTensor(value)) return { [name]: value };
  if (Array.isArray(value)) {
    return Object.fromEntries(
      value.flatMap((field, i) => Object.entries(arraysOf(field, `${name}_${i}`))),
    );
  }
  if (typeof value === "boolean") return one("bool", [], Uint8Array.of(Number(value)));
  if (typeof value === "number") return one("float64", [], Float64Array.of(value));
  if (typeof value === "bigint") {
    if (value < 2n ** 63n) return one("int64", [], BigInt64Array.of(value));
    return one("uint64", [], BigUint64Array.of(value));
  }
  if (typeof value === "string" || !("dims" in value)) return {};
  return one("int64", [value.dims.length], BigInt64Array.from(value.dims, BigInt));
}

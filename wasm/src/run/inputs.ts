/** Checks the inputs of a run, and lays them out as the `relax_value`s of core/relax.h. */
import type { Loan } from "../instance.js";
import { checkText } from "../options.js";
import { ARRAYS } from "./elements.js";
import type { Input, RunOptions, Tensor } from "./types.js";

const [MADE_UP, TENSOR, SCALAR, SHAPE, TUPLE, LITERAL] = [0, 1, 2, 3, 4, 5];
const DEEPEST = 256;

export interface CheckedInput {
  kind: number;
  name?: string;
  dtype?: string;
  storedAs?: string;
  dims?: (number | bigint)[];
  fields?: CheckedInput[];
  data?: ArrayBufferView;
}

type Numbers = ArrayLike<number | bigint | boolean>;

const STORED_AS = new Map(
  Object.entries(ARRAYS)
    .filter(([dtype]) => dtype !== "bool")
    .map(([dtype, { name }]) => [name, dtype]),
);

function store(numbers: Numbers, dtype: string): { storedAs: string; data: ArrayBufferView } {
  // By its tag, since an array from another realm is no instance of ours.
  const storedAs =
    ArrayBuffer.isView(numbers) &&
    STORED_AS.get(Reflect.get(numbers, Symbol.toStringTag) as string);
  if (storedAs) return { storedAs, data: numbers };
  const isWide = dtype === "int64" || dtype === "uint64";
  if (isWide && Array.prototype.some.call(numbers, (it) => typeof it === "bigint")) {
    const whole = (it: number | bigint | boolean) =>
      BigInt(typeof it === "number" ? Math.trunc(it) || 0 : it);
    return { storedAs: dtype, data: BigInt64Array.from(Array.from(numbers, whole)) };
  }
  const data =
    dtype === "float32" ? new Float32Array(numbers.length) : new Float64Array(numbers.length);
  for (let i = 0; i < data.length; i++) data[i] = Number(numbers[i]);
  return { storedAs: dtype === "float32" ? dtype : "float64", data };
}

function checkDims(
  name: string,
  dims: ArrayLike<number | bigint> | undefined,
): (number | bigint)[] {
  const list = typeof dims?.length === "number" ? Array.from(dims) : [NaN];
  if (!list.every((it) => typeof it === "bigint" || Number.isSafeInteger(it))) {
    throw new TypeError(`${name} must be an array of whole numbers.`);
  }
  return list;
}

function checkTensor({ dtype, shape, data }: Partial<Tensor<Numbers>>): CheckedInput {
  if (typeof data !== "object" || typeof dtype !== "string" || !(data.length >= 0)) {
    throw new TypeError("A tensor must be { dtype, shape, data }, with an array as its data.");
  }
  const dims = checkDims("shape", shape);
  const stored = store(data, dtype);
  return { kind: TENSOR, dtype, dims, storedAs: stored.storedAs, data: stored.data };
}

function checkInput(input: Input | undefined, depth = 0): CheckedInput {
  if (depth > DEEPEST) throw new RangeError(`An input is nested deeper than ${DEEPEST}.`);
  if (input === undefined || input === null) return { kind: MADE_UP };
  if (typeof input === "string") return { kind: LITERAL, data: new TextEncoder().encode(input) };
  if (typeof input === "boolean")
    return { kind: SCALAR, dtype: "bool", data: Uint8Array.of(+input) };
  if (typeof input === "bigint" || Number.isSafeInteger(input)) {
    const whole = BigInt(input as number | bigint);
    if (whole < -(2n ** 63n) || whole >= 2n ** 64n) return checkInput(Number(whole));
    return {
      kind: SCALAR,
      dtype: whole < 2n ** 63n ? "int64" : "uint64",
      data: BigInt64Array.of(whole),
    };
  }
  if (typeof input === "number")
    return { kind: SCALAR, dtype: "float64", data: Float64Array.of(input) };
  if (Array.isArray(input)) {
    return { kind: TUPLE, fields: Array.from(input, (it: Input) => checkInput(it, depth + 1)) };
  }
  if ("dims" in input) return { kind: SHAPE, dims: checkDims("dims", input.dims) };
  return checkTensor(input as Tensor<Numbers>);
}

export function checkInputs(inputs: RunOptions["inputs"] = []): CheckedInput[] {
  if (Array.isArray(inputs)) return Array.from(inputs, (it: Input) => checkInput(it));
  if (typeof inputs !== "object") throw new TypeError("inputs must be an array or an object.");
  return Object.entries(inputs).map(([name, input]) => ({
    ...checkInput(input),
    name: checkText("name", name),
  }));
}

/** The address of their array. */
export function writeInputs(loan: Loan, inputs: CheckedInput[]): number {
  const words: number[] = [];
  for (const { kind, name, dtype, storedAs, dims, fields, data } of inputs) {
    words.push(
      kind,
      loan.text(name),
      loan.text(dtype),
      loan.text(storedAs),
      (dims ?? fields)?.length ?? 0,
      dims ? loan.int64s(dims) : 0,
      fields ? writeInputs(loan, fields) : 0,
      data ? loan.bytes(data) : 0,
      data?.byteLength ?? 0,
    );
  }
  return loan.uint32s(words);
}

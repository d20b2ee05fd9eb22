/** The types of running a program. */
import type { Diagnostic, ReadOptions, Span } from "../types.js";

/** A bool is 0 or 1 in a Uint8Array, and a float of fewer than 32 bits is in a Float32Array. */
export type Elements =
  | Float32Array
  | Float64Array
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint16Array
  | Uint32Array
  | BigUint64Array;

/** Flat and row-major. */
export interface Tensor<Data = Elements> {
  dtype: string;
  shape: number[];
  data: Data;
}

export interface Shape {
  dims: number[];
}

/** An integer is a bigint only past 2^53. The null object is `[]`, and a storage or a function `{ object }`. */
export type Value =
  Tensor | Shape | Value[] | number | bigint | boolean | string | { object: string };

/** A string is a Python literal, as "[[1, 2], [3, 4]]". A lone number fills a tensor. */
export type Input =
  | Tensor<ArrayLike<number | bigint | boolean>>
  | Shape
  | readonly Input[]
  | number
  | bigint
  | boolean
  | string
  | null;

export interface RunOptions {
  /** A function or a kernel. By default `main`, or else the last public function. */
  entry?: string | undefined;
  /** Which program of a text that holds several, from 1. */
  module?: number | undefined;
  /** One for each parameter, or some by name. What is left out or `undefined` is made up. */
  inputs?: readonly (Input | undefined)[] | Record<string, Input | undefined> | undefined;
  /** For the symbolic dimensions of made-up inputs; 4 by default. */
  sizes?: Record<string, number> | undefined;
  /** For made-up inputs and constants; 0 by default. */
  seed?: number | undefined;
  /** The variables whose values `bindings` gives, each by its name or by an offset in its line. */
  watch?: "all" | readonly (string | number)[] | undefined;
  /** To have every binding in `bindings`, with its cost. */
  profile?: boolean | undefined;
  /** The limit of work, in seconds of a usual machine; 5 by default. Work is counted, not timed. */
  maxSeconds?: number | undefined;
  /** The limit of memory; 1 GiB by default. */
  maxBytes?: number | undefined;
  /** Called with the work so far, about every 10 ms of it. `false` cancels the run. */
  onProgress?: ((seconds: number) => unknown) | undefined;
}

export interface Cost {
  /** Arithmetic on elements, so a matrix product has 2 m n k. */
  operations: number;
  /** Bytes of the tensors that kernels were given to read or write. */
  traffic: number;
}

/** Of the finite elements; the three are NaN if there is none. */
export interface Summary {
  min: number;
  max: number;
  mean: number;
  /** How many elements are NaN or infinite. */
  notFinite: number;
}

/** A parameter or a binding. Its span is its name, and its cost includes what it called. */
export interface RunBinding extends Span, Cost, Partial<Summary> {
  name: string;
  function: string;
  /** Absent for a parameter. */
  statement?: Span;
  /** How often it was bound. The cost is their sum, and the value is the last. */
  times: number;
  /** Of its value. */
  bytes: number;
  /** Only if it is watched. A tensor then has a summary too. */
  value?: Value;
  /** The first element that nothing had written. It and those after it are given as 0. */
  unwrittenFrom?: number;
}

export interface RunResult {
  /** False for a program with errors, which is not run, and after a fault. */
  ok: boolean;
  /** For a kernel, the tuple of its arguments afterwards. */
  value?: Value;
  /** The program's, and then the run's, which are marked `fromRun`. */
  diagnostics: Diagnostic[];
  entry?: string;
  /** The functions and kernels of the entry's module. */
  entries: string[];
  inputs: { name: string; sinfo: string; madeUp: boolean }[];
  /** What the inputs made of the entry's symbols. */
  sizes: Record<string, number>;
  /** Whether omitted constants were made up. */
  madeUpConstants: boolean;
  /** By `R.print`. */
  printed: string;
  /** `seconds` is work as `maxSeconds` counts it. */
  cost: Cost & { peakBytes: number; seconds: number };
  bindings: RunBinding[];
}

/**
 * A run that computes no element. `ok` is false if it could not go to the end, as where a condition
 * or a shape depends on elements; the cost is then that of the part before.
 */
export type Estimate = Omit<RunResult, "value">;

export interface ValueCompareOptions extends RunOptions {
  /** Relative, for floats: 1e-4 by default, and 1e-2 for those of fewer than 32 bits. */
  tolerance?: number | undefined;
}

export interface ValueComparison {
  equal: boolean;
  /** "undecided": the elements differ, but the two texts' omitted constants need not correspond. */
  verdict: "equal" | "different" | "undecided" | "errors";
  /** The verdict in a sentence or two. */
  message: string;
  /** The largest, as at `result[1][0, 2]`; absent if the results are identical. */
  difference?: { path: string; a: string; b: string; size: number };
  a: RunResult;
  /** It is run on the inputs of `a`, if that gave a result. */
  b: RunResult;
}

/** An open analysis, or a step of a pipeline. */
export interface Runnable {
  run(options?: RunOptions): RunResult;
  estimate(options?: RunOptions): Estimate;
  /** `other` is of the same `load`. */
  compareValues(other: Runnable, options?: ValueCompareOptions): ValueComparison;
}

export interface Runner {
  run(source: string, options?: ReadOptions & RunOptions): RunResult;
  estimate(source: string, options?: ReadOptions & RunOptions): Estimate;
  compareValues(a: string, b: string, options?: ReadOptions & ValueCompareOptions): ValueComparison;
}

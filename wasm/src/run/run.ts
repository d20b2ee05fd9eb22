/** Asks the core to run a program, and turns its report into values. */
import type { Handle, Instance, Loan } from "../instance.js";
import { checkCount, checkText, expectType, sizesOf, toleranceOf } from "../options.js";
import type { Diagnostic } from "../types.js";
import { ARRAYS, isTensor, type MachineDtype, summarize } from "./elements.js";
import { checkInputs, writeInputs } from "./inputs.js";
import type * as Types from "./types.js";

/** A call whose options have been checked. `failed` is its answer if the core stops. */
export interface Job<T, Handles extends Handle[] = [Handle]> {
  perform: (instance: Instance, ...handles: Handles) => T;
  failed: (problem: Diagnostic) => T;
}

type Reported =
  | Exclude<Types.Value, Types.Tensor | Types.Value[] | number | bigint>
  | Reported[]
  | { dtype: string; shape: number[]; storedAs: MachineDtype; tensor: number }
  | { real: string }
  | { integer: string };

type Report = Omit<Types.RunResult, "value" | "sizes" | "bindings"> & {
  value?: Reported;
  sizes: [string, number][];
  bindings: (Omit<Types.RunBinding, "value"> & { value?: Reported })[];
};

function checkLimit(name: string, value: number | undefined): number {
  if (value === undefined) return 0;
  expectType(name, value, "number");
  if (!(value > 0)) throw new RangeError(`${name} must be more than 0, not ${value}.`);
  return Math.min(value, 2 ** 53);
}

function checkSeed(seed = 0): number {
  checkCount("seed", seed);
  if (seed >= 2 ** 32) throw new RangeError(`seed must be less than 2^32, not ${seed}.`);
  return seed;
}

function checkWatch(watch: Types.RunOptions["watch"] = []): string {
  if (watch === "all") return "*";
  if (!Array.isArray(watch)) throw new TypeError('watch must be "all" or an array.');
  const check = (it: string | number) =>
    typeof it === "number"
      ? checkCount("An offset to watch", it)
      : checkText("A name to watch", it);
  return watch.map(check).join(",");
}

/** Checks the options, and gives what turns them into the arguments of wasm/exports/run.c. */
function argumentsOf(options: Types.RunOptions): (loan: Loan) => number[] {
  expectType("options", options, "object");
  const entry = options.entry === undefined ? undefined : checkText("entry", options.entry);
  const module = options.module === undefined ? 0 : checkCount("module", options.module, 1);
  const inputs = checkInputs(options.inputs);
  const sizes = sizesOf(options.sizes ?? {});
  const seed = checkSeed(options.seed);
  const watch = checkWatch(options.watch);
  const seconds = checkLimit("maxSeconds", options.maxSeconds);
  const bytes = Math.ceil(checkLimit("maxBytes", options.maxBytes));
  return (loan) => [
    ...[loan.text(entry), module, writeInputs(loan, inputs), inputs.length, loan.text(sizes)],
    ...[seed, loan.text(watch), Number(Boolean(options.profile)), seconds, bytes],
  ];
}

function readValue(instance: Instance, holder: Handle, value: Reported): Types.Value {
  if (Array.isArray(value)) return value.map((field) => readValue(instance, holder, field));
  if (typeof value !== "object") return value;
  if ("real" in value) return Number(value.real);
  if ("integer" in value) {
    const number = Number(value.integer);
    return Number.isSafeInteger(number) ? number : BigInt(value.integer);
  }
  if (!("tensor" in value)) return value;
  const bytes = instance.copyTensor(holder, value.tensor);
  return { dtype: value.dtype, shape: value.shape, data: new ARRAYS[value.storedAs](bytes) };
}

function readReport(
  instance: Instance,
  holder: Handle,
  of: Handle,
  report: Report,
): Types.RunResult {
  const bindings = report.bindings.map(({ value: reported, ...binding }) => {
    if (reported === undefined) return binding;
    const watched = readValue(instance, holder, reported);
    const summary = isTensor(watched) && summarize(watched.data.subarray(0, binding.unwrittenFrom));
    return { ...binding, value: watched, ...summary };
  });
  const checked = instance.askList<Diagnostic>(of, "diagnostics");
  // The report becomes the result in place. A copy of it would slow every small run.
  const result = report as unknown as Types.RunResult;
  if (report.value !== undefined) result.value = readValue(instance, holder, report.value);
  result.diagnostics = checked.concat(report.diagnostics);
  result.sizes = Object.fromEntries(report.sizes);
  result.cost.seconds = Number(report.cost.seconds);
  result.bindings = bindings;
  return result;
}

const failedRun = (problem: Diagnostic): Types.RunResult => ({
  ok: false,
  diagnostics: [problem],
  entries: [],
  inputs: [],
  sizes: {},
  madeUpConstants: false,
  printed: "",
  cost: { operations: 0, traffic: 0, peakBytes: 0, seconds: 0 },
  bindings: [],
});

export function runJob(
  query: "run" | "estimate",
  options: Types.RunOptions = {},
): Job<Types.RunResult> {
  const toArguments = argumentsOf(options);
  return {
    perform: (instance, handle) =>
      instance.withRun(handle, options.onProgress, (loan) => {
        const report = JSON.parse(instance.ask(handle, query, ...toArguments(loan))) as Report;
        return readReport(instance, handle, handle, report);
      }),
    failed: failedRun,
  };
}

export function comparisonJob(
  options: Types.ValueCompareOptions = {},
): Job<Types.ValueComparison, [Handle, Handle]> {
  const toArguments = argumentsOf(options);
  const { tolerance } = options;
  const allowed = tolerance === undefined ? -1 : toleranceOf({ tolerance });
  return {
    perform: (instance, a, b) =>
      instance.withRun(a, options.onProgress, (loan) => {
        const json = instance.ask(a, "compare_values", ...toArguments(loan), b.analysis, allowed);
        const found = JSON.parse(json) as Omit<Types.ValueComparison, "a" | "b"> &
          Record<"a" | "b", Report>;
        if (found.difference) found.difference.size = Number(found.difference.size);
        return {
          ...found,
          a: readReport(instance, a, a, found.a),
          b: readReport(instance, a, b, found.b),
        };
      }),
    failed: (problem) => ({
      equal: false,
      verdict: "errors",
      message: problem.message,
      a: failedRun(problem),
      b: failedRun(problem),
    }),
  };
}

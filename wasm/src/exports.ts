/** What wasm/exports/ exports. Every argument and result is a number. */

/** Each takes an analysis first, and returns the address of a text's pointer and length. */
export type Query =
  | "diagnostics"
  | "release"
  | "print"
  | "print_diagnostics"
  | "source_map"
  | "layout"
  | "locate"
  | "outline"
  | "hints"
  | "symbols"
  | "memory_plans"
  | "hover"
  | "explain"
  | "complete"
  | "signature"
  | "references"
  | "rename"
  | "graph"
  | "compare"
  | "align"
  | "steps"
  | "step_diff"
  | "remarks"
  | "passes"
  | "run"
  | "estimate"
  | "compare_values"
  | "run_tensor"
  | "operators"
  | "codes"
  | "limits";

export type Exports = Record<Query, (analysis: number, ...rest: number[]) => number> & {
  memory: WebAssembly.Memory;
  _initialize(): void;
  resize(address: number, size: number): number;
  discard(address: number): void;
  open(source: number, length: number, sizes: number, release: number): number;
  transform(analysis: number, passes: number, count: number, verifies: number): number;
  step(analysis: number, index: number, member: number): number;
  end_run(analysis: number): void;
  close(analysis: number): void;
  is_ok(analysis: number): number;
};

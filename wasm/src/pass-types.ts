/** The package's public types for passes. */
import type {
  Aligned,
  Analysis,
  Diagnostic,
  Parameter,
  PrintOptions,
  Range,
  ReadOptions,
  Span,
} from "./types.js";

export interface Pass {
  /** TVM's, as in `FuseOps`. */
  name: string;
  summary: string;
  /** As in `FuseOps(fuse_opt_level=-1)`. */
  signature: string;
  parameters: (Parameter & { summary: string })[];
  /** The earlier passes without which it finds nothing. */
  needs: string[];
  /** A program, and the passes that show this one at work on it. It is the last of them. */
  example: { source: string; passes: string };
}

export interface PassCatalogue {
  passes: Pass[];
  pipelines: { name: string; summary: string; passes: string[] }[];
}

export interface TransformOptions extends ReadOptions {
  /** Check the IR after each pass. A violation is the error `pass-fault`. */
  verify?: boolean;
}

export interface PipelineOptions extends TransformOptions {
  /** Values for symbolic dimensions, by name. They bear on the figures alone. */
  sizes?: Record<string, number>;
}

export interface Figures {
  functions: number;
  bindings: number;
  kernels: number;
  /** What one call of each public function calls and allocates, with its callees. */
  kernelCalls: number;
  bytes: number;
  /** Allocations that `bytes` leaves out, as their size is not known. */
  unsized: number;
}

export interface StepSummary {
  /** The pass's; "Input" for step 0. */
  name: string;
  /** The pass with its arguments as they were written. Step 0 has none. */
  pass?: string;
  /** The index of the text that gave it, in the list of passes. The steps of a pipeline share one. */
  entry?: number;
  changed: boolean;
  members: { added: string[]; removed: string[]; changed: string[] };
  figures: Figures;
  /** How many remarks it has of each outcome. */
  applied: number;
  declined: number;
  /** Why it found nothing, if an earlier pass is missing. */
  hint?: string;
}

/** A module of a pass log. Its changes are those of its text, against the module before. */
export interface LogEntry extends Pick<StepSummary, "changed" | "members"> {
  /** The pass that gave it, or else the one that it was printed before, if a heading tells. */
  pass?: string;
  nextPass?: string;
}

/** A storage while it is held, or a tensor while it is needed: from moment `first` through `last`. */
export interface Life {
  /** Absent if it is not known. */
  bytes?: number;
  first: number;
  last: number;
  source: Span;
}

export interface MemoryPlan {
  function: string;
  /** What is called at each moment, from 0. The moment after the last is the return. */
  calls: string[];
  storages: (Life & { tensors: Life[] })[];
}

export interface Remark {
  outcome: "applied" | "declined";
  /** A clause, as in "kept: `R.print` has an effect". */
  message: string;
  /** The member that it is in, or is about. */
  member?: string;
  /** The variable that it is about; absent if it is about the whole member. */
  binding?: string;
  /** What that comes from in the source. */
  range: Range;
  /** The other place in the source that the message names. */
  related?: Range;
  /** Its place in the printed text of the step before, and of this step, if it stands there. */
  before?: Span;
  after?: Span;
}

/** The program after a pass. Offsets of the source are still those of the text that was read. */
export interface Step extends Analysis {
  /**
   * `a` is the printed text of the step before, and `b` that of this step. If the step puts a lone
   * function into a class, `a` is indented to match.
   */
  diff(options?: PrintOptions): Aligned;
  /** Their places are those in the texts that `diff` and `print` give with the same options. */
  remarks(options?: PrintOptions): Remark[];
}

/** A program with every step of a list of passes. Close it when done; that closes its steps. */
export interface Pipeline {
  readonly ok: boolean;
  /** Those of the program and of the passes. */
  readonly diagnostics: Diagnostic[];
  /** The index of the text at fault in the list of passes, if one could not be read or failed. */
  readonly failed: number | undefined;
  /** The input, and then each pass up to the last that succeeded. */
  readonly steps: StepSummary[];
  /** The last by default. With `member`, it holds that one alone, or nothing if it has none such. */
  step(index?: number, member?: string): Step;
  /** Python that runs the same passes on the same program in TVM. */
  script(options?: PrintOptions): string;
  close(): void;
}

/** The package's public types. Offsets and columns count UTF-16 units, as JavaScript strings do. */
import type {
  LogEntry,
  MemoryPlan,
  PassCatalogue,
  Pipeline,
  PipelineOptions,
  TransformOptions,
} from "./pass-types.js";
import type { Runnable, Runner } from "./run/types.js";

export type * from "./pass-types.js";
export type * from "./run/types.js";

export interface Position {
  /** From 1. */
  line: number;
  /** From 1. */
  column: number;
  /** From 0. */
  offset: number;
}

export interface Range {
  start: Position;
  end: Position;
}

/** A pair of offsets, where lines and columns are not needed. */
export interface Span {
  from: number;
  to: number;
}

export interface Edit extends Span {
  insert: string;
}

export interface Fix {
  title: string;
  /** They do not overlap, and each counts offsets in the text as it was analysed. */
  edits: Edit[];
}

export type Severity = "error" | "warning" | "info";

export interface Diagnostic {
  severity: Severity;
  /** Stable; `docs/errors.md` has an entry for each. */
  code: string;
  /** One sentence. Code stands in `backticks`. */
  message: string;
  range: Range;
  /** True on an error that TVM 0.25 does not report. */
  beyondTvm?: boolean;
  /** True on what happened in a run, which other inputs may not cause. */
  fromRun?: boolean;
  /** The cause or the cure. */
  help?: string;
  related?: { message: string; range: Range }[];
  fix?: Fix;
}

export type Dialect = "0.25" | "0.26" | "0.27";
export type View = "canonical" | "compact" | "tree";

export interface ReadOptions {
  /** The release of TVM to read the text as; what it would not read is then an error. "auto", the default, goes by the text. */
  release?: Dialect | "auto";
}

/** The release of TVM that a program is read as. */
export interface Release {
  version: Dialect;
  /**
   * "spelling": the text has one of that release. "validity": it has fewer errors there.
   * "open": nothing tells, so it is read as the reference and printed for every release.
   */
  reason: "chosen" | "spelling" | "validity" | "open";
  /** For "spelling", where one stands. */
  evidence?: Range;
}

export interface PrintOptions {
  /** In columns; 100 by default. */
  width?: number;
  /** The output's. "auto", the default, follows the input. */
  dialect?: Dialect | "auto";
  /** "canonical" by default. */
  view?: View;
}

export interface Result {
  ok: boolean;
  text: string;
  /** The release that the first program is read as; null without a program. */
  release: Dialect | null;
  diagnostics: Diagnostic[];
}

export interface Printed {
  text: string;
  /** What the dialect has no spelling for. */
  diagnostics: Diagnostic[];
}

export interface Mapping {
  output: Span;
  source: Span;
  kind: "module" | "function" | "binding" | "expression" | "symbol";
  /** A binding that normalization made; `source` is the sub-expression that it came from. */
  generated?: boolean;
}

export interface LayoutGroup extends Span {
  /** Groups around it. */
  depth: number;
  broken: boolean;
  /** Columns that it takes on one line, with what must follow it there. */
  needs: number;
  /** Columns that were left where it starts. */
  room: number;
}

/** A part of a program that is kept as written, such as a GPU intrinsic in a kernel. */
export interface Unchecked extends Span {
  /** Its name: `T.ptx.mma`. */
  what: string;
  reason: string;
}

/** Of a module. A `group` is a function that holds fused operators. */
export interface Member extends Span {
  name: string;
  kind: "function" | "group" | "kernel" | "extern function" | "Python function";
}

export interface Outline {
  /** The input's, as "auto" prints it. */
  dialect: Dialect;
  /** Nothing tells the release, and "auto" prints a form that they all read. */
  printsForAll: boolean;
  hasSyntaxErrors: boolean;
  /** `calls` counts the places in its module that name a member. */
  programs: (Span & {
    name: string;
    release: Release;
    functions: (Member & { calls: number })[];
  })[];
  /** Prose, driver code and other text that is no part of a program. */
  skipped: Span[];
  /** What is passed through without being checked, such as a kernel's body. */
  unchecked: Unchecked[];
  /** The names of the symbolic dimensions, each once, in order of appearance. */
  symbols: string[];
  /** If the programs are one module, printed again at each pass: an entry for each. */
  log?: LogEntry[];
}

/** A piece of a label. `symbol` is set where the piece is a symbolic dimension. */
export interface LabelPart {
  text: string;
  symbol?: boolean;
}

export interface Hint {
  /** The end of the binding's statement; for an `if`, the end of its first line. */
  offset: number;
  name: string;
  /** As in `(n, 128) float32`. */
  label: LabelPart[];
  /** Of a tensor or a tuple of tensors whose shapes and dtypes are known: a decimal number, which may pass 2^53. */
  bytes?: string;
  /** The text of the statement that already spells it, such as an annotation or an `out_sinfo`. */
  stated?: Span;
}

export interface Parameter {
  name: string;
  kind: string;
  /** As Python. */
  default?: string;
  variadic?: boolean;
}

export interface Operator {
  /** As in `R.nn.conv2d`. */
  name: string;
  family: string;
  summary: string;
  /** As in `R.matmul(x1, x2, out_dtype=None)`. */
  signature: string;
  /** The kind of its kernel. `FuseOps` goes by each kernel's own text, as TVM does. */
  fusion: "elementwise" | "broadcast" | "injective" | "reduction" | "complex" | "opaque";
  parameters: Parameter[];
}

export interface Explanation {
  name: string;
  structInfo: string;
  /** The rule that gave it, in a sentence. */
  rule: string;
  inputs: (Span & { name: string; structInfo: string })[];
  dimensions: (Span & { value: string; origin: string })[];
  /** The first binding at which the shape or the dtype was lost. */
  lost?: Span & { name: string; reason: string; fix?: Fix };
}

export interface Hover extends Span {
  /** What is under the cursor, as code: a name or an operator. */
  title: string;
  /** In a kernel, the type: `T.int32`, `T.Buffer((n, 4), "float32")`. */
  structInfo?: string;
  operator?: Operator;
  explanation?: Explanation;
  /** In a kernel, what a variable or a `T.` name is. */
  summary?: string;
  /** In a kernel, the bounds of an integer, both included. One that is not known is left out. */
  range?: { low?: string; high?: string };
}

export interface Completions extends Span {
  items: {
    label: string;
    kind: "operator" | "keyword" | "variable" | "symbol" | "function" | "namespace" | "type";
    detail?: string;
    summary?: string;
  }[];
}

export interface SignatureHelp {
  operator: Operator;
  /** The index of the parameter at the cursor, or -1. */
  active: number;
}

export interface References {
  name: string;
  definition: Span;
  /** Every place, the definition among them, in text order. */
  occurrences: Span[];
}

export type Renaming = { edits: Edit[] } | { refusal: string };

export interface GraphNode extends Span {
  id: number;
  kind: "parameter" | "binding" | "result";
  name: string;
  /** As in `matmul`, `if` or `[0]`; empty for a parameter. */
  operation: string;
  /** Its StructInfo, which is also that of the edges that leave it. */
  label: LabelPart[];
  /** The ids of the nodes that it reads. Some may lie outside the part that is shown. */
  inputs: number[];
  /** The member of the module that it calls. */
  callee?: Member;
  /** In the call of a group: for each of the group's parameters, the ids of the nodes that give it. */
  arguments?: number[][];
  /** Equal for the nodes of one dataflow block. */
  block?: number;
  generated?: boolean;
  error?: boolean;
}

export interface Graph {
  function: string;
  /** Nodes in the whole function; `nodes` holds those nearest to the cursor. */
  total: number;
  /** How many parameters it has. Their nodes have the ids below this. */
  parameters: number;
  nodes: GraphNode[];
  /** The whole graph of each fused group that these nodes call. */
  groups: Omit<Graph, "groups">[];
}

/** One reading of a text. Queries do not analyse again. Close it when done. */
export interface Analysis extends Runnable {
  readonly ok: boolean;
  readonly diagnostics: Diagnostic[];
  /** Of the first program; `outline` has that of each. */
  release(): Release | null;
  print(options?: PrintOptions): Printed;
  /** The mappings that touch `within`, a span of the output, or all of them. Outer ones come first. */
  sourceMap(options?: PrintOptions, within?: Span): Mapping[];
  /** The innermost binding, function or module at a source offset, with its place in the output. */
  locate(offset: number, options?: PrintOptions): Mapping | null;
  /** The Doc's groups that touch `within`, a span of the output, or all of them. */
  layout(options?: PrintOptions, within?: Span): LayoutGroup[];
  outline(): Outline;
  hints(within?: Span): Hint[];
  /** Where symbolic dimensions are written in the source. */
  symbols(within?: Span): Span[];
  /** One for each function whose allocations are written out, as they are after `CallTIRRewrite`. */
  memoryPlans(sizes?: Record<string, number>): MemoryPlan[];
  hover(offset: number): Hover | null;
  explain(offset: number): Explanation | null;
  complete(offset: number): Completions | null;
  signature(offset: number): SignatureHelp | null;
  references(offset: number): References | null;
  rename(offset: number, name: string): Renaming;
  /** The function at the cursor, or the last of its module; at most `limit` nodes, 120 by default. */
  graph(offset: number, limit?: number): Graph | null;
  close(): void;
}

export interface OpenOptions extends ReadOptions {
  /** Values for symbolic dimensions, by name. The program is checked as if they were written in, but no fix writes them. */
  sizes?: Record<string, number>;
}

export interface CompareOptions extends ReadOptions {
  /** For floats in attributes; 1e-9 by default, and 0 for TVM 0.25's exact comparison. */
  tolerance?: number;
}

export interface Difference {
  /** As in `main, binding 3, epsilon`. */
  path: string;
  /** As in `main, binding 3, epsilon: 1e-05 against 0.001`. */
  message: string;
  a: { value: string; range: Range };
  b: { value: string; range: Range };
}

export interface Comparison {
  equal: boolean;
  /** "undecided": all else is equal, but omitted constants cannot be compared. */
  verdict: "equal" | "different" | "undecided" | "errors";
  /** The verdict in a sentence. */
  message: string;
  difference?: Difference;
  /** The pairs of floats that are equal only by the tolerance. */
  tolerated: Difference[];
  errors: { a: Diagnostic[]; b: Diagnostic[] };
}

/** A function, kernel or other member of a module, as `align` pairs it. */
export interface AlignedMember {
  name: string;
  kind: Member["kind"];
  status: "same" | "changed" | "added" | "removed";
  /** Its place in each aligned text that has it. */
  a?: Span;
  b?: Span;
}

export interface Aligned {
  a: string;
  b: string;
  /** As in "48 kernels became 25 (30 removed, 7 added). 1 function changed." Empty if none differs. */
  summary: string;
  members: AlignedMember[];
  /** Each binding's place in its aligned text, and in its source. Outer ones come first. */
  bindings: Record<"a" | "b", Pick<Mapping, "output" | "source">[]>;
}

export interface Relax extends Runner {
  analyze(source: string, options?: ReadOptions & PrintOptions): Result;
  open(source: string, options?: OpenOptions): Analysis;
  compare(a: string, b: string, options?: CompareOptions): Comparison;
  /** Both canonical forms, with the variables of `b` named after those of `a`, ready for a diff. */
  align(a: string, b: string, options?: ReadOptions & PrintOptions): Aligned;
  /** The program after `passes`, each written as in Python: `LegalizeOps`, `BindSymbolicVars({"n": 4})`, `cpu`. */
  transform(
    source: string,
    passes: readonly string[],
    options?: PrintOptions & TransformOptions,
  ): Result;
  /** The same, with every step kept. */
  pipeline(source: string, passes: readonly string[], options?: PipelineOptions): Pipeline;
  passes(): PassCatalogue;
  operators(): Operator[];
  codes(): { code: string; severity: Severity }[];
  limits(): { sourceBytes: number; nesting: number; passes: number };
}

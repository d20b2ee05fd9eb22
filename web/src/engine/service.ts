/** What the worker can be asked. It holds the editor's text and one open Analysis of it. */
import type {
  Analysis,
  Diagnostic,
  Edit,
  PrintOptions,
  ReadOptions,
  Relax,
  Span,
} from "relax-playground";
import { diffOf } from "../compare/diff";
import { applyEdits } from "./edits";
import { changeOf, marksOf, type Reading, type Shown, type Sight } from "./shown";
import { spanAt, spanOf, touches } from "./spans";
import { judge } from "../lessons/judge";
import type { Lesson, Setup } from "../lessons/lesson";

export type Sizes = Record<string, number>;

/** How the text is to be read. */
export interface ReadSettings extends ReadOptions {
  sizes: Sizes;
}

/** What has changed since the last request. */
export interface Update extends ReadSettings {
  /** In text order, each counting offsets in the text that the worker holds. */
  edits: Edit[];
}

export interface Problem extends Diagnostic {
  /** It appears only with the sizes that were set. */
  fromSizes?: boolean;
}

const MOST_PROBLEMS = 500;

const isUnused = ({ code }: Diagnostic) => code === "unused-binding";
const placeOf = ({ code, range }: Diagnostic) => `${code}:${range.start.offset}`;

export function createService(relax: Relax) {
  let text = "";
  let sizes: Sizes = {};
  let release: ReadOptions["release"];
  let current: Reading | undefined;
  let withSizes: Analysis | undefined;
  /** What the output pane shows. It lags behind `current` while the text does not parse. */
  let shown: Shown | undefined;

  function update(next: Update): void {
    const isStale = next.edits.length > 0 || next.release !== release;
    if (isStale || JSON.stringify(next.sizes) !== JSON.stringify(sizes)) {
      withSizes?.close();
      withSizes = undefined;
    }
    ({ sizes, release } = next);
    if (!isStale) return;
    text = applyEdits(text, next.edits);
    if (current?.analysis !== shown?.analysis) current?.analysis.close();
    current = undefined;
  }

  function read(): Reading {
    if (current) return current;
    const analysis = relax.open(text, { release });
    return (current = { analysis, outline: analysis.outline() });
  }

  const plain = () => read().analysis;

  const usedSizes = () =>
    Object.entries(sizes).filter(([name]) => read().outline.symbols.includes(name));

  /** The analysis with the sizes written in, if any of them applies. */
  function sized(): Analysis {
    const used = usedSizes();
    if (used.length === 0) return plain();
    return (withSizes ??= relax.open(text, { release, sizes: Object.fromEntries(used) }));
  }

  const isBlank = () => !/\S/.test(text);

  function problems(): Problem[] {
    // An empty editor already says what to do.
    if (isBlank()) return [];
    const own = plain().diagnostics.filter((diagnostic) => !isUnused(diagnostic));
    if (sized() === plain()) return own;
    const known = new Set(own.map(placeOf));
    const added = sized()
      .diagnostics.filter((found) => found.severity === "error" && !known.has(placeOf(found)))
      .map((found) => ({ ...found, fromSizes: true }));
    return [...added, ...own];
  }

  const unusedIn = (span: Span) =>
    plain().diagnostics.filter((found) => isUnused(found) && touches(spanOf(found), span));

  function annotate(visible: readonly Span[]) {
    return {
      hints: visible.flatMap((span) => sized().hints(span)),
      symbols: visible.flatMap((span) => plain().symbols(span)),
      unused: visible.flatMap(unusedIn).map(spanOf),
      sized: usedSizes().map(([name]) => name),
    };
  }

  /** All that is known about the place of the cursor. */
  function inspect(offset: number) {
    const hover = sized().hover(offset);
    return {
      hover,
      explanation: hover?.explanation ?? sized().explain(offset),
      uses: plain().references(offset),
      unused: unusedIn(spanAt(offset))[0],
    };
  }

  /** From an offset in the source to the output. */
  const locate = (offset: number) =>
    shown?.analysis === plain() ? plain().locate(offset, shown.options) : null;

  const methods = {
    locate,
    annotate,
    inspect,

    check(visible: readonly Span[], cursor: number) {
      const all = problems();
      const count = (wanted: (problem: Problem) => boolean | undefined) =>
        all.filter(wanted).length;
      return {
        ok: plain().ok,
        isBlank: isBlank(),
        outline: read().outline,
        diagnostics: all.slice(0, MOST_PROBLEMS),
        unlisted: Math.max(0, all.length - MOST_PROBLEMS),
        errors: count((problem) => problem.severity === "error" && !problem.fromSizes),
        warnings: count((problem) => problem.severity === "warning"),
        sizeFaults: count((problem) => problem.fromSizes),
        annotations: annotate(visible),
        inspection: inspect(cursor),
      };
    },

    /** Answers at once for all that the pane draws, so that it is drawn once. */
    print(options: PrintOptions, sight: Sight, cursor: number, keepLastGood: boolean) {
      const old = shown;
      const now = read();
      const wasGood = old && !old.outline.hasSyntaxErrors && old.outline.programs.length > 0;
      const reading = keepLastGood && wasGood && now.outline.hasSyntaxErrors ? old : now;
      const printed = reading.analysis.print(options);
      if (old?.analysis !== reading.analysis) old?.analysis.close();
      shown = { ...reading, options, text: printed.text };
      return {
        ...changeOf(old, shown, sight),
        located: locate(cursor),
        stale: reading !== now,
        hasErrors: !reading.analysis.ok && printed.text !== "",
        diagnostics: reading === now ? printed.diagnostics.slice(0, MOST_PROBLEMS) : [],
      };
    },

    markOutput: (sight: Sight) => shown && marksOf(shown, sight),

    /** From an offset in the output to the source: the binding there, or the innermost part. */
    trace(offset: number) {
      if (shown?.analysis !== plain()) return null;
      const around = plain().sourceMap(shown.options, spanAt(offset));
      return around.findLast(({ kind }) => kind === "binding") ?? around.at(-1) ?? null;
    },

    hover: (offset: number) => sized().hover(offset),
    graph: (offset: number, limit?: number) => sized().graph(offset, limit),
    graphWithoutSizes: (offset: number, limit?: number) => plain().graph(offset, limit),
    complete: (offset: number) => plain().complete(offset),
    signature: (offset: number) => plain().signature(offset),
    references: (offset: number) => plain().references(offset),
    rename: (offset: number, name: string) => plain().rename(offset, name),

    diff: (other: string, options: PrintOptions) => ({
      comparison: relax.compare(text, other, { release }),
      diff: diffOf(relax.align(text, other, { ...options, release })),
    }),

    compare: (a: string, b: string) => relax.compare(a, b),
    judge: (lesson: Lesson, attempt: Setup) => judge(relax, lesson, attempt),
    operators: () => relax.operators(),
    limits: () => relax.limits(),

    /** Reads any text, and leaves the editor's alone. */
    survey(source: string, options?: ReadOptions & PrintOptions) {
      const analysis = relax.open(source, options);
      const { ok, diagnostics } = analysis;
      const found = { hints: analysis.hints(), outline: analysis.outline() };
      const printed = analysis.print(options).text;
      analysis.close();
      return { ok, diagnostics, text: printed, ...found };
    },
  };

  return { update, methods };
}

export type Methods = ReturnType<typeof createService>["methods"];
export type Method = keyof Methods;

export interface Request {
  update: Update;
  method: Method;
  args: unknown[];
}

export type Reply = { ready: true } | { result: unknown } | { failure: string };

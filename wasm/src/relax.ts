import { Analysis, readDiagnostics, readPrinted, readRelease } from "./analysis.js";
import { Engine, unlessExhausted } from "./engine.js";
import type { Query } from "./exports.js";
import type { Handle, Instance } from "./instance.js";
import { checkText, passesOf, type Reading, readingOf, styleOf, toleranceOf } from "./options.js";
import { Pipeline } from "./pipeline.js";
import type { Opener } from "./resident.js";
import { comparisonJob, type Job, runJob } from "./run/run.js";
import { SizedAnalysis } from "./sized.js";
import type {
  Comparison,
  Diagnostic,
  PrintOptions,
  ReadOptions,
  Relax,
  Result,
  TransformOptions,
} from "./types.js";

function resultIn(instance: Instance, open: Opener, style: number[]): Result {
  const handle = open(instance);
  const found = readDiagnostics(instance, handle);
  const { text, diagnostics: unspelled } = readPrinted(instance, handle, style);
  const release = readRelease(instance, handle)?.version ?? null;
  const ok = instance.isOk(handle) && unspelled.every(({ severity }) => severity !== "error");
  instance.close(handle);
  return { ok, text, release, diagnostics: unspelled.length ? merge(found, unspelled) : found };
}

function merge(a: Diagnostic[], b: Diagnostic[]): Diagnostic[] {
  return a.concat(b).sort((x, y) => x.range.start.offset - y.range.start.offset);
}

function transformer(
  source: string,
  passes: readonly string[],
  options?: TransformOptions,
): Opener {
  checkText("source", source);
  const texts = passesOf(passes);
  const reading = readingOf(options);
  const verifies = Boolean(options?.verify);
  return (instance) => instance.transform(instance.open(source, reading), texts, verifies);
}

export function createRelax(module: WebAssembly.Module): Relax {
  const engine = new Engine(module);

  function describe<T>(query: Query): T {
    return JSON.parse(engine.run((instance) => instance.ask(instance.blank, query))) as T;
  }

  function resultOf(open: Opener, options?: PrintOptions): Result {
    const style = styleOf(options);
    return unlessExhausted(
      () => engine.run((instance) => resultIn(instance, open, style)),
      (problem) => ({ ok: false, text: "", release: null, diagnostics: [problem] }),
    );
  }

  function askOfPair<T>(query: Query, a: string, b: string, reading: Reading, values: number[]): T {
    checkText("a", a);
    checkText("b", b);
    return engine.run((instance) => {
      const first = instance.open(a, reading);
      const second = instance.open(b, reading);
      const json = instance.ask(first, query, second.analysis, ...values);
      instance.close(second);
      instance.close(first);
      return JSON.parse(json) as T;
    });
  }

  function perform<T, Handles extends Handle[]>(
    job: Job<T, Handles>,
    sources: { [Index in keyof Handles]: string },
    options?: ReadOptions,
  ): T {
    for (const source of sources) checkText("source", source);
    const reading = readingOf(options);
    const work = (instance: Instance) => {
      const handles = sources.map((source) => instance.open(source, reading));
      const result = job.perform(instance, ...(handles as Handles));
      for (const handle of handles) instance.close(handle);
      return result;
    };
    return unlessExhausted(() => engine.run(work), job.failed);
  }

  return {
    run: (source, options) => perform(runJob("run", options), [source], options),
    estimate: (source, options) => perform(runJob("estimate", options), [source], options),
    compareValues: (a, b, options) => perform(comparisonJob(options), [a, b], options),
    analyze(source, options) {
      checkText("source", source);
      const reading = readingOf(options);
      return resultOf((instance) => instance.open(source, reading), options);
    },
    open(source, options) {
      checkText("source", source);
      const reading = readingOf(options, options?.sizes);
      if (reading.sizes) return new SizedAnalysis(engine, source, reading);
      return new Analysis(engine, (instance) => instance.open(source, reading));
    },
    transform: (source, passes, options) => resultOf(transformer(source, passes, options), options),
    pipeline: (source, passes, options) =>
      new Pipeline(
        engine,
        transformer(source, passes, options),
        readingOf(options, options?.sizes).sizes,
      ),
    compare: (a, b, options) =>
      unlessExhausted<Comparison>(
        () => askOfPair("compare", a, b, readingOf(options), [toleranceOf(options)]),
        (problem) => ({
          equal: false,
          verdict: "errors",
          message: problem.message,
          tolerated: [],
          errors: { a: [problem], b: [problem] },
        }),
      ),
    align: (a, b, options) => askOfPair("align", a, b, readingOf(options), styleOf(options)),
    operators: () => describe("operators"),
    passes: () => describe("passes"),
    codes: () => describe("codes"),
    limits: () => describe("limits"),
  };
}

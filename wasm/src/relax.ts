import { Analysis, readDiagnostics, readPrinted, readRelease } from "./analysis.js";
import { Engine, unlessExhausted } from "./engine.js";
import type { Query } from "./exports.js";
import type { Instance } from "./instance.js";
import { checkText, type Reading, readingOf, styleOf, toleranceOf } from "./options.js";
import { SizedAnalysis } from "./sized.js";
import type { Comparison, Diagnostic, Relax, Result } from "./types.js";

function analyzeIn(instance: Instance, source: string, reading: Reading, style: number[]): Result {
  const handle = instance.open(source, reading);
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

export function createRelax(module: WebAssembly.Module): Relax {
  const engine = new Engine(module);

  function describe<T>(query: Query): T {
    return JSON.parse(engine.run((instance) => instance.ask(instance.blank, query))) as T;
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

  return {
    analyze(source, options) {
      checkText("source", source);
      const style = styleOf(options);
      const reading = readingOf(options);
      return unlessExhausted(
        () => engine.run((instance) => analyzeIn(instance, source, reading, style)),
        (problem) => ({ ok: false, text: "", release: null, diagnostics: [problem] }),
      );
    },
    open(source, options) {
      checkText("source", source);
      const reading = readingOf(options, options?.sizes);
      return new (reading.sizes ? SizedAnalysis : Analysis)(engine, source, reading);
    },
    compare: (a, b, options) =>
      unlessExhausted<Comparison>(
        () => askOfPair("compare", a, b, readingOf(options), [toleranceOf(options)]),
        (problem) => ({
          equal: false,
          verdict: "errors",
          message: "There is not enough memory to compare these programs.",
          tolerated: [],
          errors: { a: [problem], b: [problem] },
        }),
      ),
    align: (a, b, options) => askOfPair("align", a, b, readingOf(options), styleOf(options)),
    operators: () => describe("operators"),
    codes: () => describe("codes"),
    limits: () => describe("limits"),
  };
}

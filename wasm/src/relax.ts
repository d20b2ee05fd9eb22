import { Analysis, readDiagnostics, readPrinted } from "./analysis.js";
import { Engine, unlessExhausted } from "./engine.js";
import type { Query } from "./exports.js";
import type { Instance } from "./instance.js";
import { checkText, sizesOf, styleOf, toleranceOf } from "./options.js";
import { SizedAnalysis } from "./sized.js";
import type { Comparison, Diagnostic, Relax, Result } from "./types.js";

function analyzeIn(instance: Instance, source: string, style: number[]): Result {
  const handle = instance.open(source, "");
  const found = readDiagnostics(instance, handle);
  const { text, diagnostics: unspelled } = readPrinted(instance, handle, style);
  const ok = instance.isOk(handle) && unspelled.every(({ severity }) => severity !== "error");
  instance.close(handle);
  return { ok, text, diagnostics: unspelled.length ? merge(found, unspelled) : found };
}

function merge(a: Diagnostic[], b: Diagnostic[]): Diagnostic[] {
  return a.concat(b).sort((x, y) => x.range.start.offset - y.range.start.offset);
}

export function createRelax(module: WebAssembly.Module): Relax {
  const engine = new Engine(module);

  function describe<T>(query: Query): T {
    return JSON.parse(engine.run((instance) => instance.ask(instance.blank, query))) as T;
  }

  function askOfPair<T>(query: Query, a: string, b: string, values: number[]): T {
    checkText("a", a);
    checkText("b", b);
    return engine.run((instance) => {
      const first = instance.open(a, "");
      const second = instance.open(b, "");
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
      return unlessExhausted(
        () => engine.run((instance) => analyzeIn(instance, source, style)),
        (problem) => ({ ok: false, text: "", diagnostics: [problem] }),
      );
    },
    open(source, options) {
      checkText("source", source);
      const sizes = sizesOf(options);
      return new (sizes ? SizedAnalysis : Analysis)(engine, source, sizes);
    },
    compare: (a, b, options) =>
      unlessExhausted<Comparison>(
        () => askOfPair("compare", a, b, [toleranceOf(options)]),
        (problem) => ({
          equal: false,
          verdict: "errors",
          message: "There is not enough memory to compare these programs.",
          tolerated: [],
          errors: { a: [problem], b: [problem] },
        }),
      ),
    align: (a, b, options) => askOfPair("align", a, b, styleOf(options)),
    operators: () => describe("operators"),
    codes: () => describe("codes"),
    limits: () => describe("limits"),
  };
}

import { type Engine, unlessExhausted } from "./engine.js";
import type { Query } from "./exports.js";
import type { Handle, Instance } from "./instance.js";
import { boundsOf, checkCount, checkText, readingOf, sizesOf, styleOf } from "./options.js";
import { type Opener, Resident } from "./resident.js";
import { comparisonJob, type Job, runJob } from "./run/run.js";
import type * as Types from "./types.js";

export function readDiagnostics(instance: Instance, handle: Handle): Types.Diagnostic[] {
  return instance.askList(handle, "diagnostics");
}

export function readRelease(instance: Instance, handle: Handle): Types.Release | null {
  return JSON.parse(instance.ask(handle, "release")) as Types.Release | null;
}

export function readPrinted(instance: Instance, handle: Handle, style: number[]): Types.Printed {
  const text = instance.ask(handle, "print", ...style);
  return { text, diagnostics: instance.askList(handle, "print_diagnostics") };
}

/** What stands in for a text that was too large to read. */
export const openEmpty: Opener = (instance) => instance.open("", readingOf());

export class Analysis implements Types.Analysis {
  readonly ok: boolean;
  readonly diagnostics: Types.Diagnostic[];
  readonly #engine: Engine;
  #resident: Resident;

  constructor(engine: Engine, open: Opener) {
    this.#engine = engine;
    this.#resident = new Resident(engine, open);
    [this.ok, this.diagnostics] = unlessExhausted<[boolean, Types.Diagnostic[]]>(
      () => this.#run((core, handle) => [core.isOk(handle), readDiagnostics(core, handle)]),
      (problem) => {
        this.#resident = new Resident(engine, openEmpty);
        return [false, [problem]];
      },
    );
  }

  print(options?: Types.PrintOptions): Types.Printed {
    const style = styleOf(options);
    return unlessExhausted(
      () => this.#run((instance, handle) => readPrinted(instance, handle, style)),
      (problem) => ({ text: "", diagnostics: [problem] }),
    );
  }

  sourceMap(options?: Types.PrintOptions, within?: Types.Span): Types.Mapping[] {
    return this.ask("source_map", ...styleOf(options), ...boundsOf(within));
  }

  locate(offset: number, options?: Types.PrintOptions): Types.Mapping | null {
    return this.ask("locate", ...styleOf(options), checkCount("offset", offset));
  }

  layout(options?: Types.PrintOptions, within?: Types.Span): Types.LayoutGroup[] {
    return this.ask("layout", ...styleOf(options), ...boundsOf(within));
  }

  release(): Types.Release | null {
    return this.#run(readRelease);
  }

  outline(): Types.Outline {
    return this.ask("outline");
  }

  hints(within?: Types.Span): Types.Hint[] {
    return this.ask("hints", ...boundsOf(within));
  }

  symbols(within?: Types.Span): Types.Span[] {
    return this.ask("symbols", ...boundsOf(within));
  }

  memoryPlans(sizes: Record<string, number> = {}): Types.MemoryPlan[] {
    const json = this.#run((instance, handle) =>
      instance.withText(sizesOf(sizes), (text) => instance.ask(handle, "memory_plans", text)),
    );
    return JSON.parse(json) as Types.MemoryPlan[];
  }

  hover(offset: number): Types.Hover | null {
    return this.#askAt("hover", offset);
  }

  explain(offset: number): Types.Explanation | null {
    return this.#askAt("explain", offset);
  }

  complete(offset: number): Types.Completions | null {
    return this.#askAt("complete", offset);
  }

  signature(offset: number): Types.SignatureHelp | null {
    return this.#askAt("signature", offset);
  }

  references(offset: number): Types.References | null {
    return this.#askAt("references", offset);
  }

  rename(offset: number, name: string): Types.Renaming {
    const at = checkCount("offset", offset);
    // A NUL would end the name early, and the core would take its first part.
    const whole = checkText("name", name).replaceAll("\0", " ");
    return this.#run((instance, handle) => {
      const json = instance.withText(whole, (text) => instance.ask(handle, "rename", at, text));
      return JSON.parse(json) as Types.Renaming;
    });
  }

  graph(offset: number, limit = 120): Types.Graph | null {
    return this.#askAt("graph", offset, checkCount("limit", limit, 1));
  }

  run(options?: Types.RunOptions): Types.RunResult {
    return this.#perform(runJob("run", options));
  }

  estimate(options?: Types.RunOptions): Types.Estimate {
    return this.#perform(runJob("estimate", options));
  }

  compareValues(other: Types.Runnable, options?: Types.ValueCompareOptions): Types.ValueComparison {
    if (!(other instanceof Analysis) || other.#engine !== this.#engine) {
      throw new TypeError("other must be an analysis or a step of the same load.");
    }
    const { perform, failed } = comparisonJob(options);
    return this.#perform({
      perform: (instance, handle) => perform(instance, handle, other.#resident.handleIn(instance)),
      failed,
    });
  }

  close(): void {
    this.#resident.close();
  }

  #perform<T>({ perform, failed }: Job<T>): T {
    return unlessExhausted(() => this.#run(perform), failed);
  }

  #run<T>(work: (instance: Instance, handle: Handle) => T): T {
    return this.#resident.run(work);
  }

  protected ask<T>(query: Query, ...values: number[]): T {
    return JSON.parse(this.#run((instance, handle) => instance.ask(handle, query, ...values))) as T;
  }

  #askAt<T>(query: Query, offset: number, ...values: number[]): T {
    return this.ask(query, checkCount("offset", offset), ...values);
  }
}

import { Analysis, openEmpty, readDiagnostics } from "./analysis.js";
import { type Engine, unlessExhausted } from "./engine.js";
import type { Handle, Instance } from "./instance.js";
import { checkCount, checkText, styleOf } from "./options.js";
import { type Opener, Resident } from "./resident.js";
import { scriptOf } from "./script.js";
import type * as Types from "./types.js";

class Step extends Analysis implements Types.Step {
  diff(options?: Types.PrintOptions): Types.Aligned {
    return this.ask("step_diff", ...styleOf(options));
  }

  remarks(options?: Types.PrintOptions): Types.Remark[] {
    return this.ask("remarks", ...styleOf(options));
  }
}

type Outcome = Pick<Types.Pipeline, "ok" | "diagnostics" | "steps"> & { failed?: number };

function readOutcome(instance: Instance, handle: Handle, sizes: string): Outcome {
  const json = instance.withText(sizes, (text) => instance.ask(handle, "steps", text));
  return {
    ok: instance.isOk(handle),
    diagnostics: readDiagnostics(instance, handle),
    ...(JSON.parse(json) as Pick<Outcome, "steps" | "failed">),
  };
}

export class Pipeline implements Types.Pipeline {
  readonly ok: boolean;
  readonly diagnostics: Types.Diagnostic[];
  readonly failed: number | undefined;
  readonly steps: Types.StepSummary[];
  readonly #engine: Engine;
  readonly #opened = new Set<Step>();
  #last: Resident;

  /** `open` gives the last step. */
  constructor(engine: Engine, open: Opener, sizes: string) {
    const read = () => this.#last.run((instance, handle) => readOutcome(instance, handle, sizes));
    this.#engine = engine;
    this.#last = new Resident(engine, open);
    const outcome = unlessExhausted(read, (problem) => {
      this.#last = new Resident(engine, (core) => core.transform(openEmpty(core), [], false));
      return { ...read(), diagnostics: [problem] };
    });
    this.ok = outcome.ok;
    this.diagnostics = outcome.diagnostics;
    this.failed = outcome.failed;
    this.steps = outcome.steps;
  }

  step(index = this.steps.length - 1, member?: string): Types.Step {
    if (checkCount("index", index) >= this.steps.length) {
      throw new RangeError(`index must be less than ${this.steps.length}, not ${index}.`);
    }
    if (member !== undefined) checkText("member", member);
    const step = new Step(this.#engine, (instance) =>
      instance.step(this.#last.handleIn(instance), index, member),
    );
    this.#opened.add(step);
    return step;
  }

  script(options?: Types.PrintOptions): string {
    const input = this.step(0);
    const passes = this.steps.flatMap(({ pass }) => pass ?? []);
    const script = scriptOf(input, passes, options);
    input.close();
    return script;
  }

  close(): void {
    for (const step of this.#opened) step.close();
    this.#opened.clear();
    this.#last.close();
  }
}

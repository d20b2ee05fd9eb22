/** Runs beside the checker: a quick one at every change, and a long one at a click. */
import type { Text } from "@codemirror/state";
import { batch, signal } from "@preact/signals";
import { Engine } from "../engine/engine";
import type { Attempt, Plan } from "../engine/requests/running";
import { generation } from "../state/workspace";
import { fileInputs } from "./inputs";
import { type Limits, LONG, QUICK } from "./limits";

export interface Task<Result> {
  doc: Text;
  /** All else that the result depends on. */
  parts: unknown[];
  /** `wanted` is where a value is bound that must be kept. */
  perform(engine: Engine, limits: Limits, wanted?: number): Promise<Attempt<Result> | undefined>;
}

export const isSameTask = <Result>(a?: Task<Result>, b?: Task<Result>) =>
  a !== undefined && a.doc === b?.doc && a.parts.every((part, index) => part === b.parts[index]);

const filesHeld = new WeakMap<Engine, unknown>();

function withFiles(engine: Engine): Engine {
  const files = fileInputs.peek();
  if (filesHeld.get(engine) === files) return engine;
  filesHeld.set(engine, files);
  const values = Array.from(files, ([name, { value }]) => [name, value] as const);
  void engine.run("holdInputs", Object.fromEntries(values));
  return engine;
}

let quick = new Engine();

export function quickEngine(): Engine {
  if (quick.failure.peek()) quick = new Engine();
  return withFiles(quick);
}

export class Runs<Result> {
  /** Of the last task that was tried. */
  readonly planned = signal<{ task: Task<Result>; plan: Plan } | null>(null);
  /** It stays when the task changes, until there is a newer one. */
  readonly done = signal<{ task: Task<Result>; result: Result } | null>(null);
  /** A long run has a worker to itself, which gives its memory back when it ends. */
  readonly long = signal<{ engine: Engine; plan: Plan } | null>(null);
  /** Why a worker stopped. */
  readonly failure = signal<string | null>(null);
  #latest: Task<Result> | undefined;
  #generation = 0;

  constructor() {
    generation.subscribe(() => this.#forgetOtherDocuments());
  }

  /** Runs the task if it is small, and else finds its cost. */
  async try(task: Task<Result>): Promise<void> {
    // The effect that calls this may come before the subscription.
    this.#forgetOtherDocuments();
    if (isSameTask(this.#latest, task)) return;
    this.#latest = task;
    const engine = quickEngine();
    const found = await task.perform(engine, QUICK);
    if (this.#latest !== task) return;
    batch(() => {
      this.failure.value = engine.failure.peek();
      if (!found) return;
      this.planned.value = { task, plan: found.plan };
      if (!found.result) return;
      this.cancel();
      this.done.value = { task, result: found.result };
    });
  }

  /** Runs the planned task, whatever it costs. Edits do not stop it. */
  async start(wanted?: number): Promise<void> {
    const planned = this.planned.peek();
    if (!planned) return;
    const { task, plan } = planned;
    this.cancel();
    const engine = withFiles(new Engine());
    this.failure.value = null;
    this.long.value = { engine, plan };
    const found = await task.perform(engine, LONG, wanted);
    if (this.long.peek()?.engine !== engine) return;
    batch(() => {
      this.failure.value = engine.failure.peek();
      if (found?.result) this.done.value = { task, result: found.result };
      this.cancel();
    });
  }

  cancel(): void {
    this.long.peek()?.engine.close();
    this.long.value = null;
  }

  #forgetOtherDocuments(): void {
    if (this.#generation === generation.peek()) return;
    this.#generation = generation.peek();
    this.cancel();
    this.#latest = undefined;
    this.planned.value = this.done.value = this.failure.value = null;
  }
}

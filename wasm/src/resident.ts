import type { Engine } from "./engine.js";
import type { Handle, Instance } from "./instance.js";

export type Opener = (instance: Instance) => Handle;

/** A handle that is opened on demand, and again if another call costs the engine its instance. */
export class Resident {
  readonly #engine: Engine;
  /** Undefined once closed. */
  #open: Opener | undefined;
  #held: { instance: Instance; handle: Handle } | undefined;

  constructor(engine: Engine, open: Opener) {
    this.#engine = engine;
    this.#open = open;
  }

  handleIn(instance: Instance): Handle {
    if (this.#held?.instance !== instance) {
      this.#held = { instance, handle: this.#opener()(instance) };
    }
    return this.#held.handle;
  }

  run<T>(work: (instance: Instance, handle: Handle) => T): T {
    this.#opener();
    return this.#engine.run((instance) => work(instance, this.handleIn(instance)));
  }

  close(): void {
    const held = this.#held;
    this.#open = this.#held = undefined;
    if (held && this.#engine.isCurrent(held.instance)) {
      this.#engine.run((instance) => instance.close(held.handle));
    }
  }

  #opener(): Opener {
    if (!this.#open) throw new Error("This analysis is closed.");
    return this.#open;
  }
}

import { Instance } from "./instance.js";
import type { Diagnostic } from "./types.js";

/** Thrown by a query that ran out of memory or stack. The next call works. */
export class OutOfMemoryError extends Error {
  override name = "OutOfMemoryError";

  constructor(cause: Error) {
    super("There is not enough memory for this program.", { cause });
  }

  toDiagnostic(): Diagnostic {
    const start = { line: 1, column: 1, offset: 0 };
    return {
      severity: "error",
      code: "out-of-memory",
      message: this.message,
      range: { start, end: { ...start } },
      help: `Try one function at a time. The engine stopped with "${String(this.cause)}".`,
    };
  }
}

/** Runs `work`; if memory runs out, answers with what `otherwise` makes of the diagnostic. */
export function unlessExhausted<T>(work: () => T, otherwise: (problem: Diagnostic) => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof OutOfMemoryError) return otherwise(error.toDiagnostic());
    throw error;
  }
}

/** A trap, a full call stack (InternalError in Firefox), or a result too long for a string. */
function isExhaustion({ name, code }: Error & { code?: string }): boolean {
  return (
    ["RuntimeError", "RangeError", "InternalError"].includes(name) || code === "ERR_STRING_TOO_LONG"
  );
}

/** WebAssembly memory never shrinks, so an idle instance that holds more than this is replaced. */
const IDLE_MEMORY_BYTES = 256 << 20;

/** Keeps a sound instance at hand. A call that fails leaves memory in an unknown state. */
export class Engine {
  readonly #module: WebAssembly.Module;
  #instance: Instance | undefined;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
    this.#instance = new Instance(module);
  }

  isCurrent(instance: Instance): boolean {
    return instance === this.#instance;
  }

  run<T>(work: (instance: Instance) => T): T {
    try {
      const instance = (this.#instance ??= new Instance(this.#module));
      const result = work(instance);
      if (!instance.handles && instance.memoryBytes > IDLE_MEMORY_BYTES) this.#instance = undefined;
      return result;
    } catch (error) {
      this.#instance = undefined;
      throw isExhaustion(error as Error) ? new OutOfMemoryError(error as Error) : error;
    }
  }
}

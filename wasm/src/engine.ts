import { Instance } from "./instance.js";
import type { Diagnostic } from "./types.js";

/** Thrown by a query during which the core stopped. The next call works. */
export abstract class EngineError extends Error {
  protected abstract readonly code: string;
  protected abstract readonly advice: string;

  toDiagnostic(): Diagnostic {
    const start = { line: 1, column: 1, offset: 0 };
    return {
      severity: "error",
      code: this.code,
      message: this.message,
      range: { start, end: { ...start } },
      help: `${this.advice} The engine stopped with "${String(this.cause)}".`,
    };
  }
}

export class OutOfMemoryError extends EngineError {
  override name = "OutOfMemoryError";
  protected readonly code = "out-of-memory";
  protected readonly advice = "Try one function at a time.";

  constructor(cause: Error) {
    super("There is not enough memory for this program.", { cause });
  }
}

/** A trap or a full call stack, which the core's own limits should have prevented. */
export class InternalError extends EngineError {
  override name = "InternalError";
  protected readonly code = "internal-error";
  protected readonly advice = "This is a fault of Relax Playground, not of the program.";

  constructor(cause: Error) {
    super(`The engine failed on this program: ${cause.message}.`, { cause });
  }
}

/** Runs `work`; if the core stops, answers with what `otherwise` makes of the diagnostic. */
export function unlessExhausted<T>(work: () => T, otherwise: (problem: Diagnostic) => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof EngineError) return otherwise(error.toDiagnostic());
    throw error;
  }
}

/** Engines tell a full stack from an allocation that failed only in words. */
const FULL_STACK = /call stack|too much recursion/i;

function explain(error: Error & { code?: string }): Error {
  if (error.name === "RuntimeError" || FULL_STACK.test(error.message))
    return new InternalError(error);
  const isRefusal = ["MemoryRefused", "RangeError", "InternalError"].includes(error.name);
  return isRefusal || error.code === "ERR_STRING_TOO_LONG" ? new OutOfMemoryError(error) : error;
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
      throw explain(error as Error);
    }
  }
}

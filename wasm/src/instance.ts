import type { Exports, Query } from "./exports.js";
import type { Reading } from "./options.js";
import { bytesOf } from "./run/elements.js";

/** An analysis in an instance's memory, with the texts that must outlive it. */
export interface Handle {
  analysis: number;
  texts: number[];
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const LONGEST_CHARACTER = 4;
/** What is lent starts on a line of the cache, since a vector that straddles two costs double. */
const CACHE_LINE = 64;

/** Copies things into the core's memory for the length of one call, and gives their addresses. */
export interface Loan {
  /** 0 for `undefined`. */
  text(text: string | undefined): number;
  bytes(view: ArrayBufferView): number;
  uint32s(values: readonly number[]): number;
  int64s(values: readonly (number | bigint)[]): number;
}

/** Thrown through the core when it cannot get memory. */
class MemoryRefused extends Error {
  override name = "MemoryRefused";
}

type Host = Record<string, (...values: number[]) => unknown>;

/** The core does no I/O, so any import that `host` lacks is a fault. */
function importsOf(module: WebAssembly.Module, host: Host): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module: library, name } of WebAssembly.Module.imports(module)) {
    (imports[library] ??= {})[name] =
      host[name] ??
      (() => {
        throw new Error(`The core called ${name}, which this build lacks.`);
      });
  }
  return imports;
}

/** One copy of the core with its memory. It moves text in and out; any method may trap. */
export class Instance {
  readonly #core: Exports;
  readonly #sourceLimit: number;
  #wholeBytes = new Uint8Array();
  #wholeView = new DataView(this.#wholeBytes.buffer);
  /** A reading of the empty text, to hold results that are about no program. */
  readonly blank: Handle;
  /** Handles that are open, besides the blank one. */
  handles = 0;
  #onProgress: ((seconds: number) => unknown) | undefined;

  constructor(module: WebAssembly.Module) {
    const imports = importsOf(module, {
      emscripten_notify_memory_growth: () => undefined,
      report_progress: (work) => this.#onProgress?.(work / 1e9) !== false,
      lack_memory() {
        throw new MemoryRefused("the memory cannot grow");
      },
    });
    this.#core = new WebAssembly.Instance(module, imports).exports as Exports;
    this.#core._initialize();
    this.blank = { analysis: this.#core.open(this.#write("", 0).address, 0, 0, 0), texts: [] };
    const limits = JSON.parse(this.ask(this.blank, "limits")) as { sourceBytes: number };
    this.#sourceLimit = limits.sourceBytes;
  }

  get memoryBytes(): number {
    return this.#memory().length;
  }

  open(source: string, { sizes, release }: Reading): Handle {
    const { address, length } = this.#write(source, this.#sourceLimit);
    const sizesAddress = sizes ? this.#write(sizes, this.#sourceLimit).address : 0;
    const analysis = this.#core.open(address, length, sizesAddress, release);
    this.handles++;
    return { analysis, texts: [address, sizesAddress] };
  }

  /** Gives the last step in place of `handle`, which must not be used again. */
  transform({ analysis, texts }: Handle, passes: string[], verifies: boolean): Handle {
    const last = this.withText(passes.join("\0"), (address) =>
      this.#core.transform(analysis, address, passes.length, Number(verifies)),
    );
    this.#core.close(analysis);
    return { analysis: last, texts };
  }

  /** It must be closed before `last`, which holds the source. */
  step(last: Handle, index: number, member?: string): Handle {
    const open = (name: number) => this.#core.step(last.analysis, index, name);
    const analysis = member === undefined ? open(0) : this.withText(member, open);
    this.handles++;
    return { analysis, texts: [] };
  }

  close({ analysis, texts }: Handle): void {
    this.#core.close(analysis);
    for (const address of texts) this.#core.discard(address);
    this.handles--;
  }

  isOk({ analysis }: Handle): boolean {
    return this.#core.is_ok(analysis) !== 0;
  }

  ask({ analysis }: Handle, query: Query, ...values: number[]): string {
    return decoder.decode(this.#held(this.#core[query](analysis, ...values)));
  }

  /** For a query that gives a JSON array. Most are empty, and need no decoding. */
  askList<T>({ analysis }: Handle, query: Query): T[] {
    const json = this.#held(this.#core[query](analysis));
    return json.length === "[]".length ? [] : (JSON.parse(decoder.decode(json)) as T[]);
  }

  copyTensor({ analysis }: Handle, index: number): ArrayBuffer {
    // `slice` would fill the copy with zeros first.
    return new Uint8Array(this.#held(this.#core.run_tensor(analysis, index))).buffer;
  }

  /** `use` runs the program and reads its tensors, which are then freed with what was lent. */
  withRun<T>(
    { analysis }: Handle,
    onProgress: ((seconds: number) => unknown) | undefined,
    use: (loan: Loan) => T,
  ): T {
    const lent: number[] = [];
    const outer = this.#onProgress;
    this.#onProgress = onProgress;
    const result = use(this.#loan(lent));
    this.#onProgress = outer;
    this.#core.end_run(analysis);
    for (const address of lent) this.#core.discard(address);
    return result;
  }

  /** It adds to `lent` the addresses to free. */
  #loan(lent: number[]): Loan {
    const allocate = (length: number) => {
      const address = this.#core.resize(0, length + CACHE_LINE) >>> 0;
      lent.push(address);
      return address + (-address & (CACHE_LINE - 1));
    };
    return {
      text: (text) => {
        if (text === undefined) return 0;
        const { address } = this.#write(text, this.#sourceLimit);
        lent.push(address);
        return address;
      },
      bytes: (view) => {
        const address = allocate(view.byteLength);
        this.#memory().set(bytesOf(view), address);
        return address;
      },
      uint32s: (values) => {
        const address = allocate(4 * values.length);
        const view = this.#view();
        values.forEach((value, i) => view.setUint32(address + 4 * i, value, true));
        return address;
      },
      int64s: (values) => {
        const address = allocate(8 * values.length);
        const view = this.#view();
        values.forEach((value, i) => view.setBigInt64(address + 8 * i, BigInt(value), true));
        return address;
      },
    };
  }

  /** Lends `use` the address of a copy of `text`. */
  withText<T>(text: string, use: (address: number) => T): T {
    const { address } = this.#write(text, this.#sourceLimit);
    const result = use(address);
    this.#core.discard(address);
    return result;
  }

  /**
   * Copies `text` in as UTF-8 with a final NUL, stopping just past `limit`: that is enough for the
   * core to refuse it. A lone surrogate becomes U+FFFD, which is also one UTF-16 unit.
   */
  #write(text: string, limit: number): { address: number; length: number } {
    const most = limit + LONGEST_CHARACTER;
    // Programs are nearly always ASCII, so the first try allows one byte for each unit.
    let capacity = Math.min(text.length, most);
    let address = this.#core.resize(0, capacity + 1) >>> 0;
    const { read, written } = encoder.encodeInto(text, this.#bytes(address, capacity));
    let length = written;
    if (read < text.length && capacity < most) {
      capacity = Math.min(length + 3 * (text.length - read), most);
      address = this.#core.resize(address, capacity + 1) >>> 0;
      const rest = this.#bytes(address + length, capacity - length);
      length += encoder.encodeInto(text.slice(read), rest).written;
    }
    this.#memory()[address + length] = 0;
    return { address, length };
  }

  /** The bytes whose pointer and length stand at `address`. */
  #held(address: number): Uint8Array {
    const [view, at] = [this.#view(), address >>> 0];
    return this.#bytes(view.getUint32(at, true), view.getUint32(at + 4, true));
  }

  #bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#view().buffer, address, length);
  }

  /** All of the memory. Growing it leaves older views empty, which is when these are made anew. */
  #memory(): Uint8Array {
    if (this.#wholeBytes.length === 0) {
      this.#wholeBytes = new Uint8Array(this.#core.memory.buffer);
      this.#wholeView = new DataView(this.#core.memory.buffer);
    }
    return this.#wholeBytes;
  }

  #view(): DataView {
    this.#memory();
    return this.#wholeView;
  }
}

import type { Exports, Query } from "./exports.js";

/** An analysis in an instance's memory, with the texts that must outlive it. */
export interface Handle {
  analysis: number;
  texts: number[];
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const LONGEST_CHARACTER = 4;

/** The core does no I/O, so it may call no import but Emscripten's notice that memory grew. */
import type { Reading } from "./options.js";
function importsOf(module: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module: library, name } of WebAssembly.Module.imports(module)) {
    (imports[library] ??= {})[name] = () => {
      if (name === "emscripten_notify_memory_growth") return;
      throw new Error(`The core called ${name}, which this build lacks.`);
    };
  }
  return imports;
}

/** One copy of the core with its memory. It moves text in and out; any method may trap. */
export class Instance {
  readonly #core: Exports;
  readonly #sourceLimit: number;
  /** A reading of the empty text, to hold results that are about no program. */
  readonly blank: Handle;
  /** Handles that are open, besides the blank one. */
  handles = 0;

  constructor(module: WebAssembly.Module) {
    this.#core = new WebAssembly.Instance(module, importsOf(module)).exports as Exports;
    this.#core._initialize();
    this.blank = { analysis: this.#core.open(this.#write("", 0).address, 0, 0, 0), texts: [] };
    const limits = JSON.parse(this.ask(this.blank, "limits")) as { sourceBytes: number };
    this.#sourceLimit = limits.sourceBytes;
  }

  get memoryBytes(): number {
    return this.#core.memory.buffer.byteLength;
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
    const held = this.#core[query](analysis, ...values) >>> 0;
    const { buffer } = this.#core.memory;
    const text = new DataView(buffer, held);
    return decoder.decode(new Uint8Array(buffer, text.getUint32(0, true), text.getUint32(4, true)));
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
    this.#bytes(address + length, 1)[0] = 0;
    return { address, length };
  }

  #bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#core.memory.buffer, address, length);
  }
}

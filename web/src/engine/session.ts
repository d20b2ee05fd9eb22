/** What the worker holds: the editor's text, how to read it, and what was made of it so far. */
import type { Analysis, Edit, Outline, ReadOptions, Relax } from "relax-playground";

export type Sizes = Record<string, number>;

/** How the text is to be read. */
export interface ReadSettings extends ReadOptions {
  sizes: Sizes;
}

/** What has changed since the last request. */
export interface Update extends ReadSettings {
  /** In text order, each counting offsets in the text that the worker holds. */
  edits: Edit[];
}

export interface Reading {
  analysis: Analysis;
  outline: Outline;
}

/** The edits are in text order, and each counts offsets in `text`. */
function applyEdits(text: string, edits: Edit[]): string {
  let done = 0;
  let result = "";
  for (const { from, to, insert } of edits) {
    result += text.slice(done, from) + insert;
    done = to;
  }
  return result + text.slice(done);
}

export class Session {
  text = "";
  release: ReadOptions["release"];
  /** An analysis that outlives its text, as the last good output does. Its holder closes it. */
  pinned: Analysis | undefined;
  #sizes: Sizes = {};
  #reading: Reading | undefined;
  readonly #forgetters: (() => void)[] = [];
  readonly #withSizes = this.keep((sizes: Sizes) =>
    this.relax.open(this.text, { release: this.release, sizes }),
  );

  constructor(readonly relax: Relax) {}

  update({ edits, sizes, release }: Update): void {
    const isStale = edits.length > 0 || release !== this.release;
    [this.#sizes, this.release] = [sizes, release];
    if (!isStale) return;
    this.text = applyEdits(this.text, edits);
    for (const forget of this.#forgetters) forget();
    if (this.#reading?.analysis !== this.pinned) this.#reading?.analysis.close();
    this.#reading = undefined;
  }

  /** Gives `open` with a memory: its result stays open until the text or the arguments change. */
  keep<Args extends unknown[], T extends { close(): void }>(open: (...args: Args) => T) {
    let kept: { key: string; value: T } | undefined;
    function forget() {
      kept?.value.close();
      kept = undefined;
    }
    this.#forgetters.push(forget);
    return (...args: Args): T => {
      const key = JSON.stringify(args);
      if (kept?.key !== key) forget();
      return (kept ??= { key, value: open(...args) }).value;
    };
  }

  read(): Reading {
    if (this.#reading) return this.#reading;
    const analysis = this.relax.open(this.text, { release: this.release });
    return (this.#reading = { analysis, outline: analysis.outline() });
  }

  /** The sizes that name a symbol of the text. */
  sizes(): Sizes {
    const { symbols } = this.read().outline;
    return Object.fromEntries(Object.entries(this.#sizes).filter(([n]) => symbols.includes(n)));
  }

  readonly plain = (): Analysis => this.read().analysis;

  /** The analysis with the sizes written in, if any of them applies. */
  readonly sized = (): Analysis => {
    const sizes = this.sizes();
    return Object.keys(sizes).length > 0 ? this.#withSizes(sizes) : this.plain();
  };
}

import { Analysis } from "./analysis.js";
import type { Engine } from "./engine.js";
import type { Reading } from "./options.js";
import type { Diagnostic, Explanation, Fix, Hover } from "./types.js";

const placeOf = ({ code, range }: Diagnostic) => `${code}:${range.start.offset}`;

function replaceFix(holder: { fix?: Fix }, fix: Fix | undefined): void {
  if (fix) holder.fix = fix;
  else delete holder.fix;
}

/** Sizes are a view, so each fix is that of the program without them, which is read on demand. */
export class SizedAnalysis extends Analysis {
  readonly #readPlain: () => Analysis;
  #plain: Analysis | undefined;

  constructor(engine: Engine, source: string, reading: Reading) {
    super(engine, (instance) => instance.open(source, reading));
    this.#readPlain = () =>
      (this.#plain ??= new Analysis(engine, (instance) =>
        instance.open(source, { ...reading, sizes: "" }),
      ));
    const fixable = this.diagnostics.filter(({ fix }) => fix);
    if (fixable.length === 0) return;
    const fixes = new Map(this.#readPlain().diagnostics.map((own) => [placeOf(own), own.fix]));
    for (const found of fixable) replaceFix(found, fixes.get(placeOf(found)));
  }

  override hover(offset: number): Hover | null {
    const hover = super.hover(offset);
    this.#mend(hover?.explanation, (plain) => plain.hover(offset)?.explanation);
    return hover;
  }

  override explain(offset: number): Explanation | null {
    const explanation = super.explain(offset);
    this.#mend(explanation, (plain) => plain.explain(offset));
    return explanation;
  }

  override close(): void {
    super.close();
    this.#plain?.close();
  }

  #mend(
    sized: Explanation | null | undefined,
    ask: (plain: Analysis) => Explanation | null | undefined,
  ): void {
    if (!sized?.lost?.fix) return;
    const lost = ask(this.#readPlain())?.lost;
    replaceFix(sized.lost, lost?.from === sized.lost.from ? lost.fix : undefined);
  }
}

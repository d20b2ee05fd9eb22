/** Asks every kind of question about the text on standard input, and prints `analyze`'s verdict. */
import { readFileSync } from "node:fs";
import { load } from "relax-playground";

const source = readFileSync(0, "utf8");
const relax = await load();
const { ok, diagnostics } = relax.analyze(source);
const analysis = relax.open(source);
const screen = { from: 0, to: 5000 };
const printed = ["compact", "tree"].flatMap((view) => analysis.print({ view }).diagnostics);
for (const query of ["sourceMap", "layout"]) analysis[query]({}, screen);
for (const query of ["hints", "symbols"])
  analysis[query]({ from: Math.max(0, source.length - 5000), to: Infinity });
for (const query of [
  "hover",
  "explain",
  "complete",
  "signature",
  "references",
  "graph",
  "locate",
]) {
  analysis[query](Math.max(0, source.length - 2));
}
analysis.outline();
const compared = relax.compare(source, source).errors.a;
const errors = diagnostics.filter(({ severity }) => severity === "error").slice(0, 5);
const trapped = [diagnostics, printed, compared]
  .flat()
  .some(({ code }) => code === "out-of-memory" || code === "internal-error");
console.log(JSON.stringify({ ok, errors, trapped }));

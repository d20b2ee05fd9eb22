/** A pass never breaks a program. `node tests/passes/property.js FROM TO` tries more seeds. */
import { pathToFileURL } from "node:url";
import { load } from "relax-playground";
import { randomModel, randomPasses } from "./generate.js";

const errorsOf = ({ diagnostics }) =>
  diagnostics
    .filter(({ severity }) => severity === "error")
    .map(({ message }) => message)
    .join("; ");
const numbersOf = (value) =>
  Array.isArray(value) ? value.flatMap(numbersOf) : [...value.shape, ...value.data];
const areClose = (a, b) =>
  a.length === b.length && a.every((x, i) => Math.abs(x - b[i]) <= 1e-4 * (1 + Math.abs(x)));

function faultOfStep(relax, step, inputs, expected) {
  const { text } = step.print();
  const again = relax.analyze(text);
  if (!again.ok) return `it does not read back: ${errorsOf(again)}`;
  if (again.text !== text) return "it reads back as another text";
  const placed = step
    .remarks()
    .every(({ before, after, range }) => (before ?? after) && range.start.line > 1);
  if (!placed) return "a remark has no place";
  const ran = relax.run(text, { inputs });
  if (!ran.ok) return `it does not run: ${errorsOf(ran)}`;
  return areClose(expected, numbersOf(ran.value)) ? undefined : "it gives other values";
}

/** What is wrong with the first step that is, or undefined. */
export function faultOf(relax, seed) {
  const { source, inputs } = randomModel(seed);
  const passes = randomPasses(seed, relax.passes());
  const original = relax.run(source, { inputs });
  if (!original.ok) return `the model is at fault: ${errorsOf(original)}`;
  const pipeline = relax.pipeline(source, passes, { verify: true });
  try {
    for (const [index, { changed }] of pipeline.steps.entries()) {
      const fault =
        changed && faultOfStep(relax, pipeline.step(index), inputs, numbersOf(original.value));
      if (fault) return `after ${passes.slice(0, index).join(", ")}: ${fault}`;
    }
    const tried = passes.slice(0, pipeline.steps.length);
    return pipeline.ok ? undefined : `after ${tried.join(", ")}: ${errorsOf(pipeline)}`;
  } finally {
    pipeline.close();
  }
}

if (process.argv[1] && import.meta.url === pathToFileURL(process.argv[1]).href) {
  const relax = await load();
  for (let seed = Number(process.argv[2]); seed < Number(process.argv[3]); seed++) {
    const fault = faultOf(relax, seed);
    if (fault) console.log(`${seed}: ${fault}`);
    if (fault) process.exitCode = 1;
  }
}

/** `run` from string to result, beside TVM building and running, and beside its code alone. */
import { load } from "relax-playground";
import { edited, loadWatched, printTable, race } from "./measure.js";
import { timeTvm, tvmName } from "./tvm.js";

/** Bytes of tensors that the `memory` program needs at once: its input and two results. */
const [SIDE, LIVE_BYTES] = [1024, 3 * 4 * 1024 * 1024];
const RUNS = 10_000;

const chain = (side) => `@R.function
def main(x: R.Tensor((${side}, ${side}), "float32")):
    y = R.negative(x)
${"    y = R.add(y, x)\n".repeat(20)}    return y
`;

/** The inputs are made beforehand, as TVM's are. */
function inputsFor(relax, source) {
  const { inputs, bindings } = relax.run(source, { watch: "all" });
  return inputs.map(({ name }) => bindings.find((binding) => binding.name === name).value);
}

export async function running(files) {
  const relax = await load();
  const rows = files.flatMap((file) => {
    const first = relax.run(file.source);
    if (!first.ok) return console.error(`${file.name}: ${first.diagnostics.at(-1).message}`) ?? [];
    const inputs = inputsFor(relax, file.source);
    const works = [(text) => relax.run(text, { inputs }), (text) => relax.run(text)];
    const [ours, madeUp] = race(works, () => edited(file.source));
    const { whole, compiled } = timeTvm("run", file);
    return {
      File: file.name,
      "Ours, ms": ours,
      "With made-up inputs, ms": madeUp,
      "TVM builds and runs, ms": whole,
      "That / ours": whole && whole / ours,
      "TVM's code, ms": compiled,
      "Its code / ours": compiled && compiled / ours,
    };
  });
  if (!rows.length) return;
  printTable(`run, beside ${tvmName()}`, rows);
  const logs = rows.map((row) => Math.log(row["Its code / ours"])).filter(Number.isFinite);
  const mean = Math.exp(logs.reduce((sum, log) => sum + log, 0) / logs.length);
  if (logs.length) console.log(`\nGeometric mean of the last column: ${mean.toFixed(2)}`);
}

export async function runMemory() {
  const large = await loadWatched();
  large.relax.run(chain(SIDE));
  const rows = [{ Measure: "Peak over live tensors", Value: large.bytesUsed() / LIVE_BYTES }];
  const { relax, bytesUsed } = await loadWatched();
  for (let count = 1; count <= RUNS; count++) {
    relax.run(edited(chain(8)));
    if (count === 100 || count === RUNS)
      rows.push({ Measure: `kB after ${count} small runs`, Value: bytesUsed() / 1000 });
  }
  printTable("Memory of runs", rows);
}

/** `run` from string to result, beside TVM building and running, and beside its code alone. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { load } from "relax-playground";
import { writeNpz } from "relax-playground/arrays";
import { tour } from "../support/tour.js";
import { edited, loadWatched, printTable, race } from "./measure.js";
import { KERNELS, MODELS } from "./runnable.js";
import { timeTvm, tvmName } from "./tvm.js";

/** Bytes of tensors that the `memory` program needs at once: its input and two results. */
const [SIDE, LIVE_BYTES] = [1024, 3 * 4 * 1024 * 1024];
const RUNS = 10_000;
const LESSONS = ["first-tensor", "running", "writing-a-kernel", "reductions", "fusion"];

const chain = (side) => `@R.function
def main(x: R.Tensor((${side}, ${side}), "float32")):
    y = R.negative(x)
${"    y = R.add(y, x)\n".repeat(20)}    return y
`;

/** The inputs are made beforehand, and TVM gets the same. */
function inputsFor(relax, source) {
  const { inputs, bindings } = relax.run(source, { watch: "all" });
  return inputs.map(({ name }) => bindings.find((binding) => binding.name === name).value);
}

function timeTvmOn(file, inputs) {
  const folder = mkdtempSync(join(tmpdir(), "relax-"));
  const path = join(folder, "inputs.npz");
  writeFileSync(path, writeNpz({ ...inputs }));
  const times = timeTvm("run", file, path);
  rmSync(folder, { recursive: true });
  return times;
}

function timeRun(relax, file) {
  const first = relax.run(file.source);
  if (!first.ok) return console.error(`${file.name}: ${first.diagnostics.at(-1).message}`) ?? [];
  const inputs = inputsFor(relax, file.source);
  const works = [(text) => relax.run(text, { inputs }), (text) => relax.run(text)];
  const [ours, madeUp] = race(works, () => edited(file.source));
  const { whole, compiled } = timeTvmOn(file, inputs);
  return {
    File: file.name,
    "Ours, ms": ours,
    "With made-up inputs, ms": madeUp,
    "TVM builds and runs, ms": whole,
    "That / ours": whole && whole / ours,
    "TVM's code, ms": compiled,
    "Its code / ours": compiled && compiled / ours,
  };
}

function printMean(what, rows, column) {
  const logs = rows.map((row) => Math.log(row[column])).filter(Number.isFinite);
  const mean = Math.exp(logs.reduce((sum, log) => sum + log, 0) / logs.length);
  if (logs.length) console.log(`\nGeometric mean of "${column}" over ${what}: ${mean.toFixed(2)}`);
}

function timeAll(relax, what, files, column = "Its code / ours") {
  const rows = files.flatMap((file) => timeRun(relax, file));
  if (rows.length) printTable(`run, on ${what}, beside ${tvmName()}`, rows);
  printMean(what, rows, column);
  return rows;
}

const filesOf = (sources) => Object.entries(sources).map(([name, source]) => ({ name, source }));

/** Without files that the caller named, it times the project's own programs. */
export async function running(files) {
  const relax = await load();
  if (files[0].path) return timeAll(relax, "the files", files);
  const kernels = timeAll(relax, "kernels", filesOf(KERNELS));
  const models = timeAll(relax, "models", filesOf(MODELS));
  printMean("kernels and models", [...kernels, ...models], "Its code / ours");
  const lessons = tour.filter(({ name }) => LESSONS.includes(name));
  const solutions = lessons.map(({ name, solution }) => ({ name, source: solution.source }));
  timeAll(relax, "lessons", solutions, "That / ours");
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

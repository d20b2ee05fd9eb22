/** Time and memory of the passes and of the kernel checker, at ten times the input. */
import { load } from "relax-playground";
import { lines, relaxFunction } from "../support/programs.js";
import { edited, loadWatched, printTable, race } from "./measure.js";

const COUNTS = [300, 3000];
const DEPTHS = [9, 90];

const indent = (text, depth = 1) => text.replace(/^/gm, "    ".repeat(depth));
const inDataflow = (body, result) =>
  relaxFunction(
    `with R.dataflow():\n${indent(`v0 = x\n${body}\nR.output(${result})`)}\nreturn ${result}`,
  );
const chainOf = (link) => (n) =>
  inDataflow(
    lines(n, (i) => `v${i + 1} = ${link(`v${i}`, i)}`),
    `v${n}`,
  );

const MODELS = {
  bindings: chainOf((v) => `R.nn.softmax(${v})`),
  kernels: chainOf((v, i) => `R.nn.softmax(R.add(${v}, R.const(${i}.5)))`),
  "one fused chain": chainOf((v) => `R.exp(${v})`),
  "wide diamonds": (n) =>
    inDataflow(
      `s0 = R.exp(v0)\n${lines(n, (i) => `a${i} = R.abs(s0)`)}\n${lines(n, (i) => `s${i + 1} = R.add(s${i}, a${i})`)}`,
      `s${n}`,
    ),
};

/** Loops of one line each, as indentation alone would grow the text a hundredfold. */
function nest(depth) {
  const names = Array.from({ length: depth }, (_, i) => `i${i}`);
  return `@T.prim_func(s_tir=True)
def main(a: T.Buffer((${depth + 1},), "float32")):
    for ${names.join(", ")} in T.grid(${names.map(() => 2).join(", ")}):
        a[${names.join(" + ")}] = T.float32(0)
`;
}

async function compare(name, sources, work) {
  const relax = await load();
  const timed = (text) => work(relax, text);
  const [short, long] = race([timed, timed], (i) => edited(sources[i]), 150);
  const bytes = [];
  for (const source of sources) {
    const watched = await loadWatched();
    if (!work(watched.relax, source).ok) throw new Error(`${name} has errors.`);
    bytes.push(watched.bytesUsed());
  }
  return { "Large, ms": long, "Time ratio": long / short, "Memory ratio": bytes[1] / bytes[0] };
}

export async function passGrowth() {
  const { passes, pipelines } = (await load()).passes();
  const lowering = pipelines.flatMap((pipeline) => pipeline.passes);
  const tidying = passes.filter(
    ({ name, parameters }) => !lowering.includes(name) && parameters.every((p) => "default" in p),
  );
  const lists = { cpu: ["cpu"], tidying: tidying.map(({ name }) => name) };
  const rows = [];
  for (const [way, grow] of Object.entries(MODELS)) {
    for (const [list, names] of Object.entries(lists)) {
      const work = (relax, text) => relax.transform(text, names);
      rows.push({ Growing: way, Through: list, ...(await compare(way, COUNTS.map(grow), work)) });
    }
  }
  const check = (relax, text) => relax.analyze(text);
  rows.push({
    Growing: "loop depth",
    Through: "the checker",
    ...(await compare("A nest", DEPTHS.map(nest), check)),
  });
  printTable("Growth of passes and kernels, at ten times the input", rows);
}

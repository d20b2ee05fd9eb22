/** Runs random programs through both us and a live TVM 0.25, and reports each kind of difference. */
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { load } from "relax-playground";
import { PARTS } from "./parts.js";
import { reasonFor } from "./reasons.js";
import { FOLDER, askTvm, tvmVersion } from "./tvm.js";

const USAGE = `Usage: TVM_PYTHON=PYTHON ./build.sh compare-tvm [PART...] [--count N] [--seed 1] [--show 20]
PART is one of ${Object.keys(PARTS).join(", ")}; by default all run, each with a count of its own.
PYTHON is a Python that has TVM 0.25: pip install apache-tvm==0.25.0.post1`;

function stop(message) {
  console.error(message);
  process.exit(2);
}

function readOptions() {
  const number = { type: "string" };
  const options = { count: number, seed: number, show: number };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const entries = Object.entries(values);
    if (entries.some(([, value]) => !/^\d+$/.test(value))) stop(USAGE);
    if (positionals.some((name) => !Object.hasOwn(PARTS, name))) stop(USAGE);
    return {
      names: positionals.length ? positionals : Object.keys(PARTS),
      ...Object.fromEntries(entries.map(([name, value]) => [name, Number(value)])),
    };
  } catch (error) {
    return stop(`${error.message}\n${USAGE}`);
  }
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}

const { names, count, seed = 1, show = 20 } = readOptions();
const python = process.env.TVM_PYTHON ?? stop(USAGE);
const version = tvmVersion(python);
if (!version.startsWith("0.25.")) stop(`${python} has TVM ${version}.\n${USAGE}`);
const relax = await load();

async function compare(part) {
  const generate = part.generator(relax);
  const distinct = new Map();
  for (let index = 0; distinct.size < (count ?? part.count); index++) {
    const program = generate(seed, index);
    distinct.set(JSON.stringify(part.question(program)), program);
  }
  const programs = [...distinct.values()];
  const answers = await askTvm(python, version, programs.map(part.question), (done, total) => {
    if (done % 1000 === 0) console.error(`TVM has answered ${done} of ${total}`);
  });
  return programs.map((program, index) => {
    const result = { ...part.question(program), ...part.verdictOf(relax, program, answers[index]) };
    return { ...result, reason: reasonFor(part, result) };
  });
}

function report(name, results) {
  const unexplained = results.filter(({ reason }) => !reason);
  const kinds = grouped(unexplained, ({ kind, operator }) => `${kind}, ${operator}`);
  for (const [title, [{ source, passes, ours, theirs }, ...others]] of kinds.slice(0, show)) {
    const program = passes ? `${source}  passes: ${passes.join(", ")}\n` : source;
    console.log(`${title} (${others.length + 1})\n${program}  we:  ${ours}\n  TVM: ${theirs}\n`);
  }
  console.log(`${name}: ${results.length} programs from seed ${seed}, against TVM ${version}`);
  for (const [reason, members] of grouped(results, (result) => result.reason ?? "NOT EXPLAINED")) {
    console.log(`${String(members.length).padStart(7)}  ${reason}`);
  }
  const file = new URL(`differences-${name}.jsonl`, FOLDER);
  const differences = results.filter(({ kind, reason }) => kind !== reason);
  writeFileSync(file, differences.map((result) => `${JSON.stringify(result)}\n`).join(""));
  console.log(`Every difference is in ${fileURLToPath(file)}\n`);
  if (unexplained.length) process.exitCode = 1;
}

for (const name of names) report(name, await compare(PARTS[name]));

/** Runs random programs through both us and a live TVM 0.25, and reports each kind of difference. */
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { load } from "relax-playground";
import { DELIBERATE } from "./deliberate.js";
import { programGenerator } from "./generate.js";
import { FOLDER, askTvm, tvmVersion } from "./tvm.js";
import { AGREEMENTS, verdictOf } from "./verdict.js";

const USAGE = `Usage: TVM_PYTHON=PYTHON ./build.sh compare-tvm [--count 50000] [--seed 1] [--show 20]
PYTHON is a Python that has TVM 0.25: pip install apache-tvm==0.25.0.post1`;

function stop(message) {
  console.error(message);
  process.exit(2);
}

function readOptions() {
  const number = (value) => ({ type: "string", default: value });
  const options = { count: number("50000"), seed: number("1"), show: number("20") };
  try {
    const entries = Object.entries(parseArgs({ options }).values);
    if (entries.some(([, value]) => !/^\d+$/.test(value))) stop(USAGE);
    return Object.fromEntries(entries.map(([name, value]) => [name, Number(value)]));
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

function reasonFor(result) {
  if (AGREEMENTS.includes(result.kind)) return result.kind;
  const matches = ({ kind, where }) =>
    kind === result.kind &&
    Object.entries(where).every(([part, pattern]) => pattern.test(result[part]));
  return DELIBERATE.find(matches)?.reason;
}

const { count, seed, show } = readOptions();
const python = process.env.TVM_PYTHON ?? stop(USAGE);
const version = tvmVersion(python);
if (!version.startsWith("0.25.")) stop(`${python} has TVM ${version}.\n${USAGE}`);

const relax = await load();
const generate = programGenerator(relax.operators());
const distinct = new Map();
for (let index = 0; distinct.size < count; index++) {
  const program = generate(seed, index);
  distinct.set(program.source, program);
}
const answers = await askTvm(python, version, [...distinct.keys()], (done, total) => {
  if (done % 2000 === 0) console.error(`TVM has answered ${done} of ${total}`);
});
const results = [...distinct.values()].map((program, index) => {
  const result = { source: program.source, ...verdictOf(relax, program, answers[index]) };
  return { ...result, reason: reasonFor(result) };
});

const unexplained = results.filter(({ reason }) => !reason);
const kinds = grouped(unexplained, ({ kind, operator }) => `${kind}, ${operator}`);
for (const [title, [{ source, ours, theirs }, ...others]] of kinds.slice(0, show)) {
  console.log(`${title} (${others.length + 1})\n${source}  we:  ${ours}\n  TVM: ${theirs}\n`);
}
console.log(`${results.length} programs from seed ${seed}, against TVM ${version}`);
for (const [reason, members] of grouped(results, (result) => result.reason ?? "NOT EXPLAINED")) {
  console.log(`${String(members.length).padStart(7)}  ${reason}`);
}
const file = new URL("differences.jsonl", FOLDER);
const differences = results.filter(({ kind }) => !AGREEMENTS.includes(kind));
writeFileSync(file, differences.map((result) => `${JSON.stringify(result)}\n`).join(""));
console.log(`Every difference is in ${fileURLToPath(file)}`);
process.exitCode = unexplained.length ? 1 : 0;

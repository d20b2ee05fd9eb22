import { writeFileSync } from "node:fs";
import { load } from "../index.js";
import type { Estimate, RunResult } from "../types.js";
import {
  FORMAT_FLAG,
  ONE_FILE,
  PASSES_FLAG,
  readOptionsOf,
  RELEASE_FLAG,
  wantsJson,
} from "./flags.js";
import { readInput, reasonFor } from "./input.js";
import { checkPasses, reportDiagnostics } from "./pipeline.js";
import { RUN_FLAGS, runOptionsOf } from "./running.js";
import { escapeControls, writeJson } from "./terminal.js";
import { EXIT, parse, Trouble } from "./usage.js";
import { formatValue, jsonOfValues } from "./values.js";

const FLAGS = {
  ...FORMAT_FLAG,
  ...RELEASE_FLAG,
  ...PASSES_FLAG,
  ...RUN_FLAGS,
  watch: { type: "string", multiple: true },
  profile: { type: "boolean" },
  estimate: { type: "boolean" },
  output: { type: "string" },
} as const;

const counted = (count: number) => count.toLocaleString("en-US");

function describeInputs({ inputs, sizes }: Estimate, seed = 0): string {
  const names = inputs.filter(({ madeUp }) => madeUp).map(({ name }) => name);
  if (names.length === 0) return "";
  const listed = names.length > 8 ? `${names.length} inputs` : names.join(", ");
  const sized = Object.entries(sizes).map(([name, size]) => `${name} = ${size}`);
  return `Made up ${listed} from seed ${seed}${sized.length ? `, with ${sized.join(", ")}` : ""}.\n`;
}

function describeUnusedSizes(
  { entry, sizes }: Estimate,
  asked: Record<string, number> = {},
): string {
  const why = (name: string) =>
    Object.hasOwn(sizes, name)
      ? `the inputs make it ${sizes[name]}`
      : `no parameter of ${entry} has it`;
  return Object.entries(asked)
    .filter(([name, size]) => sizes[name] !== size)
    .map(([name, size]) => `The size ${name} = ${size} is not used: ${why(name)}.\n`)
    .join("");
}

function describeCost({ bindings, cost }: Estimate): string {
  const rows = bindings
    .filter(({ statement }) => statement)
    .map((it) => [`${it.function}.${it.name}`, counted(it.operations), counted(it.bytes)]);
  const table = rows.length ? [["binding", "operations", "bytes"], ...rows] : [];
  const widths = [0, 1, 2].map((i) =>
    table.reduce((most, row) => Math.max(most, row[i]!.length), 0),
  );
  const lines = table.map((row) =>
    row.map((cell, i) => (i ? cell.padStart(widths[i]!) : cell.padEnd(widths[0]!))).join("  "),
  );
  const total = `${counted(cost.operations)} operations, and ${counted(cost.peakBytes)} bytes at the peak.`;
  return `${[...lines, total].join("\n")}\n`;
}

function describeValues({ bindings, entry, printed, value }: RunResult): string {
  const watched = bindings.map((it) =>
    it.value === undefined
      ? ""
      : formatValue(it.function === entry ? it.name : `${it.function}.${it.name}`, it.value),
  );
  return printed + watched.join("") + (value === undefined ? "" : formatValue("result", value));
}

async function save(path: string, { bindings, entry, value = [] }: RunResult): Promise<void> {
  const { arraysOf, writeNpy, writeNpz } = await import("../arrays/index.js");
  const arrays = arraysOf(value);
  const results = Object.values(arrays);
  if (path.endsWith(".npy") && results.length !== 1) {
    throw new Trouble(`the result has ${results.length} arrays, so write it to an .npz file`);
  }
  const all = new Map(Object.entries(arrays));
  for (const it of bindings) {
    for (const [name, tensor] of Object.entries(arraysOf(it.value ?? [], it.name))) {
      let key = it.function === entry ? name : `${it.function}.${name}`;
      while (all.has(key)) key += "_";
      all.set(key, tensor);
    }
  }
  try {
    writeFileSync(
      path,
      path.endsWith(".npy") ? writeNpy(results[0]!) : writeNpz(Object.fromEntries(all)),
    );
  } catch (error) {
    throw new Trouble(`cannot write ${path}: ${reasonFor(error as NodeJS.ErrnoException)}`);
  }
}

function checkWatched(names: string[], { ok, bindings }: RunResult): void {
  const unseen = names.find((name) => name !== "all" && !bindings.some((it) => it.name === name));
  if (ok && unseen !== undefined)
    throw new Trouble(`the run bound no variable "${unseen}" to watch`);
}

export async function run(args: string[]): Promise<number> {
  const { values, paths } = parse(args, FLAGS, ONE_FILE);
  const { output, passes, estimate, profile } = values;
  const json = wantsJson(values);
  const reading = readOptionsOf(values);
  if (output !== undefined && (estimate || !/\.np[yz]$/.test(output))) {
    throw new Trouble("--output takes an .npy or an .npz file, and a run that is no estimate");
  }
  const names = (values.watch ?? []).flatMap((list) => list.split(","));
  const watch = names.includes("all") ? ("all" as const) : names;
  const options = { ...(await runOptionsOf(values)), watch, profile };
  const relax = await load();
  checkPasses(relax, passes);
  const input = await readInput(paths[0]!, relax.limits().sourceBytes);
  const program = passes ? relax.pipeline(input.text, passes, reading) : undefined;
  if (program && !program.ok) {
    if (json) writeJson({ ok: false, diagnostics: program.diagnostics });
    else reportDiagnostics(input, program.diagnostics);
    return EXIT.faults;
  }
  const analysis = program?.step() ?? relax.open(input.text, reading);
  const result: RunResult = estimate ? analysis.estimate(options) : analysis.run(options);
  if (json) {
    writeJson(result, jsonOfValues);
  } else {
    reportDiagnostics(input, result.diagnostics);
    process.stderr.write(escapeControls(describeInputs(result, options.seed)));
    if (result.ok) process.stderr.write(escapeControls(describeUnusedSizes(result, options.sizes)));
    process.stdout.write(escapeControls(describeValues(result)));
    if (profile || (estimate && result.entry))
      process.stdout.write(escapeControls(describeCost(result)));
  }
  const isFaulty = result.diagnostics.some(({ severity }) => severity === "error");
  if (estimate && !json && !result.ok && !isFaulty) {
    process.stdout.write("That is only the first part: the rest depends on the elements.\n");
  }
  if (result.ok && output !== undefined) await save(output, result);
  checkWatched(names, result);
  return isFaulty ? EXIT.faults : EXIT.fine;
}

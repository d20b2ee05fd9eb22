import { writeFileSync } from "node:fs";
import { load } from "../index.js";
import type { RunResult } from "../types.js";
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
import { RUN_FLAGS, runOptionsOf } from "./run-flags.js";
import { describeCost, describeInputs, describeUnusedSizes, describeValues } from "./run-report.js";
import { escapeControls, writeJson } from "./terminal.js";
import { EXIT, parse, Trouble } from "./usage.js";
import { jsonOfValues } from "./values.js";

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

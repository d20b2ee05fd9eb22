import { load } from "../index.js";
import type { PrintOptions, ReadOptions, Relax, Result } from "../types.js";
import { MEMBER_FLAG, ONE_FILE, PASSES_FLAG, PRINT_FLAGS, printOptionsOf } from "./flags.js";
import { readInput } from "./input.js";
import { checkMember, checkPasses, reportDiagnostics } from "./pipeline.js";
import { escapeControls } from "./terminal.js";
import { EXIT, parse } from "./usage.js";

function printMember(
  relax: Relax,
  source: string,
  passes: string[],
  member: string,
  options: ReadOptions & PrintOptions,
): Omit<Result, "release"> {
  const pipeline = relax.pipeline(source, passes, options);
  checkMember(pipeline, member, [pipeline.steps.length - 1]);
  const { text, diagnostics } = pipeline.step(undefined, member).print(options);
  const ok = pipeline.ok && diagnostics.every(({ severity }) => severity !== "error");
  return { ok, text, diagnostics: [...pipeline.diagnostics, ...diagnostics] };
}

export async function run(args: string[]): Promise<number> {
  const { values, paths } = parse(
    args,
    { ...PRINT_FLAGS, ...PASSES_FLAG, ...MEMBER_FLAG },
    ONE_FILE,
  );
  const options = printOptionsOf(values);
  const relax = await load();
  const passes = checkPasses(relax, values.passes);
  const input = await readInput(paths[0]!, relax.limits().sourceBytes);
  const { ok, text, diagnostics } =
    values.member === undefined
      ? relax.transform(input.text, passes, options)
      : printMember(relax, input.text, passes, values.member, options);
  // An earlier step would be taken for the result that was asked for.
  if (ok || passes.length === 0) process.stdout.write(escapeControls(text));
  reportDiagnostics(input, diagnostics);
  return ok ? EXIT.fine : EXIT.faults;
}

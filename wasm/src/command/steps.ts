import { load } from "../index.js";
import type { Figures, StepSummary } from "../types.js";
import {
  FORMAT_FLAG,
  MEMBER_FLAG,
  ONE_FILE,
  PASSES_FLAG,
  PRINT_FLAGS,
  printOptionsOf,
  SIZES_FLAG,
  sizesOf,
  wantsJson,
} from "./flags.js";
import { readInput } from "./input.js";
import { checkMember, checkPasses, reportDiagnostics } from "./pipeline.js";
import { formatStepDiff } from "./step-diff.js";
import { escapeLine, type Paint, painterFor, writeJson } from "./terminal.js";
import { EXIT, parse, Trouble } from "./usage.js";
import { counted } from "../words.js";

const FLAGS = {
  ...PRINT_FLAGS,
  ...PASSES_FLAG,
  ...MEMBER_FLAG,
  ...SIZES_FLAG,
  ...FORMAT_FLAG,
  summary: { type: "boolean" },
} as const;

function describeFigures({ bindings, kernels, kernelCalls, bytes, unsized }: Figures): string {
  const unknown = unsized ? ` and ${counted(unsized, "allocation")} of unknown size` : "";
  return [
    counted(bindings, "binding"),
    counted(kernels, "kernel"),
    counted(kernelCalls, "kernel call"),
    counted(bytes, "byte") + unknown,
  ].join(", ");
}

function heading(step: StepSummary, index: number, paint: Paint): string {
  const name = paint("strong", `${index}. ${escapeLine(step.pass ?? step.name)}:`);
  return `${name} ${index && !step.changed ? "no change" : describeFigures(step.figures)}\n`;
}

export async function run(args: string[]): Promise<number> {
  const { values, paths } = parse(args, FLAGS, ONE_FILE);
  const json = wantsJson(values);
  const options = printOptionsOf(values);
  const sizes = sizesOf(values);
  if (!values.passes) throw new Trouble("steps needs --passes, as in --passes cpu");
  const relax = await load();
  const passes = checkPasses(relax, values.passes);
  const input = await readInput(paths[0]!, relax.limits().sourceBytes);
  const pipeline = relax.pipeline(input.text, passes, { ...options, sizes });
  const { ok, diagnostics, steps } = pipeline;
  checkMember(pipeline, values.member, [...steps.keys()]);

  function detailsOf(index: number) {
    const step = pipeline.step(index, values.member);
    const details = { diff: step.diff(options), remarks: step.remarks(options) };
    step.close();
    return details;
  }

  if (json) {
    const describe = (step: StepSummary, index: number) => {
      if (values.summary) return step;
      const { diff, remarks } = detailsOf(index);
      return { ...step, text: diff.b, remarks };
    };
    writeJson({ ok, diagnostics, steps: steps.map(describe) });
  } else {
    const paint = painterFor(process.stdout);
    for (const [index, step] of ok || steps.length > 1 ? steps.entries() : []) {
      const hasDetails = !values.summary && (step.changed || step.applied || step.declined);
      process.stdout.write(`${index && !values.summary ? "\n" : ""}${heading(step, index, paint)}`);
      if (!hasDetails) continue;
      const { diff, remarks } = detailsOf(index);
      process.stdout.write(formatStepDiff(diff, remarks, paint));
    }
    reportDiagnostics(input, diagnostics);
  }
  return ok ? EXIT.fine : EXIT.faults;
}

import { load } from "../index.js";
import type { Comparison, Difference, ValueComparison } from "../types.js";
import { FORMAT_FLAG, readOptionsOf, RELEASE_FLAG, wantsJson } from "./flags.js";
import { type Input, readInput } from "./input.js";
import { formatDiagnostics, formatRemark } from "./report.js";
import { RUN_FLAGS, runOptionsOf } from "./run-flags.js";
import { escapeLine, painterFor, type Style, writeJson } from "./terminal.js";
import { EXIT, parse, Trouble } from "./usage.js";
import { jsonOfValues } from "./values.js";

function toleranceFrom(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (text.trim() && Number.isFinite(Number(text)) && Number(text) >= 0) return Number(text);
  throw new Trouble(`--tolerance takes a number from 0 up, not "${text}"`);
}

function describe(comparison: Comparison, inputs: Record<"a" | "b", Input>): string {
  const paint = painterFor(process.stdout);
  const sides = ["a", "b"] as const;
  const show = (label: string, style: Style, difference: Difference) =>
    sides.map((side) => {
      const { value, range } = difference[side];
      const message = `${difference.path}: ${value}`;
      return formatRemark(inputs[side], { label, style, message, range }, paint);
    });
  const { errors, tolerated, difference, message } = comparison;
  return [
    ...sides.map((side) => formatDiagnostics(inputs[side], errors[side], paint)),
    ...tolerated.flatMap((pair) => show("within tolerance", "info", pair)),
    ...(difference ? show("differs", "error", difference) : []),
    `${escapeLine(message)}\n`,
  ].join("");
}

function describeValues(found: ValueComparison, inputs: Record<"a" | "b", Input>): string {
  const paint = painterFor(process.stdout);
  const reports = (["a", "b"] as const).map((side) =>
    formatDiagnostics(
      inputs[side],
      found[side].diagnostics.filter(
        ({ fromRun, severity }) => fromRun === true || severity === "error",
      ),
      paint,
    ),
  );
  return `${reports.join("")}${escapeLine(found.message)}\n`;
}

export async function run(args: string[]): Promise<number> {
  const { values, paths } = parse(
    args,
    {
      ...FORMAT_FLAG,
      ...RELEASE_FLAG,
      ...RUN_FLAGS,
      tolerance: { type: "string" },
      values: { type: "boolean" },
    },
    { least: 2, most: 2, wanted: "two files" },
  );
  const json = wantsJson(values);
  const options = readOptionsOf(values);
  const tolerance = toleranceFrom(values.tolerance);
  const stray = Object.keys(RUN_FLAGS).find((name) => name in values);
  if (stray && !values.values) throw new Trouble(`--${stray} needs --values`);
  const running = await runOptionsOf(values);
  const relax = await load();
  const a = await readInput(paths[0]!, relax.limits().sourceBytes);
  const b = await readInput(paths[1]!, relax.limits().sourceBytes);
  if (values.values) {
    const found = relax.compareValues(a.text, b.text, { ...options, ...running, tolerance });
    if (json) writeJson(found, jsonOfValues);
    else process.stdout.write(describeValues(found, { a, b }));
    return found.equal ? EXIT.fine : EXIT.faults;
  }
  const comparison = relax.compare(a.text, b.text, { ...options, tolerance });
  if (json) writeJson(comparison);
  else process.stdout.write(describe(comparison, { a, b }));
  return comparison.equal ? EXIT.fine : EXIT.faults;
}

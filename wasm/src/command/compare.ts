import { load } from "../index.js";
import type { Comparison, Difference } from "../types.js";
import { FORMAT_FLAG, readOptionsOf, RELEASE_FLAG, wantsJson } from "./flags.js";
import { type Input, readInput } from "./input.js";
import { formatDiagnostics, formatRemark } from "./report.js";
import { escapeLine, painterFor, type Style, writeJson } from "./terminal.js";
import { EXIT, parse, Trouble } from "./usage.js";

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

export async function run(args: string[]): Promise<number> {
  const { values, paths } = parse(
    args,
    { ...FORMAT_FLAG, ...RELEASE_FLAG, tolerance: { type: "string" } },
    { least: 2, most: 2, wanted: "two files" },
  );
  const json = wantsJson(values);
  const options = readOptionsOf(values);
  const tolerance = toleranceFrom(values.tolerance);
  const relax = await load();
  const a = await readInput(paths[0]!, relax.limits().sourceBytes);
  const b = await readInput(paths[1]!, relax.limits().sourceBytes);
  const comparison = relax.compare(a.text, b.text, { ...options, tolerance });
  if (json) writeJson(comparison);
  else process.stdout.write(describe(comparison, { a, b }));
  return comparison.equal ? EXIT.fine : EXIT.faults;
}

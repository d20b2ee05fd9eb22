/** What the commands that take `--passes` share. */
import type { Diagnostic, Pipeline, Relax } from "../types.js";
import type { Input } from "./input.js";
import { formatDiagnostics } from "./report.js";
import { escapeLine, painterFor } from "./terminal.js";
import { Trouble } from "./usage.js";

/** A list that cannot be read is wrong use, whatever the program. */
export function checkPasses(relax: Relax, passes: string[] = []): string[] {
  if (passes.length === 0) return passes;
  const fault = relax.transform("", passes).diagnostics.find(({ code }) => code !== "no-program");
  if (!fault) return passes;
  throw new Trouble(`--passes: ${fault.message}${fault.help ? `. ${fault.help}` : ""}`);
}

/** It must be in some step, if not in all. */
export function checkMember(pipeline: Pipeline, member: string | undefined, steps: number[]): void {
  if (member === undefined || !pipeline.ok) return;
  const names = new Set(
    steps
      .flatMap((index) => pipeline.step(index).outline().programs)
      .flatMap(({ functions }) => functions.map(({ name }) => name)),
  );
  if (names.has(member)) return;
  throw new Trouble(`--member takes one of ${[...names].join(", ")}, not "${member}"`);
}

/** The order of the passes concerns no line of the program, so that warning has no excerpt. */
export function reportDiagnostics(input: Input, diagnostics: Diagnostic[]): void {
  const paint = painterFor(process.stderr);
  const format = (diagnostic: Diagnostic) =>
    diagnostic.code === "pass-order"
      ? `${paint("warning", "warning:")} ${escapeLine(diagnostic.message)} [pass-order]\n`
      : formatDiagnostics(input, [diagnostic], paint);
  process.stderr.write(diagnostics.map(format).join(""));
}

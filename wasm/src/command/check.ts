import { load } from "../index.js";
import type { Diagnostic, Dialect, Severity } from "../types.js";
import { FORMAT_FLAG, readOptionsOf, RELEASE_FLAG, wantsJson } from "./flags.js";
import { readInput } from "./input.js";
import { formatDiagnostics } from "./report.js";
import { complain, painterFor, writeJson } from "./terminal.js";
import { formatUnchecked, listUnchecked, type UncheckedLine } from "./unchecked.js";
import { EXIT, parse, Trouble } from "./usage.js";
import { counted } from "../words.js";

interface Report {
  file: string;
  ok: boolean;
  release: Dialect | null;
  diagnostics: Diagnostic[];
  unchecked: UncheckedLine[];
}

function summarize(reports: Report[]): string {
  const all = reports.flatMap(({ diagnostics }) => diagnostics);
  const tally = (wanted: Severity) =>
    counted(all.filter(({ severity }) => severity === wanted).length, wanted);
  const versions = new Set(reports.flatMap(({ release }) => release ?? []));
  const as = versions.size ? ` as TVM ${[...versions].sort().join(", ")}` : "";
  return `Checked ${counted(reports.length, "file")}${as}: ${tally("error")}, ${tally("warning")}.\n`;
}

export async function run(args: string[]): Promise<number> {
  const { values, paths } = parse(
    args,
    { ...FORMAT_FLAG, ...RELEASE_FLAG, "allow-empty": { type: "boolean" } },
    { least: 1, most: Infinity, wanted: "at least one file" },
  );
  const json = wantsJson(values);
  const options = readOptionsOf(values);
  const relax = await load();
  const paint = painterFor(process.stdout);
  const reports: Report[] = [];
  for (const path of paths) {
    try {
      const input = await readInput(path, relax.limits().sourceBytes);
      const analysis = relax.open(input.text, options);
      const release = analysis.release()?.version ?? null;
      const unchecked = listUnchecked(input.text, analysis.outline().unchecked);
      analysis.close();
      const diagnostics = analysis.diagnostics.filter(
        ({ code }) => !(values["allow-empty"] && code === "no-program"),
      );
      const ok = diagnostics.every(({ severity }) => severity !== "error");
      reports.push({ file: input.name, ok, release, diagnostics, unchecked });
      if (json) continue;
      process.stdout.write(
        formatDiagnostics(input, diagnostics, paint) + formatUnchecked(input, unchecked, paint),
      );
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      complain(error.message);
    }
  }
  if (json) writeJson(reports);
  else if (reports.length) process.stdout.write(summarize(reports));
  if (reports.length < paths.length) return EXIT.trouble;
  return reports.every(({ ok }) => ok) ? EXIT.fine : EXIT.faults;
}

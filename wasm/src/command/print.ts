import { load } from "../index.js";
import { ONE_FILE, PRINT_FLAGS, printOptionsOf } from "./flags.js";
import { readInput } from "./input.js";
import { formatDiagnostics } from "./report.js";
import { escapeControls, painterFor } from "./terminal.js";
import { EXIT, parse } from "./usage.js";

export async function run(args: string[]): Promise<number> {
  const { values, paths } = parse(args, PRINT_FLAGS, ONE_FILE);
  const options = printOptionsOf(values);
  const relax = await load();
  const input = await readInput(paths[0]!, relax.limits().sourceBytes);
  const { ok, text, diagnostics } = relax.analyze(input.text, options);
  process.stdout.write(escapeControls(text));
  process.stderr.write(formatDiagnostics(input, diagnostics, painterFor(process.stderr)));
  return ok ? EXIT.fine : EXIT.faults;
}

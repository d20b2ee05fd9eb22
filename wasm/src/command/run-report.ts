/** What `run` says in its text format. */
import type { Estimate, RunResult } from "../types.js";
import { formatValue } from "./values.js";
import { formatCount } from "../words.js";

export function describeInputs({ inputs, sizes }: Estimate, seed = 0): string {
  const names = inputs.filter(({ madeUp }) => madeUp).map(({ name }) => name);
  if (names.length === 0) return "";
  const listed = names.length > 8 ? `${names.length} inputs` : names.join(", ");
  const sized = Object.entries(sizes).map(([name, size]) => `${name} = ${size}`);
  return `Made up ${listed} from seed ${seed}${sized.length ? `, with ${sized.join(", ")}` : ""}.\n`;
}

export function describeUnusedSizes(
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

export function describeCost({ bindings, cost }: Estimate): string {
  const rows = bindings
    .filter(({ statement }) => statement)
    .map((it) => [`${it.function}.${it.name}`, formatCount(it.operations), formatCount(it.bytes)]);
  const table = rows.length ? [["binding", "operations", "bytes"], ...rows] : [];
  const widths = [0, 1, 2].map((i) =>
    table.reduce((most, row) => Math.max(most, row[i]!.length), 0),
  );
  const lines = table.map((row) =>
    row.map((cell, i) => (i ? cell.padStart(widths[i]!) : cell.padEnd(widths[0]!))).join("  "),
  );
  const total = `${formatCount(cost.operations)} operations, and ${formatCount(cost.peakBytes)} bytes at the peak.`;
  return `${[...lines, total].join("\n")}\n`;
}

export function describeValues({ bindings, entry, printed, value }: RunResult): string {
  const watched = bindings.map((it) =>
    it.value === undefined
      ? ""
      : formatValue(it.function === entry ? it.name : `${it.function}.${it.name}`, it.value),
  );
  return printed + watched.join("") + (value === undefined ? "" : formatValue("result", value));
}

/** An operator at work: its numbers and its kernel, as the core computes them. */
import type { Analysis, Relax, Tensor, Value } from "relax-playground";
import { formatElement, formatElements } from "../../../wasm/src/run/format";
import { firstError } from "../engine/diagnostics";
import { using } from "../engine/using";
import { exampleFor, smallExampleFor } from "./example";

/** Each is Python to show, or else says in a sentence why there is none. */
interface Worked {
  numbers: { code: string } | { lack: string };
  kernel: { code: string } | { lack: string };
}

const SIZES = { n: 2, m: 1 };
const DIGITS = 4;
/** The columns of the side panel. */
const WIDTH = 48;

function spellNumber(element: number | bigint, dtype: string): string {
  if (typeof element === "bigint" || Number.isInteger(element))
    return formatElement(element, dtype);
  if (Number.isNaN(element)) return "nan";
  return `${Number(element.toPrecision(DIGITS))}`.replace("Infinity", "inf");
}

function spell(name: string, value: Value | undefined): string[] {
  if (Array.isArray(value) && value.length === 0) return [`${name} = ()`];
  if (Array.isArray(value)) return value.flatMap((field, at) => spell(`${name}[${at}]`, field));
  const start = `${name} = `;
  if (value === null || value === undefined) return [`${start}None`];
  if (typeof value !== "object") return [`${start}${value}`];
  if ("data" in value) {
    const indent = " ".repeat(start.length);
    return [start + formatElements(value, spellNumber).replaceAll("\n", `\n${indent}`)];
  }
  return [start + ("dims" in value ? `R.shape([${value.dims.join(", ")}])` : `<${value.object}>`)];
}

/** Whole numbers are easier to follow than the fractions that a run makes up. None is zero. */
function rounded(value: Value | undefined): Tensor | undefined {
  if (!value || typeof value !== "object" || !("data" in value)) return undefined;
  if (!(value.data instanceof Float32Array)) return value;
  return { ...value, data: value.data.map((element) => Math.round(element * 5) || 1) };
}

function numbersOf(
  analysis: Analysis,
  source: string,
  given: Record<string, string>,
): Worked["numbers"] {
  const options = { sizes: SIZES, watch: "all" } as const;
  const parametersOf = ({ bindings }: ReturnType<Analysis["run"]>) =>
    bindings.filter((binding) => binding.function === "main" && !binding.statement);
  const madeUp = parametersOf(analysis.run({ ...options, inputs: given }));
  const inputs = Object.fromEntries(madeUp.map(({ name, value }) => [name, rounded(value)]));
  const run = analysis.run({ ...options, inputs: { ...inputs, ...given } });
  const fault = firstError(run);
  if (fault) return { lack: `No numbers: ${fault.message}.` };
  const call = run.bindings.findLast(({ name }) => name === "y")?.statement;
  const lines = [
    ...parametersOf(run).flatMap(({ name, value }) => spell(name, value)),
    ...(call ? ["", `# ${source.slice(call.from, call.to)}`, ...spell("y", run.value)] : []),
    ...(run.printed ? ["", `# It prints: ${run.printed.trim()}`] : []),
  ];
  return lines.length > 0 ? { code: lines.join("\n").trim() } : { lack: "It gives no value." };
}

function kernelOf(relax: Relax, source: string): Worked["kernel"] {
  return using(relax.pipeline(source, ["LegalizeOps"]), (pipeline) => {
    const callees =
      pipeline
        .step()
        .graph(source.length)
        ?.nodes.map(({ callee }) => callee) ?? [];
    const kernels = callees.flatMap((callee) => (callee?.kind === "kernel" ? [callee.name] : []));
    if (kernels.length === 0) return { lack: "`LegalizeOps` makes no kernel for it." };
    const texts = kernels.map((name) => {
      const { text } = pipeline.step(1, name).print({ width: WIDTH + 4, dialect: "0.25" });
      // The member alone, without the imports and the class around it.
      return text.slice(text.search(/^ +@/m)).replace(/^ {4}/gm, "").trimEnd();
    });
    return { code: texts.join("\n\n") };
  });
}

export function workOut(relax: Relax, operator: string): Worked | undefined {
  const source = exampleFor(operator);
  if (!source) return undefined;
  const small = smallExampleFor(operator) ?? { source, inputs: {} };
  const numbers = using(relax.open(small.source), (analysis) =>
    numbersOf(analysis, small.source, small.inputs),
  );
  return { numbers, kernel: kernelOf(relax, source) };
}

/**
 * A small program for each operator. Most are rows of the form `name | parameters | call`.
 *
 * Parameters are parted by `;`, and `f32[n, 4]` is short for a Tensor annotation. The call is bound
 * to `y`; a leading `~` makes the function impure, and a leading `!` also leaves the call unbound.
 */
import otherRows, { programs } from "./examples/other.js";
import tensorRows from "./examples/tensor.js";

const DTYPES: Record<string, string> = { f: "float", i: "int", u: "uint" };
const SHORT_TENSOR = /\b(?:([fiu])(\d+)|bool)\[(.*?)\]/g;
const SYMBOL = /[a-z]\w*/g;

function expandParameters(parameters: string, symbols: Set<string>): string {
  const tensor = (_: string, kind: string | undefined, bits: string, shape: string) => {
    for (const symbol of shape.match(SYMBOL) ?? []) symbols.add(symbol);
    const extents = shape.split(", ").map((each) => (/[a-z]/.test(each) ? `"${each}"` : each));
    const comma = shape !== "" && extents.length === 1 ? "," : "";
    const dtype = kind ? `${DTYPES[kind] ?? kind}${bits}` : "bool";
    return `R.Tensor((${extents.join(", ")}${comma}), "${dtype}")`;
  };
  return parameters.replace(SHORT_TENSOR, tensor).replaceAll("; ", ", ");
}

/** The function that a row's parameters and call stand for. */
export function expandExample(parameters: string, call: string): string {
  const symbols = new Set<string>();
  const signature = expandParameters(parameters, symbols);
  const expression = call.replace(/^[!~]\s*/, "");
  const used = new Set(expression.match(SYMBOL));
  const body = [
    ...[...symbols].filter((name) => used.has(name)).map((name) => `${name} = T.int64()`),
    ...(call.startsWith("!")
      ? [expression, "return R.tuple()"]
      : [`y = ${expression}`, "return y"]),
  ];
  const decorator = expression === call ? "@R.function" : "@R.function(pure=False)";
  return `${decorator}\ndef main(${signature}):\n${body.map((line) => `    ${line}\n`).join("")}`;
}

function expandRow(row: string): [string, string] {
  const [name = "", parameters = "", call = ""] = row.split("|").map((cell) => cell.trim());
  return [name, expandExample(parameters, call)];
}

/** By the operator's name without `R.`, as in `nn.conv2d`. */
export const examples: ReadonlyMap<string, string> = new Map([
  ...`${tensorRows}\n${otherRows}`.split("\n").filter(Boolean).map(expandRow),
  ...Object.entries(programs),
]);

/** The example of an operator, whose name may start with `R.`. */
export function exampleFor(name: string): string | undefined {
  return examples.get(name.replace(/^R\./, ""));
}

/**
 * A small program for each operator. Most are rows of the form `name | parameters | call`.
 *
 * Parameters are parted by `;`, and `f32[n, 4]` is short for a Tensor annotation. The call is bound
 * to `y`; a leading `~` makes the function impure, and a leading `!` also leaves the call unbound.
 */
import otherRows, { programs } from "./examples/other";
import smallRows from "./examples/small";
import tensorRows from "./examples/tensor";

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

const GIVEN_VALUE = /(\w+)(:[^;=]*) = ([^;]*)/g;

/** A program, and the values that its row gives to parameters, as Python. */
interface Example {
  source: string;
  inputs: Record<string, string>;
}

function expandRow(row: string): [string, Example] {
  const [name = "", parameters = "", call = ""] = row.split("|").map((cell) => cell.trim());
  const given = [...parameters.matchAll(GIVEN_VALUE)];
  const inputs = Object.fromEntries(given.map(([, key = "", , value = ""]) => [key, value]));
  return [name, { source: expandExample(parameters.replace(GIVEN_VALUE, "$1$2"), call), inputs }];
}

const expandRows = (rows: string) => rows.split("\n").filter(Boolean).map(expandRow);
const keyOf = (name: string) => name.replace(/^R\./, "");

/** By the operator's name without `R.`, as in `nn.conv2d`. */
export const examples: ReadonlyMap<string, string> = new Map([
  ...expandRows(tensorRows + otherRows).map(([name, { source }]) => [name, source] as const),
  ...Object.entries(programs),
]);

/** The example of an operator, whose name may start with `R.`. */
export function exampleFor(name: string): string | undefined {
  return examples.get(keyOf(name));
}

const smallExamples = new Map(expandRows(smallRows));

export const smallExampleFor = (name: string) => smallExamples.get(keyOf(name));

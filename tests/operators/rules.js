/** One call in a small function, and what the core says of it. */
import { load } from "relax-playground";
import { expandExample } from "./examples.js";

export const relax = await load();

const errorsIn = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error");

/** `parameters` is in the short form of the reference's examples. */
export function analyzeCall(parameters, call, dialect = "0.25") {
  const source = expandExample(parameters, call);
  const result = relax.analyze(source, { width: 1000, dialect });
  const [, structInfo, printed] = /^ +y: (.*?) = (.*)$/m.exec(result.text) ?? [];
  return { source, structInfo, printed, errors: errorsIn(result), diagnostics: result.diagnostics };
}

/** Rows of `parameters | call | expected`. */
export const rows = (text) =>
  text
    .trim()
    .split("\n")
    .map((row) => row.split("|").map((cell) => cell.trim()));

/** The result in the short form, the error's code, or "beyond" and the code. */
export function outcome(parameters, call) {
  const { structInfo, errors } = analyzeCall(parameters, call);
  if (errors.length)
    return errors.map((e) => `${e.beyondTvm ? "beyond " : ""}${e.code}`).join(", ");
  return structInfo
    .replace(/R\.Tensor\(\((.*?),?\), dtype="(\w+)"\)/g, "$2[$1]")
    .replace(/R\.Tensor\(dtype="(\w+)", ndim=(\d+)\)/g, "$1 of rank $2")
    .replace(/R\.Tensor\(dtype="(\w+)"\)/g, "$1 of any rank")
    .replace(/\b([fiu])(?:loat|nt|int)(\d+)/g, "$1$2")
    .replace(/^R\.Tuple/, "");
}

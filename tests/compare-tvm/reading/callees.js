/** Random calls of a kernel or a function whose signature has symbolic dimensions of its own. */
import * as values from "../random.js";

const OWN = ["p", "q"];
const EXTENTS = ["p", "p", "q", "q", "4", "8", "p * 2", "p + q", "q + 1"];

const indented = (depth, lines) => lines.map((line) => `${"    ".repeat(depth)}${line}\n`).join("");
const annotation = (dims, dtype = "float32") => `R.Tensor(${values.tuple(dims)}, "${dtype}")`;

function kernel(shapes, hasScalar) {
  const handles = shapes.map((_, index) => `a${index}: T.handle`);
  return [
    "@T.prim_func",
    `def f(${[...handles, ...(hasScalar ? ["q: T.int64"] : [])].join(", ")}):`,
    ...OWN.slice(0, hasScalar ? 1 : 2).map((name) => `    ${name} = T.int64()`),
    ...shapes.map(
      (dims, index) => `    A${index} = T.match_buffer(a${index}, ${values.tuple(dims)})`,
    ),
    "    T.evaluate(0)",
  ];
}

function relaxFunction(shapes) {
  const parameters = shapes.map(
    (dims, index) => `a${index}: ${annotation(dims.map(values.quoted))}`,
  );
  return [
    "@R.function",
    `def f(${parameters.join(", ")}):`,
    `    return (a0, a${shapes.length - 1})`,
  ];
}

export function calleeProgram(random) {
  // The first shape defines both of the callee's variables.
  const extents = (r) => Array.from({ length: 1 + r.below(2) }, () => r.pick(EXTENTS));
  const shapes = [OWN, extents(random), ...values.several(random, 1, extents)];
  const bound = { p: values.dimension(random), q: values.dimension(random) };
  const passed = (dim) =>
    random.chance(0.08)
      ? values.dimension(random)
      : dim.replace(/[pq]/g, (name) => `(${bound[name]})`).replace(/^\(([^()]*)\)$/, "$1");
  const dtype = () => (random.chance(0.03) ? values.dtype(random) : "float32");
  const parameter = (dims, index) =>
    `x${index}: ${random.chance(0.08) ? `R.Tensor(ndim=${dims.length}, dtype="float32")` : annotation(dims.map(passed).map(values.quoted), dtype())}`;

  const operator = random.pick(["R.call_tir", "R.call_tir", "R.call_tir_inplace", "cls.f"]);
  const inputs = operator === "R.call_tir" ? shapes.slice(0, -1) : shapes;
  const names = inputs.map((_, index) => `x${index}`).slice(random.chance(0.03) ? 1 : 0);
  const hasScalar = random.chance(0.3);
  const options = [
    ...(operator === "R.call_tir"
      ? []
      : [`inplace_indices=[${random.chance(0.8) ? shapes.length - 1 : values.integer(random)}]`]),
    `out_sinfo=${annotation(shapes.at(-1).map(passed), dtype())}`,
    ...(hasScalar ? [`tir_vars=R.shape([${passed("q")}])`] : []),
  ];
  const isDirect = operator === "cls.f";
  const written = isDirect ? names : ["cls.f", values.tuple(names), ...options];
  const source =
    indented(0, ["@I.ir_module", "class Module:"]) +
    indented(1, isDirect ? relaxFunction(shapes) : kernel(shapes, hasScalar)) +
    indented(1, [
      "@R.function",
      `def main(${[...inputs.map(parameter), values.SIZES].join(", ")}):`,
    ]) +
    indented(2, [
      ...values.DECLARATIONS,
      "cls = Module",
      `y0 = ${operator}(${written.join(", ")})`,
      "return y0",
    ]);
  return { source, operators: [operator] };
}

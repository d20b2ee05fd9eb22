/** Whatever is accepted at a limit of nesting can be read again from its print. */
import { load } from "relax-playground";
import { lines, relaxFunction } from "../support/programs.js";

const relax = await load();
const X = 'x: R.Tensor(("n",), "float32"), c: R.Tensor((), "bool"), k: R.Prim(value=1)';
const wrap = (count, before, inner, after) => before.repeat(count) + inner + after.repeat(count);
const returning = (value, before = "") => relaxFunction(`${before}y = ${value}\nreturn y`, X);
const chain = (count, first, step) =>
  `v0 = ${first}\n${lines(count, (i) => `v${i + 1} = ${step(`v${i}`)}`)}\n`;
const elifs = (count, value) =>
  relaxFunction(
    `if c:\n  y = x\n${"elif c:\n  y = x\n".repeat(count)}else:\n  y = ${value}\nreturn y`,
    X,
  );
const passing = (value) => `R.call_pure_packed("f", ${value}, sinfo_args=R.Object)`;

const kernel = (body) =>
  `@T.prim_func(s_tir=True)\ndef f(A: T.Buffer((4,), "int32"), n: T.int32):\n${body.replace(/^/gm, " ")}\n`;
const suites = (count, header, last) =>
  kernel(`${lines(count, (i) => " ".repeat(i) + header)}\n${" ".repeat(count)}${last}`);

const NESTINGS = {
  "blocks of a kernel": (n) => suites(n, 'with T.sblock("b"):', "A[0] = 1"),
  "attributes among statements": (n) => kernel('T.attr(0, "a", 1)\nA[0] = 1\n'.repeat(n)),
  "operators that print as calls": (n) => kernel(`A[0] = n${" & n".repeat(n)}`),
  "aliases in a kernel": (n) =>
    kernel(`${chain(n, "T.meta_var(n)", (v) => `T.meta_var(A[${v}])`)}A[0] = v${n}`),
  "operators in branches": (n) =>
    suites(n >> 1, "if n > 0:", `A[0] = ${"~".repeat((n + 1) >> 1)}n`),
  "sums in a kernel": (n) => kernel(`A[0] = n${" + n - n".repeat(n)}`),
  tuples: (n) => returning(wrap(n, "(", "x", ",)")),
  "tuples of tuples": (n) =>
    returning(wrap(n >> 1, "(", "half", ",)"), `half = ${wrap((n + 1) >> 1, "(", "x", ",)")}\n`),
  "tuples as operands": (n) => returning(passing(wrap(n, "(", "1", ",)"))),
  "tuples in calls that Compact nests": (n) =>
    returning(
      "v6",
      chain(6, "x", (v) => passing(wrap(n, "(", v, ",)"))),
    ),
  annotations: (n) =>
    relaxFunction("y = x\nreturn y", `x: ${wrap(n, "R.Tuple(", "R.Object", ")")}`),
  callables: (n) =>
    relaxFunction("y = x\nreturn y", `x: ${wrap(n, "R.Callable((", "R.Object", ",), R.Object)")}`),
  dimensions: (n) =>
    returning(
      `R.shape([v${n}])`,
      chain(n, "n + 1", (v) => `T.min(n, ${v} + 1)`),
    ),
  constants: (n) =>
    returning(
      `R.const(v${n})`,
      chain(n, "[1]", (v) => `[${v}]`),
    ),
  attributes: (n) =>
    returning("x", `${chain(n, "[1]", (v) => `[${v}]`)}R.func_attr({"a": v${n}})\n`),
  "tuples in branches": (n) => elifs(n >> 1, wrap((n + 1) >> 1, "(", "x", ",)")),
};

function deepestAccepted(nest) {
  let [accepted, refused] = [1, 2 * relax.limits().nesting];
  while (refused - accepted > 1) {
    const middle = (accepted + refused) >> 1;
    const analysis = relax.open(nest(middle));
    analysis.close();
    if (analysis.ok) accepted = middle;
    else refused = middle;
  }
  return accepted;
}

test.each(Object.entries(NESTINGS))("the deepest %s read back from their print", (_, nest) => {
  const depth = deepestAccepted(nest);
  expect(depth).toBeGreaterThan(100);
  const errors = relax.analyze(nest(depth + 1)).diagnostics.filter((d) => d.severity === "error");
  expect(errors.map(({ code }) => code)).toEqual(["limit-exceeded"]);
  for (const view of ["canonical", "compact"]) {
    const { text } = relax.analyze(nest(depth), { view, width: 20 });
    expect(relax.compare(nest(depth), text).message).toMatch(/are .*equal/);
  }
});

import { applied, ask, errorsOf, hintsOf, main, relax, X } from "./cursor.js";

const firstError = (source) =>
  relax.analyze(source).diagnostics.find((d) => d.severity === "error");
const insertedFor = (source) =>
  firstError(source)
    .fix?.edits.map(({ insert }) => insert)
    .join("");
const calling = (callee) => main(X, `return ${callee}(x)`);

test.each([
  ["R.reshpe", "R.reshape"],
  ["R.nn.rleu", "R.nn.relu"],
  ["R.matmull", "R.matmul"],
  ["R.nn.ReLU", "R.nn.relu"],
  ["R.nn.layernorm", "R.nn.layer_norm"],
  ["R.relu", "R.nn.relu"],
  ["R.sub", "R.subtract"],
  ["R.mul", "R.multiply"],
  ["R.transpose", "R.permute_dims"],
  ["R.cat", "R.concat"],
])("%s is fixed to %s", (written, meant) => {
  expect(insertedFor(calling(written))).toBe(meant);
});

test.each(
  "log2 log1p expm1 erfc sinc cummax nansum hstack fmod logical_nand nn.rrelu nn.celu nn.softmin nn.conv4d view".split(
    " ",
  ),
)("R.%s is not taken for a slip of another operator", (name) => {
  expect(insertedFor(calling(`R.${name}`))).toBeUndefined();
});

test.each([
  ["another variable of a series", main(X, "k_proj = R.exp(x)", "return q_proj")],
  ["another numbered variable", main(X, "layer1 = R.exp(x)", "return layer2")],
  ["another width of a dtype", main('x: R.Tensor((4,), "bfloat36")', "return x")],
  ["a namespace that a variable hides", main(X, "R = x", "return x + 1")],
  [
    "a dimension that a variable hides",
    main(X, "n = R.exp(x)", 'y: R.Tensor((2, 5), "float32") = R.abs(n)', "return y"),
  ],
  [
    "an annotation with a comment in it",
    main(X, "y: R.Tensor(", "    (2, 5),  # rows", '    "float32") = R.abs(x)', "return y"),
  ],
  ["a slash in a comment", main(X, "n = T.int64()", "return R.shape([n  # a/b", "    / 2])")],
])("no fix rests on %s", (_, source) => {
  expect(insertedFor(source)).toBeUndefined();
});

test("Explain's cast drops the printed annotations that would undo it", () => {
  const printed = relax.analyze(
    main(X, "u = R.unique(x)", "v = R.exp(u)", "w = R.add(v, v)", "k = R.abs(x)", "return (w, k)"),
  ).text;
  const { fix } = ask("explain", printed.replace("w:", "‸w:")).lost;
  const fixed = applied(printed, fix.edits);
  expect(errorsOf(fixed)).toEqual([]);
  expect(fixed).toContain("u = R.match_cast(u, ");
  expect(fixed).toContain("k: R.Tensor(");
  expect(hintsOf(fixed)).toContain("w: (d0,) float32");
});

describe("a rename", () => {
  const DECLARED = "‸n = T.int64()";
  const rename = (source) => ask("rename", source, "rows");

  test.each([
    ["a bound", 'R.func_attr({"tir_var_upper_bound": {"n": 64}, "tir_non_negative_var": ["n"]})'],
    ["a lambda", "y = R.layout_transform(x, lambda i, j: (i % n, j))"],
  ])("reaches %s", (_, line) => {
    const source = main(X, DECLARED, line, "return x");
    const clean = source.replace("‸", "");
    expect(applied(clean, rename(source).edits)).toBe(clean.replace(/\bn\b/g, "rows"));
  });

  test.each([
    ["a loop", ["for i in range(n):", "    pass"]],
    ["a call of nothing", ['y = R.nothing(x, R.Tensor(("n",)), lambda i: i + n)']],
  ])("leaves no use behind in %s", (_, lines) => {
    const source = main(X, DECLARED, ...lines, "return x");
    const { edits, refusal } = rename(source);
    expect(refusal ?? applied(source.replace("‸", ""), edits)).not.toMatch(/[(" ]n\b/);
  });
});

test.each([
  ["sigmod", "T.sigmoid"],
  ["select", "T.Select"],
  ["sqr", undefined],
  ["rsqr", undefined],
  ["cbrt", undefined],
])("T.%s in a kernel is fixed to %s", (written, meant) => {
  const source = `@T.prim_func\ndef f(A: T.Buffer((4,))):\n    A[0] = T.${written}(A[1])\n`;
  expect(insertedFor(source)).toBe(meant);
});

test.each([
  ["A[row + 1] = A[cols]", undefined],
  ["A[row + 1] = A[cool]", "col"],
  ["A[row] = exp(A[col])", "T.exp"],
  ["A[row] = abs(A[col])", "T.abs"],
])("the wrong name in %s is fixed to %s", (statement, meant) => {
  const source = `@T.prim_func\ndef f(A: T.Buffer((4,))):\n    for row, col in T.grid(2, 2):\n        ${statement}\n`;
  expect(insertedFor(source)).toBe(meant);
});

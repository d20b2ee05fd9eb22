import { applied, ask, at, errorsOf, hintsOf, main, PASTES, X } from "./cursor.js";

const M = 'm: R.Tensor(("k", 4), "float32")';
const C = 'c: R.Tensor((), "bool")';

test("Explain gives the rule, its inputs and where each dimension came from", () => {
  const source = main(
    `${X}, w: R.Tensor((4, 8), "float32")`,
    "h = R.exp(x)",
    "‸y = R.matmul(h, w)",
    "return y",
  );
  at(source, ({ analysis, offset, text }) => {
    const explanation = analysis.explain(offset);
    expect(explanation.rule).toMatch(/^`R.matmul`: /);
    expect(explanation.inputs.map(text)).toEqual(["h", "w"]);
    expect(explanation.dimensions.map((d) => [d.value, d.origin, text(d)])).toEqual([
      ["n", "axis 0 of the parameter `x`", "x"],
      ["8", "axis 1 of the parameter `w`", "w"],
    ]);
    expect(explanation.lost).toBeUndefined();
  });
});

test("a computed dimension names the call that computed it", () => {
  const source = main(X, "f = R.flatten(x)", "‸y = R.exp(f)", "return y");
  expect(ask("explain", source).dimensions).toMatchObject([
    { value: "n * 4", origin: "computed by `R.flatten` for `f`" },
  ]);
});

test.each([
  ["a binding with an error", main(X, "‸y = R.exp(z)", "return y")],
  ["no binding", main(X, "‸return x")],
])("there is nothing to explain at %s", (_, source) => {
  expect(ask("explain", source)).toBeNull();
});

/** Applies the fix, and gives the loss and the last hint of `y` afterwards. */
function restored(marked) {
  const { lost } = ask("explain", marked);
  const source = marked.replace("‸", "");
  expect(errorsOf(source)).toEqual([]);
  const fixed = applied(source, lost.fix.edits);
  expect(errorsOf(fixed)).toEqual([]);
  return { ...lost, fixed, y: hintsOf(fixed).findLast((hint) => hint.startsWith("y: ")) };
}

const AFTER = ["‸y = R.exp(u)", "return y"];

test.each([
  ["data", X, ["u = R.unique(x)", ...AFTER], "u", /elements of a tensor/, "(d0,) float32"],
  ["broadcasting", `${X}, ${M}`, ["u = x + m", ...AFTER], "u", /`n` and `k`/, "(d0, 4) float32"],
  [
    "a parameter",
    'u: R.Tensor(ndim=2, dtype="int8")',
    ["‸y = u + u", "return y"],
    "u",
    /annotation gives no shape/,
    "(d0, d1) int8",
  ],
  [
    "a bare parameter",
    `${X}, u: R.Tensor`,
    ["‸y = R.exp(u)", "return y"],
    "u",
    /no shape or dtype/,
    "(d0,) float32",
  ],
  [
    "a dtype that a use tells",
    'u: R.Tensor((2,)), h: R.Tensor((2,), "float16")',
    ["‸y = u + h", "return y"],
    "u",
    /no dtype/,
    "(2,) float16",
  ],
  [
    "an annotation",
    X,
    ["u: R.Tensor(ndim=2) = R.exp(x)", ...AFTER],
    "u",
    /annotation/,
    "(n, 4) float32",
  ],
  [
    "a nested call",
    X,
    ["‸y = R.exp(R.unique(x))", "return y"],
    "R.unique(x)",
    /elements/,
    "(d0,) float32",
  ],
  [
    "a tuple's field",
    X,
    ["t = (x, R.unique(x))", "u = t[1]", ...AFTER],
    "R.unique(x)",
    /elements/,
    "(d0,) float32",
  ],
  [
    "a tuple parameter",
    't: R.Tuple(R.Tensor(ndim=1, dtype="float32"))',
    ["u = t[0]", ...AFTER],
    "t",
    /annotation/,
    "(d0,) float32",
  ],
  [
    "branches",
    `${X}, ${M}, ${C}`,
    ["if c:", "    u = x", "else:", "    u = m", ...AFTER],
    "u",
    /One branch/,
    "(d0, 4) float32",
  ],
  [
    "inside a branch",
    `${X}, ${C}`,
    ["if c:", "    a = R.unique(x)", "    u = a", "else:", "    u = R.flatten(x)", ...AFTER],
    "a",
    /elements/,
    "(d0,) float32",
  ],
  [
    "a packed call",
    X,
    ['u = R.call_pure_packed("f", x, sinfo_args=R.Tensor(ndim=2, dtype="float32"))', ...AFTER],
    "u",
    /declares/,
    "(d0, d1) float32",
  ],
  [
    "a dataflow block",
    X,
    ["with R.dataflow():", "    u = R.unique(x)  # é", "    R.output(u)", ...AFTER],
    "u",
    /elements/,
    "(d0,) float32",
  ],
  [
    "a parameter before a dataflow block",
    'u: R.Tensor(ndim=1, dtype="float32")',
    ["with R.dataflow():", "    ‸y = R.exp(u)", "    R.output(y)", "return y"],
    "u",
    /annotation/,
    "(d0,) float32",
  ],
  [
    "annotations all the way",
    X,
    [
      'u: R.Tensor(ndim=1, dtype="float32") = R.unique(x)',
      '‸y: R.Tensor(ndim=1, dtype="float32") = R.exp(u)',
      "return y",
    ],
    "u",
    /elements/,
    "(d0,) float32",
  ],
  [
    "names that are taken",
    `${X}, d0: R.Tensor(("d7",))`,
    ["u = R.unique(x)", ...AFTER],
    "u",
    /elements/,
    "(d8,) float32",
  ],
])("a loss through %s is named and restored", (_, parameters, lines, name, reason, y) => {
  const result = restored(main(parameters, ...lines));
  expect(result).toMatchObject({ name, y: `y: ${y}` });
  expect(result.reason).toMatch(reason);
});

test("the last variable of a branch is cast under the name that it has in the text", () => {
  const source = main(
    `${X}, ${C}`,
    "if c:",
    "    r = R.uni‸que(x)",
    "else:",
    "    r = x",
    "return r",
  );
  expect(restored(source).fixed).toContain("        r = R.match_cast(r, ");
});

test("a whole tuple is cast field by field", () => {
  const source = main(X, "‸y = R.unique(x, return_counts=True)", "return y");
  expect(restored(source).y).toBe("y: Tuple[(d0,) float32, (d1,) int64]");
});

test("a guess says that it is one", () => {
  expect(restored(main("u: R.Tensor", ...AFTER)).fix.title).toMatch(/a guess/);
});

test.each([
  ["a guessed rank might be rejected", main("‸u: R.Tensor", "y = R.sum(u, axis=2)", "return y")],
  ["the statement shares its line", main(X, "u = R.unique(x); ‸y = R.exp(u)", "return y")],
])("there is advice but no fix where %s", (_, source) => {
  const { lost } = ask("explain", source);
  expect(lost.fix).toBeUndefined();
  expect(lost.reason).toContain("R.match_cast");
});

test("nothing is lost in a value that never had a shape", () => {
  expect(ask("explain", main("o: R.Object", "‸y = o", "return y")).lost).toBeUndefined();
});

test.each(PASTES)("the fix keeps the paste's form: %s", (_, paste) => {
  const before = main(X, "u = R.unique(x)", ...AFTER);
  const after = main(
    X,
    "u = R.unique(x)",
    "d0 = T.int64()",
    'u = R.match_cast(u, R.Tensor((d0,), dtype="float32"))',
    "y = R.exp(u)",
    "return y",
  );
  expect(restored(paste(before)).fixed).toBe(paste(after));
});

import { ask, at, main, PASTES, X } from "./cursor.js";

const TENSOR = 'R.Tensor((n, 4), dtype="float32")';
const hovered = (marked) =>
  at(marked, ({ analysis, offset, text }) => {
    const hover = analysis.hover(offset);
    return hover && { ...hover, text: text(hover) };
  });

test.each([
  ["a use", "y = R.exp(‸x)", "x", TENSOR],
  ["a definition", "y‸ = R.exp(x)", "y", TENSOR],
  [
    "a nested call",
    "y = R.exp(R.sum(x, ax‸is=0))",
    "R.sum(x, axis=0)",
    'R.Tensor((4,), dtype="float32")',
  ],
  ["sugar", "y = R.exp(x ‸+ x)", "x + x", TENSOR],
  ["a constant", "y = R.add(x, R.const(1‸.0))", "R.const(1.0)", 'R.Tensor((), dtype="float32")'],
  ["a shape", "y = R.reshape(x, (n, ‸2, 2))", "(n, 2, 2)", "R.Shape([n, 2, 2])"],
  ["a tuple", "y = (x,‸ x)", "(x, x)", `R.Tuple(${TENSOR}, ${TENSOR})`],
  ["a symbol", "y = R.shape([‸n])", "n", "R.Prim(value=n)"],
])("hover on %s", (_, line, text, structInfo) => {
  expect(hovered(main(X, line, "return y"))).toMatchObject({ text, structInfo });
});

test("hover on a parameter's annotation", () => {
  expect(hovered(main('x: R.Ten‸sor(("n", 4), "float32")', "return x"))).toMatchObject({
    title: "x",
    structInfo: TENSOR,
  });
});

test("hover on an operator gives its entry, its result and the explanation", () => {
  expect(hovered(main(X, "y = R.nn.re‸lu(x)", "return y"))).toMatchObject({
    text: "R.nn.relu",
    structInfo: TENSOR,
    operator: { name: "R.nn.relu" },
    explanation: { name: "y" },
  });
});

test.each([
  ["a half-typed call", "", "y = R.mat‸mul(x, ", "R.matmul"],
  ["a call with an error", "", "y = R.mat‸mul(x, z)", "R.matmul"],
  ["a helper", "", "y = R.lin‸ear(x, x)", "R.linear"],
  ["an import alias", "from tvm import relax as rx\n", "y = rx.op.e‸xp(x)", "R.exp"],
])("hover names the operator of %s", (_, imports, line, name) => {
  expect(hovered(imports + main(X, line, "return y")).operator.name).toBe(name);
});

test("hover on a global gives its signature", () => {
  const source = `@I.ir_module
class M:
    @R.function
    def f(x: R.Tensor((2,), "int8")):
        return x
    @R.function
    def main(x: R.Tensor((2,), "int8")):
        return M.‸f(x)
`;
  expect(hovered(source)).toMatchObject({
    text: "f",
    structInfo: expect.stringMatching(/^R.Callable/),
  });
});

test.each([
  ["a comment", main(X, "y = x  # R.e‸xp", "return y")],
  ["a keyword", main(X, "re‸turn x")],
  ["prose", `Some te‸xt.\n\n${main(X, "return x")}`],
  ["an empty text", "‸"],
])("there is no hover on %s", (_, marked) => {
  expect(ask("hover", marked)).toBeNull();
});

test.each(PASTES)("hover has the paste's offsets: %s", (_, paste) => {
  const source = main(X, "é = R.exp(x)", 'y = (R.str("😀"), ‸é)', "return y");
  expect(hovered(paste(source))).toMatchObject({ text: "é", structInfo: TENSOR });
});

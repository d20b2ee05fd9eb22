/** What all operators share: binding, shorthands, spelling and messages. */
import { applyFix } from "../language/expectations.js";
import { analyzeCall, outcome, relax, rows } from "./rules.js";

const X = "x: f32[n, 4]";

test.each(
  rows(`
    R.sum(x, 1) | 0.25 | R.sum(x, axis=[1], keepdims=False)
    R.sum(keepdims=1, x=x) | 0.25 | R.sum(x, axis=None, keepdims=True)
    R.nn.leakyrelu(x, 1) | 0.25 | R.nn.leakyrelu(x, alpha=1.0)
    R.nn.relu6(x) | 0.25 | R.clip(x, R.prim_value(0), R.prim_value(6))
    R.zeros([n, 2], "int8") | 0.25 | R.zeros(R.shape([n, 2]), dtype="int8")
    R.cumsum(x, 0, exclusive=None) | 0.25 | R.cumsum(x, axis=0, dtype="void", exclusive=False)
    R.unique(x) | 0.26 | R.unique(x, True, False, False, False)
    R.add(x, T.float32(1.0)) | 0.26 | R.add(x, T.float32(1.0))
    R.cumsum(x, 0) | 0.26 | R.cumsum(x, axis=0, dtype=None, exclusive=False)
    R.layout_transform(x, lambda i, j: [j, i]) | 0.26 | R.layout_transform(x, index_map=T.index_map(lambda i, j: (j, i)), pad_value=None)`),
)("%s is printed for %s", (call, dialect, expected) => {
  expect(analyzeCall(X, call, dialect).printed).toBe(expected);
});

test.each([
  ["R.reverse_sequence(x, lengths)", "0.25"],
  ["R.layout_transform(x, lambda i, j: (j, i), axis_separators=[1])", "0.26"],
])("%s has no spelling in %s", (call, dialect) => {
  const { diagnostics } = analyzeCall(`${X}; lengths: i64[n]`, call, dialect);
  expect(diagnostics.map(({ code }) => code)).toEqual(["no-spelling"]);
});

test.each(
  rows(`
    R.add(x) | argument-count
    R.exp(x, x) | argument-count
    R.sum(x, 0, axis=1) | argument-count
    R.sum(x, along=1) | unknown-keyword
    R.sum(x, axis="last") | argument-kind
    R.sum(x, axis=[n]) | argument-kind
    R.permute_dims(x, 1) | argument-kind
    R.zeros((6), "int8") | argument-kind
    R.exp(R.split(x, 2, 1)) | argument-kind
    R.concat((x, R.shape([1]))) | argument-kind
    R.add(R.exp(missing), x) | undefined-name`),
)("%s gives one error, %s", (call, code) => {
  expect(outcome(X, call)).toBe(code);
});

test.each([
  "R.sum(x, keepdim=True)",
  "R.sum(x, dim=1)",
  "R.add(x, 1)",
  'R.topk(x, ret_type="value")',
])("the fix repairs %s", (call) => {
  const { source, errors } = analyzeCall(X, call);
  expect(errors).toHaveLength(1);
  expect(relax.analyze(applyFix(source, errors[0].fix)).diagnostics).toEqual([]);
});

test("a mismatch names both values, and where each came from", () => {
  const { errors } = analyzeCall("x: f32[n, 784]; w: f32[512, 10]", "R.matmul(R.nn.relu(x), w)");
  expect(errors[0].message).toMatch(/has 784 columns but `w` has 512 rows$/);
  expect(errors[0].related.map(({ message }) => message)).toEqual([
    "784 comes from the parameter `x`",
    "512 comes from the parameter `w`",
  ]);
});

test("what is unknown about an omitted constant is no error", () => {
  const constant = 'metadata["relax.expr.Constant"][0]';
  for (const call of [
    `R.full((2,), ${constant})`,
    `R.where(${constant}, x, x)`,
    `R.permute_dims(${constant}, [1, 0])`,
  ])
    expect(analyzeCall(X, call).errors).toEqual([]);
});

test("a reduction that TVM cannot lower is a warning, and the call keeps its result", () => {
  const call = 'R.scatter_elements(x, i, x, reduction="updates")';
  const { diagnostics, structInfo } = analyzeCall("x: f32[4]; i: i64[4]", call);
  expect(diagnostics.map(({ severity, code }) => [severity, code])).toEqual([
    ["warning", "unknown-option"],
  ]);
  expect(structInfo).toBe('R.Tensor((4,), dtype="float32")');
});

test("an extent that is worked out as 0 is not printed as the 0 that copies", () => {
  const { structInfo, printed } = analyzeCall("x: f32[n, 0]", "R.reshape(x, (-1, n, 2))");
  expect(structInfo).toBe('R.Tensor((0, n, 2), dtype="float32")');
  expect(printed).toBe("R.reshape(x, [-1, n, 2])");
});

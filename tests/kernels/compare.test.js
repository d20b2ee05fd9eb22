import { python, relax } from "../printing/print.js";

const KERNEL = python`
  @T.prim_func(private=True, s_tir=True)
  def k(a: T.handle, B: T.Buffer((64,), "float32")):
      T.func_attr({"tirx.noalias": True, "op_pattern": 2})
      m, n = T.int64(), T.int64()
      A = T.match_buffer(a, (n, m))
      for i, j in T.grid(n, m):
          with T.sblock("sum"):
              vi, vj = T.axis.remap("SR", [i, j])
              B[vi] = B[vi] + A[vi, vj] * T.float32(2.0)
      for i in range(4):
          B[i] = B[0]
`;

function edited(...pairs) {
  const text = pairs.reduce((soFar, [from, to]) => soFar.replaceAll(from, to), KERNEL);
  expect(text).not.toBe(KERNEL);
  return text;
}

const REMAP = 'vi, vj = T.axis.remap("SR", [i, j])';

test.each([
  ["renamed", [/\bA\b/g, "X"], [/\bB\b/g, "A"], [/\ba\b/g, "h"], ["vi", "w"], ['"sum"', '"s"']],
  ["with another name in one loop", ["i in range", "z in range"], ["B[i]", "B[z]"]],
  [
    "with declarations in another order",
    ["m, n = T.int64(), T.int64()", "n, m = T.int64(), T.int64()"],
  ],
  [
    "in an older dialect",
    [", s_tir=True", ""],
    ["sblock", "block"],
    ["tirx", "tir"],
    ['((64,), "float32")', '[64, "float32"]'],
    [": True", ": T.bool(True)"],
  ],
  [
    "with defaults and synonyms",
    ["(n, m))\n", '[n, m], dtype="float32")\n'],
    ["range(", "T.serial(0, "],
  ],
  ["with a bare literal", ["T.float32(2.0)", "2"]],
  [
    "with nested loops",
    ["for i, j in T.grid(n, m):", "for i in range(n):\n      for j in range(m):"],
  ],
  ["with single axes", [REMAP, "vi = T.axis.spatial(n, i); vj = T.axis.reduce(m, j)"]],
  ["with the inferred regions", [REMAP, `${REMAP}; T.reads(B[vi], A[vi, vj]); T.writes(B[vi])`]],
  ["with a constant from outside", ["@T", "FOUR = 4\n@T"], ["range(4)", "range(FOUR)"]],
])("kernels are equal %s", (_, ...edits) => {
  expect(relax.compare(KERNEL, edited(...edits)).verdict).toBe("equal");
});

test.each([
  [["A[vi, vj]", "A[vj, vi]"], "k, statement 1, block sum: vi against vj"],
  [["T.grid(n, m)", "T.grid(m, n)"], "k, statement 1, loop i, extent: n against m"],
  [["range(4)", "T.parallel(4)"], "k, statement 2, loop i: serial against parallel"],
  [['"SR"', '"SS"'], "k, statement 1, block sum, axis vj: reduce against spatial"],
  [
    ["2.0", "2.0000000001"],
    "k, statement 1, block sum: T.float32(2.0) against T.float32(2.0000000001)",
  ],
  [['(64,), "float32"', '(64,), "float64"'], "k, parameter 2, B: float32 against float64"],
  [["m, n = T.int64()", "m, n = T.int32()"], "k, parameter 1, A, dimension 1: int64 against int32"],
  [[": 2}", ": 3}"], "k, attributes, op_pattern: 2 against 3"],
  [["private=True, ", ""], "k: private against public"],
  [
    [REMAP, `${REMAP}; T.reads(A[vi, vj])`],
    "k, statement 1, block sum, T.reads: 2 regions against 1 region",
  ],
  [
    ["B[i] = B[0]", "B[i] = B[0]; B[i] = B[1]"],
    "k, statement 2, statement 2: nothing against a store",
  ],
])("with %j they differ", (edit, message) => {
  expect(relax.compare(KERNEL, edited(edit)).difference.message).toBe(message);
});

test("a helper from outside leaves the verdict undecided", () => {
  const helped = (factor) =>
    edited(["@T", `def scale(x):\n    return x * ${factor}\n\n@T`], ["B[0]", "scale(B[0])"]);
  for (const other of [helped(2), helped(3), KERNEL]) {
    expect(relax.compare(helped(2), other)).toMatchObject({
      verdict: "undecided",
      message: expect.stringContaining("`k` takes `scale` from outside itself"),
    });
  }
});

test("kernels are aligned where they differ", () => {
  const other = edited([/\bA\b/g, "X"], ["vi", "w"], ['"sum"', '"s"'], ["B[0]", "B[1]"]);
  const { a, b } = relax.align(KERNEL, other);
  expect(b).toBe(a.replaceAll("B[0]", "B[1]"));
});

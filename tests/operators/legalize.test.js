/** The form of the kernels that definitions build, and where they build none. */
import { exampleFor } from "./examples.js";
import { relax } from "./rules.js";
import { f32, i64, legalized, programOf, runText, valueOf } from "./values.js";

const lower = (parameters, call) =>
  legalized(`@R.function\ndef main(${parameters}):\n    y = ${call}\n    return y\n`);
const loopsOf = (text) =>
  Array.from(text.matchAll(/ in (?:T\.grid|range)\((.*)\):/g), (m) =>
    m[1].replace(/T\.int64\((\d+)\)/g, "$1"),
  );
const kernelsOf = (text) => Array.from(text.matchAll(/@T\.prim_func.*\n +def (\w+)/g), (m) => m[1]);

test("a reduction has its loops last, and starts from its identity", () => {
  const text = lower(
    'a: R.Tensor((2, 3), "float32"), b: R.Tensor((3, 4), "float32")',
    "R.matmul(a, b)",
  );
  expect(loopsOf(text)).toEqual(["2, 4, 3"]);
  expect(text).toContain('T.axis.remap("SSR"');
  expect(text).toMatch(/T\.init\(\):\n.* = T\.float32\(0\.0\)/);
});

test("each stage has its own loops, and a buffer unless it is the output", () => {
  const text = lower('a: R.Tensor((2, 3), "float32")', "R.nn.softmax(a)");
  expect(loopsOf(text)).toEqual(["2, 3", "2, 3", "2, 3", "2, 3"]);
  expect(text.match(/alloc_buffer/g)).toHaveLength(3);
});

test("a symbol that stands alone in no shape is passed in `tir_vars`", () => {
  const parameters = 's: R.Shape(["n"]), a: R.Tensor(("n * 2",), "float32")';
  expect(lower(parameters, "R.exp(a)")).toContain("tir_vars=R.shape([n])");
  expect(lower('a: R.Tensor(("n",), "float32")', "R.exp(a)")).not.toContain("tir_vars");
});

test("calls share a kernel only if their literals and attributes are the same", () => {
  const call = "R.stack((a + R.const(1.0), a + R.const(2.0), a + R.const(1.0), R.flip(a, 0)))";
  const source = programOf(call, [f32([1, 2])]);
  expect(kernelsOf(legalized(source)).sort()).toEqual(["add", "add1", "flip", "stack"]);
  expect(
    valueOf(
      "R.add(R.sum(a, 0), R.sum(a, 1))",
      f32([
        [1, 2],
        [3, 4],
      ]),
    ),
  ).toEqual([7, 13]);
});

test.each([
  ['a: R.Tensor(ndim=2, dtype="float32")', "R.exp(a)"],
  ["a: R.Tensor((2,))", "R.exp(a)"],
  ['a: R.Tensor((2,), "float32x4")', "R.negative(a)"],
  [`a: R.Tensor((${"1, ".repeat(65)}), "float32")`, "R.exp(a)"],
  ['a: R.Tensor((4,), "float32")', "R.sort(a)"],
  ['a: R.Tensor((1, 1, 4), "float32")', "R.nn.conv1d_transpose(a, a, dilation=2)"],
])("%s: %s gets no kernel", (parameters, call) => {
  const text = lower(parameters, call);
  expect(kernelsOf(text)).toEqual([]);
  expect(text).toContain(call.slice(0, call.indexOf("(")));
});

test.each([
  ["R.sum(a, 1)", [0, 0]],
  ["R.prod(a, 1)", [1, 1]],
  [
    "R.matmul(a, R.permute_dims(a))",
    [
      [0, 0],
      [0, 0],
    ],
  ],
  ["R.size(R.nonzero(a))", 0],
])("%s reduces an empty axis to its identity", (call, expected) => {
  expect(valueOf(call, f32([[], []]))).toEqual(expected);
});

test("thousands of tensors are joined by a kernel that reads back", () => {
  const inputs = [i64([1]), i64([2, 3])];
  const source = programOf(`R.sum(R.concat((${"a, b, ".repeat(600)})))`, inputs);
  expect(runText(legalized(source), inputs)).toBe(3600);
});

test("a long range becomes a kernel, and a short one a constant", () => {
  expect(kernelsOf(lower("", "R.arange(1 << 40)"))).toEqual(["arange"]);
  expect(lower("", "R.arange(3)")).toContain('R.const([0, 1, 2], "int64")');
});

test.each([
  "R.mean(a, 1)",
  "R.flatten(a)",
  "R.concat((a, a), 1)",
  "R.split(a, 2, 1)",
  "R.strided_slice(a, [1], [-2], [99])",
  "R.nn.pad(a, [0, 1, 1, 0])",
  "R.cumsum(a)",
  "R.median(a, 1)",
])("%s gives the same for symbolic shapes", (call) => {
  const inputs = [
    f32([
      [3, 1, 2],
      [6, 5, 4],
    ]),
  ];
  const text = legalized(programOf(call, inputs, true));
  expect(kernelsOf(text)).toHaveLength(1);
  expect(runText(text, inputs)).toEqual(valueOf(call, ...inputs));
});

test("sorting agrees with JavaScript's at every length up to 40", () => {
  for (let length = 1; length <= 40; length++) {
    const keys = Array.from({ length }, (_, i) => (i * i * 31 + length * 7) % 11);
    const order = [...keys.keys()].sort((i, j) => keys[i] - keys[j]);
    const distinct = [...new Set(order.map((i) => keys[i]))];
    expect(valueOf("R.argsort(a)", i64(keys))).toEqual(order);
    expect(valueOf("R.unique(a)", i64(keys))).toEqual(distinct);
  }
});

test.each(relax.operators())("the kernel of $name is of the kind $fusion", ({ name, fusion }) => {
  const { ok, text } = relax.transform(exampleFor(name), ["LegalizeOps", "AnnotateTIROpPattern"]);
  expect(ok).toBe(true);
  const pattern = text.match(/"op_pattern": (\d)/)?.[1];
  if (!pattern || fusion === "opaque") return;
  expect(text.includes("T.init()")).toBe(fusion === "reduction" || fusion === "complex");
  if (fusion === "elementwise") expect(pattern).toBe("0");
  if (fusion === "broadcast") expect(pattern).toMatch(/[01]/);
});

test.each(["i, j // -2", "i // -2, j", "i, j % -2", "i, j * -1"])(
  "the layout (%s) has only a rank",
  (map) => {
    const call = `R.layout_transform(a, lambda i, j: (${map}))`;
    const { ok, text } = relax.analyze(programOf(call, [f32([[1, 2, 3, 4]])]), { width: 200 });
    expect([ok, text]).toEqual([
      true,
      expect.stringContaining('-> R.Tensor(dtype="float32", ndim=2)'),
    ]);
  },
);

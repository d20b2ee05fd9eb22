/** A symbolic size may be 0, and no pass changes what a program then gives. */
import { kernel, main, module, relax, tensor, valueOf } from "./support.js";

const PARAMS = Object.entries({
  x: '"n", 3',
  y: '3, "n"',
  image: '1, "n", 4, 4',
  weight: '2, "n", 3, 3',
  query: "1, 2, 2, 4",
  key: '1, "n", 2, 4',
})
  .map(([name, shape]) => `${name}: R.Tensor((${shape}), "float32")`)
  .join(", ");

test.each([
  ["R.sum(x)", [0]],
  ["R.prod(x, axis=0)", [1, 1, 1]],
  ["R.mean(y, axis=1)", [NaN, NaN, NaN]],
  ["R.argmax(x, axis=0)", [-1, -1, -1]],
  ["R.exp(R.matmul(y, x))", Array(9).fill(1)],
  ["R.nn.conv2d(image, weight)", Array(8).fill(0)],
  ["R.nn.attention(query, key, key)", Array(16).fill(0)],
  ["R.nn.rms_norm(y, R.sum(x, axis=1), axes=-1)", []],
])("%s over no elements is the same before and after lowering", (call, expected) => {
  const body = ["with R.dataflow():", `    z = ${call}`, "    R.output(z)", "return z"];
  const source = module(main(PARAMS, ...body));
  const lowered = ["LegalizeOps", "cpu"].map((pass) => relax.transform(source, [pass]).text);
  for (const text of [source, ...lowered]) {
    expect(valueOf(text, undefined, { sizes: { n: 0 } })).toEqual(expected);
  }
});

test("a block that has no spatial element runs no `T.init`", () => {
  const source = kernel(
    "total",
    'y: T.Buffer((1,), "int32"), n: T.int32',
    "for i, k in T.grid(n, n):",
    '    with T.sblock("y"):',
    '        vi, vk = T.axis.remap("SR", [i, k])',
    "        with T.init():",
    "            y[vi] = 0",
    "        y[vi] = y[vi] + vk",
  );
  expect(valueOf(source, [tensor("int32", [1], [7]), 0])[0]).toEqual([7]);
});

/** Inputs that are given, typed or made up. */
import {
  faultOf,
  floats,
  kernel,
  main,
  module,
  plain,
  relax,
  tensor,
  valueOf,
  vector,
} from "./support.js";

const echo = (sinfo) => main(`x: ${sinfo}`, "return x");
const MATRIX = 'R.Tensor(("n", 2), "float32")';

test.each([
  [MATRIX, "[[1, 2.5], [-3, 1e2]]", [1, 2.5, -3, 100]],
  [MATRIX, "  [[1, 2],\r\n [3, 4],]  # rows\r\n", [1, 2, 3, 4]],
  [MATRIX, "7", Array(8).fill(7)],
  [vector(2), "nan, -inf", [NaN, -Infinity]],
  [vector(2, "bool"), "[True, 0]", [1, 0]],
  ["R.Shape(ndim=2)", "(2, 3)", { dims: [2, 3] }],
  ['R.Prim("float32")', "2", 2],
  [`R.Tuple(${vector(1)}, R.Prim("int64"))`, "([1], 2)", [[1], 2]],
  [MATRIX, "\r\n  [1, 2], # first\r\n\t[3, 4]\n", [1, 2, 3, 4]],
])("%s takes the literal %j", (sinfo, text, value) => {
  expect(valueOf(echo(sinfo), [text])).toEqual(value);
});

test.each([
  [MATRIX, "[[1, 2], [3]]", /rows of `x`/],
  [MATRIX, "[[1. 2.]]", /not a Python literal/],
  [MATRIX, "[[1, 2], [3", /literal: this `\[` is never closed$/],
  [MATRIX, "[[1, 2]]]", /literal: this `]` closes no bracket$/],
  [MATRIX, "1 +", /literal: [^)]*$/],
  [MATRIX, "[1, 2]),([3, 4]", /not a Python literal/],
  [MATRIX, "[[1, os.getpid()]]", /`os.getpid\(\)` where a number/],
  [MATRIX, "[".repeat(5000), /not a Python literal/],
  [MATRIX, "", /`x` is a tensor of shape \(0,\)/],
  [vector(1, "int8"), "[200]", /200, which int8 cannot hold/],
  ['R.Prim("int64")', 1.5, /1.5, which int64 cannot hold/],
  [MATRIX, floats(1, 2), /shape \(2,\).*must be R.Tensor\(\(n, 2\)/],
  [vector(2), tensor("float64", [2], [1, 2]), /dtype float64/],
  [vector(2), tensor("float32", [2], [1]), /1 elements, which do not fill its shape \(2,\)/],
  [vector(2), tensor("float33", [2], [1, 2]), /`float33`/],
  [vector(2), tensor("float32", [-2], []), /shape \(-2,\)/],
])("%s refuses case %#", (sinfo, input, message) => {
  expect(faultOf(echo(sinfo), [input])).toMatchObject({
    code: "run-input",
    at: "x",
    message: expect.stringMatching(message),
  });
});

test("inputs go by position or by name, and the rest is made up to fit", () => {
  const source = main(`x: ${vector()}, y: ${vector()}`, "return x");
  expect(valueOf(source, { y: floats(1, 2, 3) })).toHaveLength(3);
  expect(
    relax.run(source, { inputs: [undefined, "[1]"] }).inputs.map(({ madeUp }) => madeUp),
  ).toEqual([true, false]);
  expect(faultOf(source, [floats(1)]).message).toBe("`main` takes 2 inputs, but it is given 1");
  expect(faultOf(source, { z: "1" }).message).toBe("`main` has no parameter `z`");
  expect(faultOf(source, ["[1]", "[1, 2]"]).message).toContain("where `n` is 1");
});

test("made-up inputs follow the seed and the sizes", () => {
  const made = (options) => valueOf(echo(vector()), undefined, options);
  expect(made()).toEqual(made({ seed: 0, sizes: { n: 4 } }));
  expect(made({ seed: 1 })).not.toEqual(made());
  const many = made({ sizes: { n: 1000 } });
  expect([Math.min(...many), Math.max(...many)]).toEqual([
    expect.closeTo(-1, 1),
    expect.closeTo(1, 1),
  ]);
});

test("an input of unknown shape takes that of its cast", () => {
  const source = main("x: R.Object", 'y = R.match_cast(x, R.Tensor((2, 3), "int32"))', "return y");
  expect(relax.run(source).value).toMatchObject({ dtype: "int32", shape: [2, 3] });
});

test("or the dtype of what it is combined with", () => {
  const { value } = relax.run(main("x: R.Tensor(ndim=2)", "return R.add(x, R.const(1))"));
  expect(value).toMatchObject({ dtype: "int32", shape: [4, 4] });
});

describe.each([[[]], [["zero"]], [["cpu"]]])("after the passes %j, made-up inputs", (passes) => {
  const run = (params, ...lines) => {
    const source = module(
      main(
        params,
        "with R.dataflow():",
        ...lines.map((line) => `    ${line}`),
        "    R.output(y)",
        "return y",
      ),
    );
    const result = relax.run(relax.transform(source, passes).text);
    expect(result.diagnostics.filter(({ fromRun }) => fromRun)).toEqual([]);
    return plain(result.value);
  };

  test("index within their table, and reach all of it", () => {
    const params = `i: R.Tensor((8, 8), "int32"), p: R.Tuple(${vector(3)}, ${vector(50)})`;
    expect(new Set(run(params, "y = R.take(p[0], R.reshape(i, (64,)))")).size).toBe(3);
    expect(new Set(run(params, "y = R.take(p[1], i)")).size).toBeGreaterThan(20);
  });

  test("are no zero divisor and no negative variance", () => {
    expect(
      run(`a: ${vector(99, "int32")}, b: ${vector(99, "int32")}`, "y = R.floor_divide(a, b)"),
    ).toHaveLength(99);
    const scales = ["g", "b", "m", "v"].map((name) => `${name}: ${vector(16)}`).join(", ");
    const y = run(
      `x: R.Tensor((1, 16, 1, 1), "float32"), ${scales}`,
      "y = R.nn.batch_norm(x, g, b, m, v, axis=1, training=False)[0]",
    );
    expect(y.every(Number.isFinite)).toBe(true);
  });
});

test("made-up weights keep a deep model at a usual size", () => {
  const layers = Array.from({ length: 60 }, (_, i) => i);
  const weights = layers.map((i) => `w${i}: R.Tensor((64, 64), "float32")`).join(", ");
  const y = valueOf(
    main(
      `x: R.Tensor((1, 64), "float32"), ${weights}`,
      ...layers.map((i) => `x = R.matmul(x, w${i})`),
      "return x",
    ),
  );
  expect(Math.abs(Math.log10(Math.max(...y)))).toBeLessThan(2);
});

test("the output of a kernel starts at zero, unless it has nothing else to work on", () => {
  const add = (params, value) =>
    kernel("k", params, "for i in range(2):", `    B[i] = B[i] + ${value}`);
  const [a, b] = valueOf(add('A: T.Buffer((2,), "float32"), B: T.Buffer((2,), "float32")', "A[i]"));
  expect(b).toEqual(a);
  expect(valueOf(add('B: T.Buffer((2,), "float32")', "B[i]"))).toEqual([a.map((it) => 2 * it)]);
});

describe("omitted constants", () => {
  const CONSTANT = 'metadata["relax.expr.Constant"][0]';
  const using = (call, shape) =>
    main(
      'x: R.Tensor((1, 3, 8, 8), "float32")',
      `y: R.Tensor(${shape}, "float32") = ${call.replaceAll("C", CONSTANT)}`,
      "return y",
    );

  test.each([
    ["C", [2, 5]],
    ["R.add(x, C)", [1, 3, 8, 8]],
    ["R.matmul(x, C)", [1, 3, 8, 5]],
    ["R.permute_dims(C)", [2, 5]],
    ["R.nn.conv2d(x, C)", [1, 6, 4, 4]],
    ["R.nn.conv2d(x, C, groups=3, padding=1)", [1, 3, 8, 8]],
    ["R.nn.layer_norm(x, C, C, axes=[-1])", [1, 3, 8, 8]],
  ])("are made up for %s, and the result says so", (call, shape) => {
    expect(relax.run(using(call, `(${shape})`))).toMatchObject({
      value: { shape },
      madeUpConstants: true,
      diagnostics: expect.arrayContaining([expect.objectContaining({ code: "made-up-constant" })]),
    });
  });

  test("take their shape from a kernel's signature", () => {
    const copy = kernel(
      "k",
      'A: T.Buffer((3,), "float32"), B: T.Buffer((1,), "float32")',
      "B[0] = A[2]",
    );
    expect(
      valueOf(module(copy, main("", `return R.call_tir(Module.k, (${CONSTANT},), ${vector(1)})`))),
    ).toHaveLength(1);
  });

  test("take their shape from a declared result", () => {
    const source = `@R.function\ndef main() -> R.Tuple(${vector(3)}):\n    return (${CONSTANT},)\n`;
    expect(valueOf(source)[0]).toHaveLength(3);
  });

  test("are refused where nothing tells their shape", () => {
    expect(faultOf(main("", `return R.exp(${CONSTANT})`))).toMatchObject({
      code: "cannot-run",
      at: CONSTANT,
    });
  });
});

describe("made-up indices", () => {
  const DATA = 'x: R.Tensor(("n", "m"), "float32")';
  const indices = (shape) => `i: R.Tensor(${shape}, "int64")`;
  const sizes = { n: 2, m: 9 };

  test.each([
    ["(20, 2)", "R.gather_nd(x, i)"],
    ["(20,)", "R.index_tensor(x, (i, i))"],
    ["(20,)", "R.index_tensor(R.permute_dims(x), (i,))"],
    ["(20,)", 'R.take(x, i, 0, "wrap")'],
    ["(20,)", "(R.take(x, i, 1), R.take(x, i, 0))"],
    ["(20,)", "(R.take(x, i, 0), R.take(x, i, 1))"],
  ])("of %s fit %s, and are the same once it is lowered", (shape, call) => {
    const source = main(`${DATA}, ${indices(shape)}`, `return ${call}`);
    const { text } = relax.transform(source, ["cpu"]);
    expect(valueOf(text, undefined, { sizes })).toEqual(valueOf(source, undefined, { sizes }));
  });

  test("fit a callee that gives its symbols other names", () => {
    const swapped = 'x: R.Tensor(("m", "n"), "float32")';
    const pick = main(`${swapped}, ${indices("(20,)")}`, "return R.take(x, i, 0)").replace(
      "main",
      "pick",
    );
    const source = module(
      pick,
      main(`${DATA}, ${indices("(20,)")}`, "return (Module.pick(x, i), i)"),
    );
    expect(new Set(valueOf(source, undefined, { sizes })[1])).toEqual(new Set([0, 1]));
  });
});

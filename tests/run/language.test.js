/** Each construct of Relax runs. */
import {
  define,
  faultOf,
  floats,
  impure,
  kernel,
  main,
  module,
  relax,
  tensor,
  valueOf,
  vector,
} from "./support.js";

const INT = 'R.Tensor((), "int32")';
const DOUBLE = kernel(
  "double",
  'A: T.Buffer((3,), "float32"), B: T.Buffer((3,), "float32")',
  "for i in range(3):",
  "    B[i] = A[i] * T.float32(2)",
);

test("a tensor comes back as a typed array with its dtype and shape", () => {
  const source = main('x: R.Tensor(("n", 2), "float32")', "return R.matmul(x, R.permute_dims(x))");
  const { value, sizes } = relax.run(source, { inputs: [tensor("float32", [2, 2], [1, 2, 3, 4])] });
  expect(value).toEqual(tensor("float32", [2, 2], Float32Array.of(5, 11, 11, 25)));
  expect(sizes).toEqual({ n: 2 });
});

test.each([
  ["float16", [0.1, 65504], Float32Array.of(0.199951171875, Infinity)],
  ["bfloat16", [1.01, 2], Float32Array.of(2.015625, 4)],
  ["float64", [0.1, 2], Float64Array.of(0.2, 4)],
  ["int8", [100, -3], Int8Array.of(-56, -6)],
  ["uint16", [40000, 1], Uint16Array.of(14464, 2)],
  ["int64", [2n ** 61n + 1n, 3], BigInt64Array.of(2n ** 62n + 2n, 6n)],
])("%s rounds or wraps", (dtype, data, sum) => {
  const { value } = relax.run(main(`x: ${vector(2, dtype)}`, "return R.add(x, x)"), {
    inputs: [tensor(dtype, [2], data)],
  });
  expect(value.data).toEqual(sum);
});

test("shapes, scalars and tuples go in and come out", () => {
  const source = main(
    's: R.Shape(["a", "b"]), k: R.Prim(value="m"), t: R.Tuple(R.Prim("float32"), R.Prim("bool"))',
    "a, b, m = T.int64(), T.int64(), T.int64()",
    "return (R.shape([b, a * m]), R.prim_value(m << 2), t[0], t[1], R.prim_value(m * 4503599627370496))",
  );
  expect(valueOf(source, [{ dims: [2, 3] }, 5, [0.5, true]])).toEqual([
    { dims: [3, 10] },
    20,
    0.5,
    true,
    5n << 52n,
  ]);
});

test("a cast gives a symbol the extent that the data has made", () => {
  const source = main(
    `x: ${vector()}`,
    "m = T.int64()",
    'u = R.match_cast(R.unique(x), R.Tensor((m,), "float32"))',
    "return (u, R.sum(R.ones((m * 2,), 'float32')))",
  );
  expect(valueOf(source, [floats(3, 1, 3)])).toEqual([[1, 3], [4]]);
});

test("a symbol of a branch is free again after it", () => {
  const source = main(
    `c: R.Prim("bool"), x: R.Tensor(ndim=1), y: R.Tensor(ndim=1)`,
    "m = T.int64()",
    "if c:",
    "    z = R.match_cast(x, R.Tensor((m,)))",
    "else:",
    "    z = x",
    "w = R.match_cast(y, R.Tensor((m,)))",
    "return (z, R.shape([m]))",
  );
  expect(valueOf(source, [true, floats(1), floats(1, 2)])).toEqual([[1], { dims: [2] }]);
});

test("operators of unknown shapes run on the shapes that they meet", () => {
  const source = main("x: R.Tensor, y: R.Tensor", "return R.add(x, y)");
  expect(valueOf(source, [floats(1, 2), floats(10)])).toEqual([11, 12]);
  expect(faultOf(source, [floats(1, 2), floats(1, 2, 3)]).message).toMatch(/2.*3/);
});

test("a local function captures variables and symbols, and calls itself 20,000 deep", () => {
  const source = main(
    `x: ${vector()}, k: ${INT}`,
    "n = T.int64()",
    define(
      `@R.function\ndef repeat(i: ${INT}) -> R.Tensor((n,), "float32")`,
      "if R.greater(i, R.const(0)):",
      "    y = R.add(repeat(R.subtract(i, R.const(1))), x)",
      "else:",
      '    y = R.zeros((n,), "float32")',
      "return y",
    ),
    "return repeat(k)",
  );
  expect(valueOf(source, [floats(1, 2), 20000])).toEqual([20000, 40000]);
});

test("a closure outlives the call that made it", () => {
  const V = vector(2);
  const source = module(
    define(
      `@R.function\ndef adder(x: ${V}) -> R.Callable((${V},), ${V})`,
      define(`@R.function\ndef add(y: ${V}) -> ${V}`, "return R.subtract(y, x)"),
      "return add",
    ),
    main(`x: ${V}`, "f = Module.adder(R.add(x, x))", "return f(x)"),
  );
  expect(valueOf(source, [floats(1, 2)])).toEqual([-1, -2]);
  expect(valueOf(relax.transform(source, ["LambdaLift"]).text, [floats(1, 2)])).toEqual([-1, -2]);
});

test("a lone function calls the one above it", () => {
  const source =
    define(`@R.function\ndef twice(x: ${vector(1)})`, "return R.add(x, x)") +
    main(`x: ${vector(1)}`, "return twice(x)");
  expect(valueOf(source, [floats(2)])).toEqual([4]);
});

test("a kernel is called by call_tir, by its symbol, or as the entry", () => {
  const called = (call) =>
    module(DOUBLE, main(`x: ${vector(3)}`, `return ${call}, (x,), ${vector(3)})`));
  expect(valueOf(called("R.call_tir(Module.double"), [floats(1, 2, 3)])).toEqual([2, 4, 6]);
  expect(valueOf(called('R.call_dps_packed("double"'), [floats(1, 2, 3)])).toEqual([2, 4, 6]);
  expect(valueOf(DOUBLE, [floats(1, 2, 3), floats(0, 0, 0)])).toEqual([
    [1, 2, 3],
    [2, 4, 6],
  ]);
});

test.each(["", ": T.let"])(
  "a chain of choices does not double on each line (v%s)",
  (annotation) => {
    const choice = (i) =>
      `v${i + 1}${annotation} = T.if_then_else(A[(i + ${i}) % 4] > 0, v${i} + 1, v${i} - 1)`;
    const source = kernel(
      "chain",
      'A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32")',
      "for i in range(4):",
      `    v0${annotation} = A[i]`,
      ...Array.from({ length: 40 }, (_, i) => `    ${choice(i)}`),
      "    B[i] = v40",
    );
    expect(valueOf(source, { A: floats(1, 2, 3, -4) })[1]).toEqual([21, 22, 23, 16]);
  },
);

test("an in-place call writes through a view, and leaves constants and the caller's array alone", () => {
  const bump = kernel(
    "bump",
    'A: T.Buffer((2,), "float32")',
    "for i in range(2):",
    "    A[i] = A[i] + T.float32(1)",
  );
  const inPlace = (operand) => `R.call_tir_inplace(Module.bump, (${operand},), 0, ${vector(2)})`;
  const source = module(
    bump,
    main(
      `x: ${vector(3)}`,
      "v = R.memory.view(x, R.shape([2]), relative_byte_offset=4)",
      `w = ${inPlace("v")}`,
      'c = R.const([5, 6], "float32")',
      `return (x, ${inPlace("c")})`,
    ),
  );
  const analysis = relax.open(source);
  const x = tensor("float32", [3], Float32Array.of(1, 2, 3));
  for (let round = 0; round < 2; round++) {
    expect(analysis.run({ inputs: [x] }).value.map(({ data }) => [...data])).toEqual([
      [1, 3, 4],
      [6, 7],
    ]);
  }
  analysis.close();
});

test("R.print formats its values", () => {
  const source = impure(
    `x: ${vector(2)}`,
    'R.print(x, R.shape_of(x), format="{1} {{holds}} {0}")',
    "R.print(x, (R.prim_value(3),))",
    "return x",
  );
  expect(relax.run(source, { inputs: [floats(1, 0.1)] }).printed).toBe(
    "[2] {holds} [1.0, 0.1]\n[1.0, 0.1] (3)\n",
  );
});

test("a program runs after each pass of the CPU pipeline, with the same values", () => {
  const source = module(
    main(
      'x: R.Tensor(("n", 4), "float32"), w: R.Tensor((4, 4), "float32")',
      "with R.dataflow():",
      "    a = R.nn.relu(R.matmul(x, w))",
      "    b = R.nn.softmax(R.reshape(a, (-1, 2)))",
      "    c = R.exp(R.add(b, b))",
      "    R.output(c)",
      "return c",
    ),
  );
  const pipeline = relax.pipeline(source, ["cpu"]);
  expect(pipeline.step().print().text).toContain("alloc_storage");
  const verdicts = pipeline.steps.map(
    (_, i) => pipeline.step(0).compareValues(pipeline.step(i)).verdict,
  );
  expect(new Set(verdicts)).toEqual(new Set(["equal"]));
  pipeline.close();
});

test("the virtual machine's packed functions keep shapes in a heap", () => {
  const call = (name, args, result = "R.Tuple") =>
    `R.call_packed("vm.builtin.${name}", ${args.map((it) => (typeof it === "number" ? `R.prim_value(${it})` : it)).join(", ")}, sinfo_args=${result})`;
  const source = impure(
    "x: R.Object",
    'heap = R.call_builtin_with_ctx("vm.builtin.alloc_shape_heap", (R.prim_value(1),), sinfo_args=R.Tensor(dtype="int64", ndim=1))',
    call("check_tensor_info", ["x", 2, 'R.dtype("float32")', 'R.str("of x")']),
    call("match_shape", ["x", "heap", 2, 1, 0, 3, 0, 'R.str("of x")']),
    `s = ${call("make_shape", ["heap", 2, 0, 1, 1, 0], "R.Shape(ndim=2)")}`,
    `return ${call("reshape", ["x", "s"], "R.Tensor")}`,
  );
  expect(valueOf(source, [tensor("float32", [2, 2], [1, 2, 3, 4])])).toEqual([1, 2]);
  expect(faultOf(source, [tensor("float32", [1, 2], [1, 2])])).toMatchObject({
    code: "run-cast",
    help: "of x",
  });
  expect(faultOf(source, [floats(1)]).message).toContain("rank 2");
});

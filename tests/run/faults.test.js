/** A run that goes wrong says where and why, and none can hang. */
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

const BUFFERS =
  'A: T.Buffer((4,), "float32"), I: T.Buffer((4,), "int32"), B: T.Buffer((4,), "float32")';
const CALL = `R.call_tir(Module.k, (x, i), ${vector(4)})`;
const calling = (...body) =>
  module(
    kernel("k", BUFFERS, ...body),
    main(`x: ${vector(4)}, i: ${vector(4, "int32")}`, `return ${CALL}`),
  );

test("a failed cast names the symbol, and the calls that led there", () => {
  const source = module(
    define(
      `@R.function\ndef f(a: ${vector()}, b: R.Tensor)`,
      "n = T.int64()",
      "c = R.match_cast(b, R.Tensor((n + 1,)))",
      "return c",
    ),
    main(`x: ${vector(2)}`, "return Module.f(x, x)"),
  );
  expect(faultOf(source)).toMatchObject({
    code: "run-cast",
    at: "c = R.match_cast(b, R.Tensor((n + 1,)))",
    message: expect.stringMatching(/`b` is .* \(2,\).*where `n \+ 1` is 3/),
    via: ["Module.f(x, x)"],
  });
});

test("an index out of range in a kernel is reported at the access, with the loop variables", () => {
  const source = calling("for j in range(4):", "    B[j] = A[I[j]]");
  expect(faultOf(source, { i: "[0, 1, 7, 2]" })).toMatchObject({
    code: "run-index",
    message: expect.stringMatching(/7.*j = 2/),
    via: [CALL],
  });
  expect("A[I[j]]").toContain(faultOf(source, { i: "[0, 1, 7, 2]" }).at);
});

test("a fault in an operator's kernel is reported at its call", () => {
  const source = main(`x: ${vector(4)}, i: ${vector(1, "int64")}`, "return R.exp(R.take(x, i))");
  expect(faultOf(source, { i: "[9]" })).toMatchObject({
    code: "run-index",
    at: "R.take(x, i)",
    message: "`R.take` uses the index 9 on axis 0, whose extent is 4",
  });
});

test.each([
  [
    "an output that is partly written",
    ["for j in range(4):", "    if I[j] > 0:", "        B[j] = A[j]"],
    "run-unwritten",
  ],
  [
    "a read of what nothing wrote",
    ["B[0] = A[0]", "for j in range(4):", "    B[j] = B[I[j]]"],
    "run-unwritten",
  ],
  [
    "a division by zero",
    ["for j in range(4):", '    B[j] = T.Cast("float32", 8 // I[j])'],
    "run-division",
  ],
  ["an endless loop", ["B[0] = A[0]", "while I[0] > 0:", "    B[0] = A[0]"], "run-work-limit"],
])("%s", (_, body, code) => {
  expect(faultOf(calling(...body), { i: "[1, 0, 1, 1]" }, { maxSeconds: 0.02 }).code).toBe(code);
});

test("a killed tensor cannot be read", () => {
  const source = impure(`x: ${vector(2)}`, "y = R.exp(x)", "R.memory.kill_tensor(y)", "return y");
  expect(faultOf(source).message).toBe("`y` is read after it was killed");
});

test("a view cannot leave its tensor", () => {
  const source = main(
    `x: ${vector()}, k: R.Prim("int64")`,
    "return R.memory.view(x, R.shape([2]), relative_byte_offset=k)",
  );
  expect(valueOf(source, [floats(1, 2, 3), 4])).toEqual([2, 3]);
  for (const offset of [8, -4, 2, 2 ** 40])
    expect(faultOf(source, [floats(1, 2, 3), offset]).code).toBe("run-argument");
});

test("what cannot be run is named", () => {
  expect(faultOf(main(`x: ${vector(2)}`, 'return R.ccl.allreduce(x, "sum")'))).toMatchObject({
    code: "cannot-run",
    message: expect.stringContaining("ccl.allreduce"),
  });
  expect(faultOf(impure("", 'return R.call_packed("my.func")')).message).toContain("`my.func`");
});

test("a program with errors is not run", () => {
  expect(relax.run(main("x: R.Tensor", "return y"))).toMatchObject({
    ok: false,
    diagnostics: [{ code: "undefined-name" }],
  });
});

describe("the first NaN or infinity", () => {
  const source = main(
    `x: ${vector(2)}`,
    "a = R.negative(x)",
    "b = R.sqrt(a)",
    "c = R.divide(b, R.zeros_like(b))",
    "return c",
  );
  const warningsOf = (text, inputs) =>
    relax.run(text, { inputs }).diagnostics.map(({ message }) => message);

  test("is named once, and the run goes on", () => {
    expect(warningsOf(source, [floats(-1, 1)])).toEqual(["`b` is the first to make a NaN, at [1]"]);
    expect(valueOf(source, [floats(-1, 1)])).toEqual([Infinity, NaN]);
  });

  test("is not one that was only passed on", () => {
    expect(warningsOf(source, [floats(-Infinity, -1)])).toEqual([]);
    expect(
      warningsOf(main(`x: ${vector(2)}`, 'return R.add(x, R.const(float("-inf"), "float32"))')),
    ).toEqual([]);
  });
});

describe("limits", () => {
  const PRODUCT = main('x: R.Tensor(("n", "n"), "float32")', "return R.matmul(x, x)");

  test("a terabyte is refused, and the limit is named", () => {
    expect(faultOf(PRODUCT, undefined, { sizes: { n: 2 ** 19 } }).message).toMatch(
      /1 TiB.*limit of 1 GiB/,
    );
    expect(faultOf(PRODUCT, undefined, { sizes: { n: 2 ** 50 } }).code).toBe("run-memory-limit");
    expect(faultOf(PRODUCT, undefined, { sizes: { n: 512 }, maxBytes: 2 ** 20 }).message).toContain(
      "1 MiB",
    );
  });

  test("calls that double at each level run out of work", () => {
    const I = 'R.Tensor((), "int32")';
    const source = module(
      define(
        `@R.function\ndef main(i: ${I}) -> ${I}`,
        "if R.greater(i, R.const(0)):",
        "    j = R.subtract(i, R.const(1))",
        "    y = R.add(Module.main(j), Module.main(j))",
        "else:",
        "    y = i",
        "return y",
      ),
    );
    expect(faultOf(source, [60], { maxSeconds: 0.02 }).message).toBe(
      "the run needs more than its work limit of 0.02 seconds",
    );
  });

  test("a tuple that doubles in a recursion is refused", () => {
    const source = module(
      define("@R.function\ndef main(t: R.Object) -> R.Object", "return Module.main((t, t))"),
    );
    expect(faultOf(source).code).toBe("limit-exceeded");
  });

  test("progress is reported, and can cancel", () => {
    const seen = [];
    const onProgress = (seconds) => seen.push(seconds) < 2;
    expect(faultOf(PRODUCT, undefined, { sizes: { n: 1024 }, onProgress }).code).toBe(
      "run-cancelled",
    );
    expect(seen).toHaveLength(2);
    expect(seen[1]).toBeGreaterThan(seen[0]);
  });

  test("a value is freed after its last use", () => {
    const chain = Array.from({ length: 50 }, (_, i) => `x${i + 1} = R.negative(x${i})`);
    const { cost } = relax.run(main(`x0: ${vector(2 ** 18)}`, ...chain, "return x50"));
    expect(cost.peakBytes).toBeLessThan(3 * 2 ** 20);
  });
});

test("a mistake of the caller's throws, and the next call works", () => {
  const source = main(`x: ${vector(1)}`, "return x");
  for (const options of [
    { inputs: 3 },
    { inputs: [{ dtype: "float32" }] },
    { watch: "x" },
    { entry: 1 },
  ]) {
    expect(() => relax.run(source, options)).toThrow(TypeError);
  }
  for (const options of [{ seed: -1 }, { maxSeconds: 0 }])
    expect(() => relax.run(source, options)).toThrow(RangeError);
  expect(valueOf(source, [tensor("float32", [1], [7])])).toEqual([7]);
});

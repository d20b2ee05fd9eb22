/** Watching bindings, counting their cost, and comparing programs by value. */
import { isTensor } from "relax-playground";
import { floats, kernel, main, module, plain, relax, vector } from "./support.js";

const LAYER = main(
  'x: R.Tensor(("n", 8), "float32"), w: R.Tensor((8, 4), "float32")',
  "with R.dataflow():",
  "    h = R.matmul(x, w)",
  "    y = R.add(h, h)",
  "    R.output(y)",
  "return y",
);
const namesOf = ({ bindings }) => bindings.map(({ name }) => name);

test("a binding is watched by name or by place, with its minimum, maximum and mean", () => {
  const source = main(`x: ${vector(3)}`, "a = R.negative(x)", "b = R.abs(a)", "return b");
  const run = (watch) => relax.run(source, { inputs: [floats(1, -2, 7)], watch });
  const [a] = run(["a"]).bindings;
  expect({ ...a, value: plain(a.value) }).toMatchObject({
    value: [-1, 2, -7],
    min: -7,
    max: 2,
    mean: -2,
    bytes: 12,
    from: source.indexOf("a = "),
  });
  expect(namesOf(run([source.indexOf("abs")]))).toEqual(["b"]);
  expect(namesOf(run("all"))).toEqual(["x", "a", "b"]);
  expect(namesOf(run())).toEqual([]);
});

test("the values before a fault are there", () => {
  const source = main(
    `x: ${vector()}`,
    "a = R.negative(x)",
    `b = R.match_cast(a, ${vector(9)})`,
    "return b",
  );
  expect(namesOf(relax.run(source, { watch: "all" }))).toEqual(["x", "a"]);
});

test("a watched tensor keeps its value although its storage is used again", () => {
  const chain = [
    "a = R.negative(x)",
    "b = R.square(a)",
    "c = R.negative(b)",
    "d = R.square(c)",
    "return d",
  ];
  const pipeline = relax.pipeline(module(main(`x: ${vector(1)}`, ...chain)), ["cpu"]);
  const { bindings } = pipeline.step().run({ inputs: [floats(2)], watch: "all" });
  pipeline.close();
  expect(bindings.filter(({ name }) => /^alloc\d*$/.test(name)).map(({ min }) => min)).toEqual([
    -2, 4, -4, 16,
  ]);
});

test("each binding has its operations and bytes", () => {
  const { bindings, cost } = relax.run(LAYER, { sizes: { n: 3 }, profile: true });
  expect(bindings.slice(2)).toMatchObject([
    { name: "h", operations: 2 * 3 * 8 * 4, bytes: 48, traffic: 96 + 128 + 48 },
    { name: "y", operations: 12, bytes: 48 },
  ]);
  expect(cost.operations).toBe(204);
});

test.each([
  ["a store", ["y[i] = v"]],
  ["a loop that does not use it", ["for j in range(100):", "    y[j] = x[j]", "y[i] = v"]],
  ["a branch that is seldom taken", ["if i == 0:", "    y[i] = v"]],
  ["nothing", []],
])("a scalar's operations count where they stand, before %s", (_, after) => {
  const source = kernel(
    "f",
    'x: T.Buffer((100,), "float32"), y: T.Buffer((100,), "float32")',
    "for i in range(100):",
    ...["v = x[i] * x[i] + x[i]", ...after].map((line) => `    ${line}`),
    "y[0] = x[0]",
  );
  expect(relax.run(source).cost.operations).toBe(200);
});

test("an estimate counts what a run would, at sizes that no run could have", () => {
  expect(relax.estimate(LAYER, { sizes: { n: 3 } })).toMatchObject({
    ok: true,
    cost: { operations: 204 },
  });
  const { ok, cost } = relax.estimate(LAYER, { sizes: { n: 1e10 } });
  expect({ ok, operations: cost.operations }).toEqual({ ok: true, operations: 68e10 });
  expect(cost.peakBytes).toBeGreaterThan(48e10);
  expect(cost.seconds).toBeGreaterThan(10);
});

test.each([
  ["R.matmul(x, x)", "float32"],
  ["R.matmul(x, x)", "int8"],
  ["R.sin(x)", "float32"],
  ["R.nn.softmax(x)", "float16"],
  ["R.argmax(x, axis=1)", "float32"],
  ["R.sort(x)", "float32"],
])("an estimate of %s on %s has the order of the run's seconds", (call, dtype) => {
  const source = main(`x: R.Tensor((256, 256), "${dtype}")`, `return ${call}`);
  const ratio = relax.estimate(source).cost.seconds / relax.run(source).cost.seconds;
  expect(Math.abs(Math.log(ratio))).toBeLessThan(Math.log(4));
});

test("an estimate stops, without a fault, where it would need an element", () => {
  expect(relax.estimate(main(`x: ${vector(4)}`, "return R.unique(x)"))).toMatchObject({
    ok: false,
    diagnostics: [],
  });
});

describe("comparing by value", () => {
  const of = (result, name = "x") => main(`${name}: ${vector(3)}`, `return ${result}`);
  const compare = (a, b, options) =>
    relax.compareValues(of(a), of(b), { inputs: [floats(1, 2, 3)], ...options });

  test("both get the same made-up inputs", () => {
    expect(
      relax.compareValues(of("R.add(x, x)"), of("R.multiply(z, R.const(2.0))", "z")),
    ).toMatchObject({ equal: true, message: "The results are identical." });
  });

  test("the largest difference is given with its place", () => {
    expect(compare("(x, R.add(x, x))", "(x, R.multiply(x, x))")).toMatchObject({
      verdict: "different",
      difference: { path: "result[1][2]", a: "6.0", b: "9.0", size: 3 },
    });
  });

  test("rounding is within the tolerance, which can be set", () => {
    const near = ["x", "R.add(x, R.const(1e-6))"];
    expect(compare(...near)).toMatchObject({
      equal: true,
      difference: { size: expect.closeTo(1e-6, 6) },
    });
    expect(compare(...near, { tolerance: 0 }).equal).toBe(false);
  });

  test.each(["R.sum(x)", "R.astype(x, 'float64')", "(x,)", "R.log(R.negative(x))"])(
    "%s differs from x",
    (other) => {
      expect(compare("x", other, { tolerance: 1e9 }).verdict).toBe("different");
    },
  );

  test("omitted constants of two texts leave a difference open", () => {
    const adding = (index) =>
      main(
        `x: ${vector(3)}`,
        `y: ${vector(3)} = R.add(x, metadata["relax.expr.Constant"][${index}])`,
        "return y",
      );
    expect(relax.compareValues(adding(0), adding(0)).verdict).toBe("equal");
    expect(relax.compareValues(adding(0), adding(1)).verdict).toBe("undecided");
  });

  test("a fault of either is no verdict", () => {
    expect(compare("x", "y")).toMatchObject({
      equal: false,
      verdict: "errors",
      a: { ok: true },
      b: { diagnostics: [{ code: "undefined-name" }] },
    });
  });
});

test("only a tensor is one", () => {
  const others = [null, undefined, [], { dims: [] }, "data", 1];
  expect([floats(1), ...others].filter(isTensor)).toEqual([floats(1)]);
});

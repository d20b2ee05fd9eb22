import { at, hintsOf, main, PASTES, relax, X } from "./cursor.js";

describe("hints", () => {
  test("spell each kind of StructInfo in short", () => {
    const source = main(
      `${X}, u: R.Tensor, o: R.Object`,
      "n = T.int64()",
      "a = R.sum(x, axis=1)",
      "b = R.unique(x)",
      "c = R.exp(u)",
      "s = R.shape([n * 2, 3])",
      "p = R.prim_value(n)",
      "t = (x, o)",
      "return t",
    );
    expect(hintsOf(source)).toEqual([
      "a: (n,) float32",
      "b: (?,) float32",
      "c: (…) ?",
      "s: Shape (n * 2, 3)",
      "p: int64 = n",
      "t: Tuple[(n, 4) float32, Object]",
    ]);
  });

  test("say which text spells them already", () => {
    const source = main(
      X,
      "n = T.int64()",
      'a: R.Tensor((n, 4), "float32") = R.exp(x)',
      "overruled: R.Tensor = a",
      "b = R.match_cast(a, R.Tensor(ndim=2))",
      'c = R.call_dps_packed("f", (b,), R.Tensor((2,), "int8"))',
      'pair = R.call_dps_packed("f", (b,), [R.Tensor((2,), "int8"), R.Tensor((3,), "int8")])',
      "d = R.abs(c)",
      "return d",
    );
    const hints = at(source, ({ analysis }) => analysis.hints());
    const stated = hints.filter((hint) => hint.stated);
    expect(stated.map(({ name }) => name)).toEqual(["a", "b", "c", "pair"]);
    expect(source.slice(stated[0].stated.from, stated[0].stated.to)).toMatch(/^R.Tensor.*"\)$/);
  });

  test("mark symbolic dimensions, and give bytes once sizes are set", () => {
    const source = main(X, "y = R.exp(x)", "return y");
    const [symbolic] = at(source, ({ analysis }) => analysis.hints());
    expect(symbolic.label.filter((part) => part.symbol)).toEqual([{ text: "n", symbol: true }]);
    expect(symbolic.bytes).toBeUndefined();
    const [sized] = at(source, ({ analysis }) => analysis.hints(), { sizes: { n: 128 } });
    expect(sized).toMatchObject({ label: [{ text: "(128, 4) float32" }], bytes: "2048" });
  });

  test("count bytes exactly past 2^64", () => {
    const extent = 2n ** 40n + 1n;
    const source = main(`x: R.Tensor((${extent}, ${extent}, 3), "int16")`, "y = x", "return y");
    expect(at(source, ({ analysis }) => analysis.hints()[0].bytes)).toBe(`${extent * extent * 6n}`);
  });

  test("skip generated variables and faults, and go on after them", () => {
    const source = main(
      X,
      "a = R.exp(R.exp(x))",
      "b = R.add(a, z)",
      "c = R.add(",
      "d = a",
      "return d",
    );
    expect(hintsOf(source)).toEqual(["a: (n, 4) float32", "d: (n, 4) float32"]);
  });

  test("give each branch its own, and the `if` what they share", () => {
    const source = main(
      `${X}, c: R.Tensor((), "bool")`,
      "if c:",
      "    y = R.sum(x, 1)",
      "elif c:",
      "    y = x",
      "else:",
      "    y = R.exp(x)",
      "return y",
    );
    at(source, ({ analysis }) => {
      const lines = analysis
        .hints()
        .map(({ offset }) => source.slice(0, offset).split("\n").at(-1).trim());
      expect(lines).toEqual(["if c:", "y = R.sum(x, 1)", "elif c:", "y = x", "y = R.exp(x)"]);
    });
    expect(hintsOf(source)).toEqual(
      ["(…)", "(n,)", "(n, 4)", "(n, 4)", "(n, 4)"].map((shape) => `y: ${shape} float32`),
    );
  });

  test("are those of the span that is asked for", () => {
    at(main(X, "a = x", "‸b = a", "c = b", "return c"), ({ analysis, offset }) => {
      expect(analysis.hints({ from: offset, to: offset + 6 }).map((h) => h.name)).toEqual(["b"]);
    });
  });

  test("cut a long label", () => {
    const [label] = hintsOf(main('x: R.Tensor((500,), "int8")', "t = R.split(x, 500)", "return t"));
    expect(label).toMatch(/^t: Tuple\[.{20,200}, …\]$/);
  });

  test.each(PASTES)("stand at the end of the statement: %s", (_, paste) => {
    at(paste(main(X, "形 = R.exp(x)‸  # é", "return 形")), ({ analysis, offset }) => {
      expect(analysis.hints()).toMatchObject([{ name: "形", offset }]);
    });
  });
});

test.each(PASTES)("symbols are found inside quotes too: %s", (_, paste) => {
  const source = main('é: R.Tensor(("n", "n * 2 + m", "m"))', "s = R.shape([m])", "return s");
  at(paste(source), ({ analysis, text }) => {
    expect(analysis.symbols().map(text)).toEqual(["n", "n", "m", "m", "m"]);
  });
});

test("the outline has programs, skipped prose, unchecked constructs and symbols", () => {
  const source = `Some prose first.

@I.ir_module
class Before:
    @T.prim_func
    def k(A: T.Buffer((4,), "float32")):
        A[0] = T.tvm_warp_shuffle(0, A[1], 0, 32, 32)

    @R.function
    def f(x: R.Tensor(("rows", "columns", "rows"))):
        return x

${main(X, "return x")}`;
  at(source, ({ analysis, text }) => {
    const outline = analysis.outline();
    expect(outline).toMatchObject({
      dialect: "0.25",
      hasSyntaxErrors: false,
      programs: [
        { name: "Before", functions: [{ name: "k" }, { name: "f" }] },
        { name: "main", functions: [{ name: "main" }] },
      ],
      symbols: ["rows", "columns", "n"],
    });
    expect(outline.skipped.map(text).join("")).toContain("Some prose first.");
    expect(outline.unchecked.map(text)).toEqual(["T.tvm_warp_shuffle"]);
  });
});

test("the operator list has each operator's signature", () => {
  const operators = relax.operators();
  expect(new Set(operators.map(({ name }) => name)).size).toBe(operators.length);
  expect(operators.find(({ name }) => name === "R.matmul")).toMatchObject({
    signature: "R.matmul(x1, x2, out_dtype=None)",
    parameters: [{ name: "x1" }, { name: "x2" }, { name: "out_dtype", default: "None" }],
  });
});

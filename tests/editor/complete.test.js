import { ask, at, main, PASTES, X } from "./cursor.js";

const labels = (marked, kind) =>
  (ask("complete", marked)?.items ?? [])
    .filter((item) => !kind || item.kind === kind)
    .map((item) => item.label);
const typing = (line) => main(X, "h = R.exp(x)", line, "return h");
const C = 'c: R.Tensor((), "bool")';

describe("completion", () => {
  test.each([
    ["y = R.‸", ["add", "nn", "nn.conv2d", "Tensor", "match_cast", "dataflow"], ["h"]],
    ["y = R.nn.co‸", ["conv2d", "relu"], ["add", "Tensor"]],
    ["y = relax.op.‸", ["add"], ["h"]],
    ["y = R.add(R.nn.‸, x)", ["relu"], ["x"]],
    ["y = T.‸", ["int64", "min"], ["add"]],
    ["y = R.sum(x, ‸", ["axis=", "keepdims=", "x", "h", "n"], ["return", "y"]],
    ["y = R.sum(x, axis=1, k‸)", ["keepdims="], ["axis="]],
    ["y = R.sum(x, 1, ‸", ["keepdims="], ["axis="]],
    ["y = R.sum(x, keepdims=‸", ["True", "False"], ["axis="]],
    ["y = R.sum(x, axis=[0, ‸", ["n"], ["keepdims="]],
    ["y = R.match_cast(x, R.Tensor(‸", ["dtype=", "ndim="], []],
    ["ret‸", ["return", "with", "if", "R", "h"], ["True"]],
    ['y = R.astype(x, "fl‸', ["float16", "int8"], ["x"]],
    ['y = R.matmul(x, x, out_dtype="‸")', ["float32"], ["x"]],
    ['y: R.Tensor((n, 4), "‸") = x', ["float32"], ["x"]],
  ])("at %s", (line, offered, withheld) => {
    const found = labels(typing(line));
    expect(found).toEqual(expect.arrayContaining(offered));
    expect(found.filter((label) => withheld.includes(label))).toEqual([]);
  });

  test.each(["# R.‸", 'y = R.str("‸', "y = R.const(1.‸", "y = h.‸"])("is silent at %s", (line) => {
    expect(ask("complete", typing(line))).toBeNull();
  });

  test("works on the last, unfinished line of a text", () => {
    expect(labels(`${main(X, "h = R.exp(x)")}    y = R.add(h, ‸`, "variable")).toEqual(["h", "x"]);
  });

  test("is not misled by a bracket that an earlier line left open", () => {
    expect(labels(main(X, "a = R.sum(x,", "b = ‸", "return x"))).not.toContain("axis=");
  });

  test("follows a call over several lines", () => {
    expect(labels(main(X, "a = R.sum(", "    x,  # (", "    ‸", ")", "return a"))).toContain(
      "axis=",
    );
  });

  test("offers a signature's symbols inside its strings", () => {
    expect(labels(main(`${X}, y: R.Tensor(("2 * n‸",))`, "return x"))).toEqual(["n"]);
  });

  test.each([
    [
      "in a dataflow block",
      ["with R.dataflow():", "    a = x", "    b = a", "    ‸", "    R.output(b)"],
      ["b", "a", "c", "x"],
    ],
    [
      "after a dataflow block",
      ["with R.dataflow():", "    a = x", "    b = a", "    R.output(b)", "y = ‸"],
      ["b", "c", "x"],
    ],
    [
      "in the next dataflow block",
      [
        "with R.dataflow():",
        "    a = x",
        "    b = a",
        "    R.output(b)",
        "with R.dataflow():",
        "    d = b",
        "    e = ‸d",
        "    R.output(e)",
      ],
      ["d", "b", "c", "x"],
    ],
    [
      "in the first branch",
      ["if c:", "    a = x", "    r = ‸a", "else:", "    b = x", "    r = b"],
      ["a", "c", "x"],
    ],
    [
      "in the second branch",
      ["if c:", "    a = x", "    r = a", "else:", "    b = x", "    r = ‸b"],
      ["b", "c", "x"],
    ],
    [
      "after an if",
      ["if c:", "    a = x", "    r = a", "else:", "    r = x", "y = ‸"],
      ["r", "c", "x"],
    ],
    [
      "in a local function",
      ["@R.function", "def f(p: R.Tensor):", "    return ‸p", "later = x"],
      ["p", "f", "c", "x"],
    ],
    [
      "after a local function",
      ["@R.function", "def f(p: R.Tensor):", "    return p", "y = ‸"],
      ["f", "c", "x"],
    ],
    ["once for a name bound twice", ["x = R.exp(R.exp(x))", "y = ‸"], ["x", "c"]],
  ])("has the variables in scope %s", (_, lines, variables) => {
    expect(labels(main(`${X}, ${C}`, ...lines, "return x"), "variable")).toEqual(variables);
  });

  test("has declared symbols, but not those of a closed branch", () => {
    const source = main(
      `${X}, ${C}`,
      "k, inner = T.int64(), T.int64()",
      "if c:",
      "    a = R.match_cast(x, R.Tensor((inner, 4)))",
      "    r = x",
      "else:",
      "    r = x",
      "y = R.match_cast(x, R.Tensor((‸",
      "return x",
    );
    expect(labels(source, "symbol")).toEqual(["n", "k"]);
  });

  test.each(["cls", "M"])("has the members of the module after %s.", (owner) => {
    const source = `@I.ir_module
class M:
    @R.function
    def main(x: R.Tensor):
        cls = M
        y = ${owner}.‸
        return y
    @T.prim_func
    def kernel(A: T.Buffer((4,), "float32")):
        A[0] = A[1]
`;
    expect(labels(source)).toEqual(["main", "kernel"]);
  });

  test.each(PASTES)("replaces the word at the cursor: %s", (_, paste) => {
    at(paste(main(X, "é = x", "形 = R.nn.co‸", "return x")), ({ analysis, offset, text }) => {
      expect(text(analysis.complete(offset))).toBe("co");
    });
  });
});

describe("signature help", () => {
  test.each([
    ["y = R.matmul(‸", "R.matmul", 0],
    ["y = R.matmul(x, ‸", "R.matmul", 1],
    ["y = R.matmul(R.exp(x), ‸)", "R.matmul", 1],
    ["y = R.matmul(R.exp(‸x), x)", "R.exp", 0],
    ["y = R.reshape(x, (n, 2, ‸", "R.reshape", 1],
    ["y = R.sum(x, keepdims=‸", "R.sum", 2],
    ["y = R.sum(x, keepdims=True, ‸", "R.sum", -1],
    ["y = R.exp(x, x, ‸", "R.exp", -1],
    ['y = R.einsum((x, x), "a,(‸', "R.einsum", 1],
  ])("at %s", (line, name, active) => {
    expect(ask("signature", typing(line))).toMatchObject({ operator: { name }, active });
  });

  test.each(["y = R.exp(x)‸", "y = T.max(‸", "y = x  # R.exp(‸"])("is silent at %s", (line) => {
    expect(ask("signature", typing(line))).toBeNull();
  });

  test.each(PASTES)("works in a paste: %s", (_, paste) => {
    expect(ask("signature", paste(typing("形 = R.matmul(x, ‸"))).active).toBe(1);
  });
});

import { applied, ask, at, main, PASTES, relax, X } from "./cursor.js";

const C = 'c: R.Tensor((), "bool")';
const MODULE = `@I.ir_module
class M:
    @R.function
    def §(x: R.Tensor):
        R.func_attr({"global_symbol": "§"})
        return x
    @R.function
    def main(x: R.Tensor):
        cls = M
        y = cls.‸§(x)
        return M.§(y)
`;

// § stands for each place of the name that is renamed.
const RENAMINGS = [
  ["a parameter", main("§: R.Tensor", "y = R.add(§, ‸§)  # old", "return y")],
  ["one of two variables of a name", main(X, "old = x", "§ = R.exp(old)", "return ‸§")],
  ["an output", main(X, "with R.dataflow():", "    ‸§ = x", "    R.output(§)", "return §")],
  [
    "the variable of an if",
    main(`${X}, ${C}`, "if c:", "    § = R.exp(x)", "else:", "    ‸§ = x", "return §"),
  ],
  [
    "a local function",
    main(X, "@R.function", "def ‸§(p: R.Tensor):", "    return p", "return §(x)"),
  ],
  ["a symbol", main('x: R.Tensor(("§", "2 * § + 1"))', "§ = T.int64()", "return R.shape([‸§])")],
  [
    "a symbol of one function",
    main('x: R.Tensor(("‸§",))', "return x") + main('x: R.Tensor(("old",))', "return x"),
  ],
  [
    "a symbol that both branches define",
    main(
      `${X}, ${C}`,
      "§ = T.int64()",
      "if c:",
      "    r = R.match_cast(x, R.Tensor((‸§, 4)))",
      "else:",
      "    r = R.match_cast(x, R.Tensor((§, 4)))",
      "return r",
    ),
  ],
  [
    "a symbol of a local function",
    main(
      'x: R.Tensor(("‸§",))',
      "@R.function",
      "def f(p: R.Tensor):",
      "    return R.shape([§])",
      "return f(x)",
    ),
  ],
  ["a TypeVar", `§ = TypeVar("§")\n${main('x: R.Tensor((‸§, "§ * 2"))', "return x")}`],
  ["a scalar that is a dimension", main('§: T.int64, x: R.Tensor(("§",))', "return R.shape([‸§])")],
  [
    "a shape variable",
    main("§: R.Shape(ndim=1), x: R.Tensor", "y = R.match_cast(x, R.Tensor(‸§))", "return y"),
  ],
  ["a global, with its global_symbol", MODULE],
];

function renamed(marked, name) {
  const result = ask("rename", marked, name);
  return result.edits ? applied(marked.replace("‸", ""), result.edits) : result.refusal;
}

test.each(RENAMINGS)("rename %s", (_, template) => {
  const result = renamed(template.replaceAll("§", "old"), "né");
  expect(result).toBe(template.replace("‸", "").replaceAll("§", "né"));
  expect(relax.analyze(result).ok).toBe(true);
});

test.each(PASTES)("rename and references have the paste's offsets: %s", (_, paste) => {
  const template = paste(main(X, "§ = x", 'y = (R.str("😀"), ‸§, §)', "return y"));
  const source = template.replaceAll("§", "形");
  expect(renamed(source, "z")).toBe(template.replace("‸", "").replaceAll("§", "z"));
  at(source, ({ analysis, offset, text }) => {
    const { name, definition, occurrences } = analysis.references(offset);
    expect([name, ...occurrences.map(text)]).toEqual(["形", "形", "形", "形"]);
    expect(definition).toEqual(occurrences[0]);
  });
});

test("a symbol's definition is its pattern, not its declaration", () => {
  at(
    main("a: R.Tensor", "‸k = T.int64()", "b = R.match_cast(a, R.Tensor((k,)))", "return b"),
    ({ analysis, offset }) => {
      const { definition, occurrences } = analysis.references(offset);
      expect(definition).toEqual(occurrences[1]);
    },
  );
});

test.each(["", "1a", "a b", "a.b", "if", "None", "a\0b", "😀", "x\n"])("%j is no name", (name) => {
  expect(renamed(main(X, "‸y = x", "return y"), name)).toMatch(/not a name/);
});

test.each([
  ["a reserved name", main(X, "‸y = x", "return y"), "R", /meaning of its own/],
  ["capturing a later use", main(X, "‸y = R.exp(x)", "return R.add(x, y)"), "x", /in use/],
  ["being captured", main(X, "‸y = x", "z = R.exp(x)", "return y"), "z", /in use/],
  ["two parameters of a name", main("‸a: R.Tensor, b: R.Tensor", "return b"), "b", /in use/],
  ["two targets of a name", main(X, "‸a, b = R.split(x, 2, axis=1)", "return b"), "b", /in use/],
  ["a variable named as a symbol", main(X, "‸y = x", "return y"), "n", /in use/],
  ["two symbols of a name", main('x: R.Tensor(("‸n", "m"))', "return x"), "m", /in use/],
  [
    "hiding a constant",
    `N = 4\n${main(X, "‸y = x", "return R.reshape(y, (N, -1))")}`,
    "N",
    /in use/,
  ],
  [
    "a symbol named as a constant",
    `N = 4\n${main('x: R.Tensor(("‸n", "N * 2"))', "return x")}`,
    "N",
    /in use/,
  ],
  ["defining an undefined name", main(X, "‸y = x", "return z"), "z", /in use/],
  ["two globals of a name", MODULE.replaceAll("§", "f"), "main", /in use/],
  [
    "a use in an unreadable line",
    main(X, "‸y = x", "z = ) y (", "return y"),
    "w",
    /could not be read/,
  ],
  ["what is not a name", main(X, "y = R.e‸xp(x)", "return y"), "w", /no variable/],
])("rename refuses %s", (_, source, name, refusal) => {
  expect(ask("rename", source, name)).toEqual({ refusal: expect.stringMatching(refusal) });
});

test.each([
  ["that is no longer used", main(X, "‸y = R.exp(x)", "return y"), "x"],
  ["that is only a keyword argument", main(X, "‸y = x", "return R.sum(y, axis=0)"), "axis"],
])("a variable may take a name %s", (_, source, name) => {
  expect(relax.compare(source.replace("‸", ""), renamed(source, name)).equal).toBe(true);
});

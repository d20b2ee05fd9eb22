import { relax } from "./expectations.js";

const PROGRAM = `
@I.ir_module
class Module:
    @R.function
    def halve(x: R.Tensor(("n",), "int8")):
        return R.reshape(x, (2, n // 2))

    @R.function
    def main(x: R.Tensor(("n", 2), "int8")):
        flat = R.flatten(x)
        y = Module.halve(flat)
        square = R.match_cast(y, R.Tensor((2, 2), "int8"))
        return square
`;

function withSize(n) {
  const analysis = relax.open(PROGRAM, { sizes: { n } });
  const result = {
    y: analysis.hover(PROGRAM.indexOf("y =")).structInfo,
    codes: analysis.diagnostics.map(({ code }) => code),
  };
  analysis.close();
  return result;
}

test("a size is written into the callers, and a callee's own dimension stays free", () => {
  expect(withSize(2)).toEqual({ y: 'R.Tensor((2, 2), dtype="int8")', codes: [] });
});

test("a size that breaks a cast is an error there", () => {
  expect(withSize(3).codes).toEqual(["impossible-cast"]);
});

function ask(parameters, lines, sizes, question) {
  const source = `@R.function\ndef main(${parameters}):\n    ${lines.join("\n    ")}\n`;
  const analysis = relax.open(source, { sizes });
  const answer = question(analysis, source);
  analysis.close();
  return answer;
}
const X = 'x: R.Tensor(("n", "k"), "float32")';
const labels = (analysis) =>
  analysis.hints().map(({ label, bytes }) => [label.map(({ text }) => text).join(""), bytes]);

test("Explain's cast is that of the program without the sizes", () => {
  const fixes = (sizes) =>
    ask(
      `${X}, z: R.Tensor(("n", "m"), "float32")`,
      ["s = R.add(x, z)", "return s"],
      sizes,
      (analysis, source) => {
        const at = source.indexOf("s =");
        return [analysis.explain(at).lost.fix, analysis.hover(at).explanation.lost.fix];
      },
    );
  expect(fixes({ n: 8 })).toEqual(fixes({}));
  expect(fixes({})[0].title).toContain("(n, d0)");
});

test("so is a diagnostic's fix, and an error that only the sizes cause has none", () => {
  const fixes = (annotation, sizes) =>
    ask(X, [`y: R.Tensor(${annotation}) = R.exp(x)`, "return y"], sizes, ({ diagnostics }) =>
      diagnostics.map(({ fix }) => fix?.edits[0].insert),
    );
  expect(fixes('(n, k), "int8"', { n: 8 })).toEqual([expect.stringContaining("(n, k)")]);
  expect(fixes('(k, n), "float32"', { n: 8, k: 2 })).toEqual([undefined]);
});

test("a dimension that a cast renames keeps its size, in each branch its own", () => {
  const branch = (value) => [
    `    y = R.match_cast(${value}, R.Tensor((m, 2), "int8"))`,
    "    r = R.abs(y)",
  ];
  const lines = ["m = T.int64()", "if c:", ...branch("a"), "else:", ...branch("b"), "return r"];
  const parameters =
    'c: R.Tensor((), "bool"), a: R.Tensor(("n", 2), "int8"), b: R.Tensor(("k", 2), "int8")';
  const shown = (sizes) =>
    ask(parameters, lines, sizes, labels)
      .slice(1)
      .map(([label]) => label);
  expect(shown({ n: 8 })).toEqual(["(8, 2) int8", "(8, 2) int8", "(m, 2) int8", "(m, 2) int8"]);
  expect(shown({ n: 8, k: 3 }).slice(2)).toEqual(["(3, 2) int8", "(3, 2) int8"]);
});

test("a tuple's bytes are those of its fields", () => {
  const lines = ["t = R.split(x, 2)", "u = (t, x)", "return u"];
  expect(ask(X, lines, { n: 8, k: 3 }, labels).map(([, bytes]) => bytes)).toEqual(["96", "192"]);
});

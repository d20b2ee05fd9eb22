import { load } from "relax-playground";
import { relaxFunction } from "../support/programs.js";
import { editKinds, mutate, seededRandom } from "./mutate.js";
import { dense, lone, programs, withKernel } from "./programs.js";

const relax = await load();
const errorsOf = (source) =>
  relax.analyze(source).diagnostics.filter((d) => d.severity === "error");
const lineOf = (source, text) => source.slice(0, source.indexOf(text)).split("\n").length;

function applyFix(source, { edits }) {
  return [...edits]
    .sort((a, b) => b.from - a.from)
    .reduce((text, edit) => text.slice(0, edit.from) + edit.insert + text.slice(edit.to), source);
}

// The program, what is replaced in it, the replacement, and words of the message.
const faults = [
  [dense, "R.matmul(x, w)", "R.matmul(x, w", "never closed"],
  [dense, "R.matmul(x, w)", "R.matmul(x, w]", "expected `,` or `)`"],
  [dense, "R.matmul(x, w)", "R.matmul(x2=w, x)", "without a name"],
  [dense, "R.nn.relu(h)", "R.nn.", "a name after `.`"],
  [dense, "R.nn.relu(h)", "2h", "not a number"],
  [dense, "R.nn.relu(h)", "(yield h)", "no `yield`"],
  [dense, "y = R.nn", "y R.nn", "expected `=`"],
  [dense, "R.output(y)", "R.output(y", "never closed"],
  [dense, "R.dataflow():", "R.dataflow(:", "expected a value"],
  [dense, "with R.dataflow", "wiht R.dataflow", "found `R`"],
  [dense, "n = T.int64()", "n = T.int64(", "never closed"],
  [dense, "n = T.int64()", 'n = "T.int64()', "string is never closed"],
  [dense, "def main", "df main", "expected `def`"],
  [dense, "def main(x: R.Tensor(", "def main(x: R.Tensor((", "found `:`"],
  [dense, "@R.function", "@R.", "a name after `.`"],
  [dense, "@R.function", "@R.function(", "never closed"],
  [dense, "@I.ir_module", "@I.ir_module)", "closes no bracket"],
  [dense, "class Dense", "clas Dense", "`class`"],
  [dense, "return y", "return y +", "the line ends"],
  [lone, "parts[0],", "parts[0,", "never closed"],
  [lone, "y = R.add(", "y = R.add", "the next line continues"],
  [lone, '6), "float32"),', '6), "float32",', "never closed"],
  [withKernel, "if flag:", "if flag = 1:", "`=`"],
  [withKernel, "a[i] * T", "a[i * T", "never closed"],
];

const fixableFaults = [
  [dense, "R.dataflow():", "R.dataflow()", "expected `:`"],
  [dense, "class Dense:", "class Dense", "expected `:`"],
  [dense, "(x, w)", "(x w)", "found `w`"],
  [dense, "relu(h)", "relu(h", "never closed"],
  [dense, "relu(h)", "relu(h))", "closes no bracket"],
  [dense, '3), "float32") =', "3), “float32”) =", "curly quote"],
  [dense, "(x, w)", "（x，w）", "plain `(`"],
  [dense, "@R.function", "R.function", "expected `@`"],
  [dense, "    y = R.nn", "      y = R.nn", "indented"],
  [dense, "            y = R.nn", "y = R.nn", "indented less"],
  [dense, "            y = R.nn", "        y = R.nn", "indented less"],
  [dense, "        return", "return", "indented less"],
  [dense, "  n = T", "    n = T", "not aligned"],
  [lone, "parts[0],", "parts[0]", "the line ends"],
  [withKernel, "else:", "else", "expected `:`"],
];

const titled = (rows) => rows.map((row) => [row[2], ...row]);

describe.each(titled([...faults, ...fixableFaults]))("%j", (_, program, from, to, words) => {
  const source = program.replace(from, to);

  test("gives one error, on its line", () => {
    const line = lineOf(program, from);
    expect(errorsOf(source)).toMatchObject([
      { code: "syntax", message: expect.stringContaining(words), range: { start: { line } } },
    ]);
  });

  test("hides no fault in the next function", () => {
    const next = relaxFunction("return R.exp(missing)", undefined, "next");
    const longer = source + (program === lone ? next : next.replace(/^(?=.)/gm, "    "));
    expect(errorsOf(longer).map(({ range }) => range.start.line)).toEqual([
      lineOf(program, from),
      lineOf(longer, "missing"),
    ]);
  });
});

test.each(titled(fixableFaults))("the fix for %j restores the program", (_, program, from, to) => {
  const source = program.replace(from, to);
  expect(relax.analyze(applyFix(source, errorsOf(source)[0].fix))).toEqual(relax.analyze(program));
});

test("a half-typed line leaves the other bindings their hints", () => {
  const analysis = relax.open(relaxFunction("a = R.exp(x)\nb = R.nn.\nc = R.abs(a)\nreturn c"));
  expect(analysis.hints().map(({ name }) => name)).toEqual(["a", "c"]);
  analysis.close();
});

test("a `try` with all its clauses is one error", () => {
  const body = "try:\n    y = x\nexcept E as e:\n    y = x\nfinally:\n    pass\nreturn y";
  expect(errorsOf(relaxFunction(body))).toMatchObject([
    { message: expect.stringMatching(/`try`/) },
  ]);
});

test.each(editKinds)("one edit (%s) gives at most two errors in 95% of runs", (kind) => {
  const random = seededRandom(20);
  const counts = Object.values(programs).flatMap((program) =>
    Array.from({ length: 400 }, () => errorsOf(mutate(program, kind, random)).length),
  );
  expect(counts.filter((count) => count > 0).length).toBeGreaterThan(counts.length / 2);
  expect(counts.filter((count) => count <= 2).length / counts.length).toBeGreaterThanOrEqual(0.95);
});

describe("depth", () => {
  const ways = {
    parentheses: (n) => `return ${"(".repeat(n)}x${")".repeat(n)}`,
    calls: (n) => `return ${"R.exp(".repeat(n)}x${")".repeat(n)}`,
    signs: (n) => `return ${"-".repeat(n)}x`,
    terms: (n) => `return x${" + x".repeat(n)}`,
  };

  test.each(Object.entries(ways))("200 %s are read, and 100,000 are refused", (_, body) => {
    expect(errorsOf(relaxFunction(body(200)))).toEqual([]);
    expect(errorsOf(relaxFunction(body(100_000)))).toMatchObject([
      { code: "limit-exceeded", message: expect.stringMatching(/at most \d+ levels/) },
    ]);
  });

  test("blocks have the same limit as brackets", () => {
    const loops = (n) => {
      const headers = Array.from({ length: n }, (_, i) => `${" ".repeat(8 + i)}for i in range(8):`);
      return withKernel.replace(/ +for i.*\n +/, headers.join("\n") + "\n" + " ".repeat(8 + n));
    };
    expect(errorsOf(loops(200))).toEqual([]);
    expect(errorsOf(loops(300))).toMatchObject([{ code: "limit-exceeded" }]);
  });

  test("many unclosed brackets are so many errors, and not one deep expression", () => {
    const errors = errorsOf(relaxFunction(`${"y = R.exp(\n".repeat(600)}return y`));
    expect(errors.map(({ code }) => code)).toEqual(Array(600).fill("syntax"));
  });
});

test("a wrong annotation that later lines carry on is one fault", () => {
  const source = `
@R.function
def main(p: R.Tensor((8, 3), "float32")) -> R.Tensor((3, 8), "float32"):
    a: R.Tensor((8, 30), "float32") = R.sqrt(p)
    b: R.Tensor((8, 30), "float32") = R.negative(a)
    c: R.Tensor((8, 30), "float32") = R.add(b, p)
    d: R.Tensor((30, 8), "float32") = R.permute_dims(c)
    return d
`;
  expect(relax.analyze(source).diagnostics).toMatchObject([
    { code: "annotation-mismatch", range: { start: { line: 4 } } },
  ]);
});

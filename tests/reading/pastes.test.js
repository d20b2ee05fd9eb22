import { load } from "relax-playground";
import { dense, lone, programs } from "./programs.js";
import { oneLineShapes, shapes } from "./shapes.js";

const relax = await load();
const textAt = (source, { range }) => source.slice(range.start.offset, range.end.offset);
const errorsOf = (source) =>
  relax.analyze(source).diagnostics.filter((d) => d.severity === "error");

function outlineOf(source) {
  const analysis = relax.open(source);
  const outline = analysis.outline();
  analysis.close();
  return outline;
}

describe.each(Object.entries({ ...shapes, ...oneLineShapes }))("a paste with %s", (_, wrap) => {
  test.each(Object.entries(programs))("reads as the clean text of %s", (_, program) => {
    const { ok, text } = relax.analyze(program);
    expect(ok).toBe(true);
    expect(relax.analyze(wrap(program))).toMatchObject({ ok, text, diagnostics: [] });
  });

  test("reads the same without its last line break", () => {
    const source = wrap(dense).replace(/[\r\n]+$/, "");
    const { text } = relax.analyze(dense);
    expect(relax.analyze(source)).toMatchObject({ text, diagnostics: [] });
  });

  test("has its fault reported where the paste has it", () => {
    const source = wrap(dense.replace("relu(h)", "relu(Q)"));
    expect(errorsOf(source).map((error) => textAt(source, error))).toEqual(["Q"]);
  });

  test("has a syntax error reported once, and repaired by its fix", () => {
    const source = wrap(dense.replace("(x, w)", "(x,, w)"));
    const errors = errorsOf(source);
    expect(errors.map((error) => textAt(source, error))).toEqual([","]);
    const [{ from, to, insert }] = errors[0].fix.edits;
    expect(errorsOf(source.slice(0, from) + insert + source.slice(to))).toEqual([]);
  });
});

describe("text outside ASCII", () => {
  const program = `@R.function
def café(形: R.Tensor(("größe",), "float32")):
    R.func_attr({"note": "a\u00A0b\u200B 🙂"})
    é = R.exp(形)  # 🙂 naïve
    return é
`;

  test.each(["CR LF", "a byte order mark", "tabs"])("is kept when saved with %s", (shape) => {
    const clean = relax.analyze(program);
    expect(clean).toMatchObject({
      ok: true,
      text: expect.stringContaining("é: R.Tensor((größe,)"),
    });
    expect(relax.analyze(shapes[shape](program))).toEqual(clean);
  });

  test("keeps the joiners of a comment's emoji, and no other", () => {
    const joined = program.replace("# 🙂", "# 👩\u200D💻");
    expect(relax.analyze(joined).text).toContain("# 👩\u200D💻");
    expect(relax.analyze(program.replace("exp(形", "e\u200Dxp(形\u200D")).text).toBe(
      relax.analyze(program).text,
    );
  });

  test("keeps the odd spaces of a string", () => {
    const escaped = program.replace("\u00A0", "\\xa0").replace("\u200B", "\\u200b");
    expect(relax.analyze(program).text).toBe(relax.analyze(escaped).text);
  });

  test.each(["é", "形", "🙂"])("counts columns in UTF-16 units after %s", (character) => {
    const line = `    y = R.call_pure_packed("${character}", missing, sinfo_args=R.Object)`;
    const source = `\uFEFF${character}\r\n@R.function\r\ndef f():\r\n${line}\r\n    return y\r\n`;
    const [error] = errorsOf(source);
    expect(error.range.start).toMatchObject({ line: 4, column: line.indexOf("missing") + 1 });
    expect(textAt(source, error)).toBe("missing");
  });
});

describe("the start of a program", () => {
  test.each([
    ["no module decorator", dense.replace("@I.ir_module\n", "")],
    ["the long module decorator", dense.replace("@I.", "@tvm.script.")],
    ["a bare module decorator", "from tvm.script import ir_module\n" + dense.replace("@I.", "@")],
    ["an alias", "from tvm.script import relax as rx\n" + dense.replaceAll("R.", "rx.")],
    ["another library's function above", "@tf.function\ndef f(x):\n    return x ? 1\n" + dense],
  ])("is found with %s", (_, source) => {
    expect(relax.analyze(source)).toEqual(relax.analyze(dense));
  });

  test("takes the comments above it, but not the printer's own", () => {
    const source = `# from tvm.script import relax as R\n\n# Dense\n${dense}\n# Metadata omitted.\n`;
    const { text } = relax.analyze(source);
    expect(text).toContain("# Dense\n@I.ir_module");
    expect(text.match(/import relax as R/g)).toHaveLength(1);
    expect(outlineOf(source).skipped).toEqual([]);
  });
});

test.each([
  ["a fence", '"""Use it so:\n        ```\n        f(x)\n        ```\n        """'],
  ["lines without indentation", '"""One\ntwo (\n"""'],
  ["a comment with marks", "# see </b> and ```"],
])("a program goes on after a docstring or comment with %s", (_, text) => {
  const source = dense.replace("n = T.int64()", `${text}\n        n = T.int64()  # \`\`\``);
  expect(relax.analyze(source)).toMatchObject({
    ok: true,
    text: expect.stringContaining("return y"),
  });
});

test("several programs are listed, and so is the text between them", () => {
  const source = `Before:\r\n${dense}\nAfter the pass,\nit is:\n${lone}print(1)\n`;
  const { programs: found, skipped } = outlineOf(source);
  expect(found.map(({ name }) => name)).toEqual(["Dense", "halves"]);
  expect(skipped.map(({ from, to }) => source.slice(from, to))).toEqual([
    "Before:",
    "After the pass,\nit is:",
    "print(1)",
  ]);
});

describe("the Python around a program", () => {
  const uses = '@R.function\ndef f(x: R.Tensor((N,), "float32")):\n    return x\n';
  const nested = uses.replace(/^(?=.)/gm, "    ");
  const sizesIn = (source) =>
    [...relax.analyze(source).text.matchAll(/x: R.Tensor\(\((\w+),/g)].map((match) => match[1]);

  test.each([
    ["a finished function", `N = 1\ndef g(N):\n    N = 2\n${uses}`, ["1"]],
    ["the enclosing function", `N = 1\ndef g():\n    N = 2\n${nested}${uses}`, ["2", "1"]],
    ["a keyword argument", `N = 1\nrun(\n    N=2,\n)\n${uses}`, ["1"]],
    ["a docstring", `N = 1\n"""\nN = 2\n"""\n${uses}`, ["1"]],
    ["several lines", `M, N = (\n    2,\n    3,\n)\n${uses}`, ["3"]],
    ["a later assignment", `N = 1\n${uses}N = 2\n${uses}N = 3\n`, ["1", "2"]],
  ])("gives constants as Python would, with %s", (_, source, sizes) => {
    expect(errorsOf(source)).toEqual([]);
    expect(sizesIn(source)).toEqual(sizes);
  });

  test.each([
    ["a parameter", `N = 1\ndef test(a=(1, 2),\n         N: int = 4):\n${nested}`],
    ["a loop variable", `N = 1\nfor i, N in pairs:\n${nested}`],
    ["a branch", `N = 1\nif big:\n    N = 2\n${uses}`],
    ["an update", `N = 1\nN *= 2\n${uses}`],
  ])("gives no value to a name that comes from %s", (_, source) => {
    expect(errorsOf(source)).toMatchObject([{ message: expect.stringContaining("`N`") }]);
  });
});

test.each([
  ["", "no program yet"],
  [" \n\t\n", "no program yet"],
  ["Hello (world", "no Relax module"],
  ["def @main(%x: Tensor[(2), float32]) {\n  nn.relu(%x)\n}\n", "Relay"],
  ["@main = primfn(A_1: handle) -> ()\n", "TIR"],

  ['Traceback (most recent call last):\n  File "a.py", line 1\n    @R.function\nE: x', "traceback"],
  ["y = R.exp(x)\nreturn y\n", "statements of a Relax function"],
])("%j gets one message about what it is", (source, words) => {
  expect(relax.analyze(source).diagnostics).toMatchObject([
    { code: "no-program", message: expect.stringContaining(words) },
  ]);
});

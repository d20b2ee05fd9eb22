/** What a print keeps although it is no part of a function's IR, or says that it could not. */
import { print, python, relax } from "./print.js";

const MAIN = python`
  @R.function
  def main(x: R.Tensor(("n",), dtype="float32")) -> R.Tensor(("n",), dtype="float32"):
      n = T.int64()
      return x
`;
const indented = (text) => text.replace(/^(?=.)/gm, "    ");
const module = (members, header = "class M:") =>
  `@I.ir_module\n${header}\n${members}\n${indented(MAIN)}`;
const codesOf = (source, options) =>
  relax.analyze(source, options).diagnostics.map(({ code }) => code);

describe("a Python method", () => {
  const METHOD = indented(python`
    # above
    @I.pyfunc
    def parse(self, words, *rest: 'int'):
        try:  # beside
            yield [ (w := word)
                    for word in words ]

        except ValueError as error:
            raise KeyError(f"{error!r}") from None
        finally: del words  # last
  `);

  test("is kept as it was written, with its class's bases", () => {
    const source = module(METHOD, "class M(BasePyModule, metaclass=Meta):");
    expect(print(source)).toBe(source);
  });

  test.each([
    "def plain(self):\n    match self:\n        case 1: pass\n",
    "async def wait(self):\n    await self.other()\n",
    "@staticmethod\ndef fixed(): return (yield)\n",
  ])("needs no decorator of TVM's in a class with a base: %j", (method) => {
    const source = module(indented(method), "class M(BasePyModule):");
    expect(print(source)).toBe(source);
  });

  test("is indented anew, but for its strings", () => {
    const source = '@I.ir_module\nclass M:\n  @I.pyfunc\n  def f(self):\n    return """a\n b"""\n';
    expect(print(source)).toContain('    def f(self):\n      return """a\n b"""\n');
  });

  test("with an open bracket is a syntax error that spares what follows", () => {
    const { diagnostics, text } = relax.analyze(
      module("    @I.pyfunc\n    def f(self):\n        return g(1\n"),
    );
    expect(diagnostics.map(({ code, range }) => [code, range.start.line])).toEqual([["syntax", 5]]);
    expect(text).toContain("return x");
  });

  test("is compared by its tokens and its blocks", () => {
    const verdictOn = (from, to) => relax.compare(module(METHOD), module(METHOD.replace(from, to)));
    expect(verdictOn(/\[ (.*)\n +/, "[$1 ").verdict).toBe("equal");
    expect(verdictOn("KeyError", "OSError").difference.path).toBe("parse, line 6");
    expect(verdictOn("    finally", "        finally").verdict).toBe("different");
    expect(relax.compare(module(METHOD, "class M(A):"), module(METHOD)).difference.path).toBe(
      "base classes, line 1",
    );
  });
});

test.each([
  ["a method", "@I.pyfunc\ndef f(self):\n    return scale(2)\n"],
  ["a kernel", '@T.prim_func\ndef f(A: T.Buffer((1,), "float32")):\n    A[0] = scale(2)\n'],
])("what %s takes from outside is imported, remarked on, and not called equal", (_, member) => {
  const source = `def scale(x):\n    return x\n\n${module(indented(member))}`;
  const { text } = relax.analyze(source);
  expect(codesOf(source)).toEqual(["outer-name"]);
  expect(text).toContain("from __main__ import scale\n\n@I.ir_module");
  expect(relax.analyze(text).text).toBe(text);
  expect(relax.compare(source, text).verdict).toBe("undecided");
});

test("a docstring, which TVM drops or refuses, becomes a comment", () => {
  const source = MAIN.replace("    n =", '    """Gives\n    its input."""\n    n =');
  expect(print(source)).toBe(MAIN.replace("    n =", "    # Gives\n    # its input.\n    n ="));
  expect(print(module("    'A module.'"))).toContain("class M:\n    # A module.\n    @R.function");
  const empty = print("@I.ir_module\nclass M:\n    'A module.'\n");
  expect(empty).toContain("# A module.");
  expect(print(empty)).toBe(empty);
});

test("a size variable is kept and compared, or said to be lost", () => {
  const source = MAIN.replace("T.int64()", "T.int64(is_size_var=True)");
  expect(print(source)).toBe(source);
  expect(relax.compare(source, MAIN).message).toContain("a size variable against a plain variable");
  for (const dialect of ["0.26", "0.27"]) {
    expect(codesOf(source, { dialect })).toEqual(["no-spelling"]);
    expect(print(source, { dialect })).not.toContain("is_size_var");
  }
});

test("a misspelt decorator of a module is an error with a fix", () => {
  const [only, ...rest] = relax.analyze(module("").replace("ir_module", "ir_modul")).diagnostics;
  expect(rest).toEqual([]);
  expect(only).toMatchObject({ code: "unknown-member", range: { start: { line: 1 } } });
  expect(only.fix.edits[0].insert).toContain("ir_module");
});

test.each([
  ['{"root": 1, "nodes": []}', []],
  ['{"root_index": 0, "nodes": [{"type": "x", "data": {"struct_info_": 0}}]}', ["0.25"]],
  ['{"root_index": 0, "nodes": [{"type": "ir.GenericConst"}]}', ["0.27"]],
])("the metadata %s is reprinted in silence only for %j", (json, releases) => {
  const source = `metadata = tvm.ir.load_json("""${json}""")\n${MAIN.replace("return x", 'y = metadata["other"][0]\n    return x')}`;
  const silent = (dialect) => !codesOf(source, { dialect }).includes("no-spelling");
  expect(["0.25", "0.26", "0.27"].filter(silent)).toEqual(releases);
});

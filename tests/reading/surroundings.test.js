import { load } from "relax-playground";

const relax = await load();

const program = (extent, indent = "") =>
  `@R.function\ndef main(x: R.Tensor((${extent},), "float32")):\n    return x\n`.replace(
    /^(?=.)/gm,
    indent,
  );

/** A line of only `<<extent>>` stands for a program. Gives each one's extent, or its error's code. */
function extentsIn(template) {
  const source = template.replace(/^( *)<<(.*)>>\n?/gm, (_, indent, extent) =>
    program(extent, indent),
  );
  return outcomeOf(source);
}

function outcomeOf(source) {
  const { text, diagnostics } = relax.analyze(source);
  const errors = diagnostics.filter((d) => d.severity === "error").map((d) => d.code);
  const extents = Array.from(text.matchAll(/def main\(\s*x: R\.Tensor\(\((\d+),\)/g), (m) => +m[1]);
  return [...extents, ...errors];
}

test.each([
  ["a one-line if", "N = 2\nif flag: N = 8\n<<N>>"],
  ["a one-line loop", "N = 2\nfor i in range(3): N += 1\n<<N>>"],
  ["a loop variable", "N = 2\nfor i, (N, k) in pairs: pass\n<<N>>"],
  ["a try", "try:\n    N = load()\nexcept OSError:\n    N = 2\n<<N>>"],
  ["a shift in place", "N = 2\nN <<= 1\n<<N>>"],
  ["a second statement on the line", "N = 2; N *= 4\n<<N>>"],
  ["a walrus", "N = 2\nprint(N := 8)\n<<N>>"],
  ["with ... as", "N = 2\nwith size() as N:\n    pass\n<<N>>"],
  ["with ... as a tuple", "N = 2\nwith sizes() as (k, N):\n    pass\n<<N>>"],
  ["a class pattern", "N = 2\nmatch size:\n    case Size(n=N):\n        pass\n<<N>>"],
  ["an import", "N = 2\nfrom config import N\n<<N>>"],
  ["its own module", "N = 2\nsys.modules[__name__].N = 8\n<<N>>"],
  ["a walrus in an f-string", "N = 2\nprint(f'{(N := 8)}')\n<<N>>"],
  ["a call in an f-string", "S = [2]\nprint(f'{grow(S)}')\n<<S[0]>>"],
  ["an alias that a branch may rebind", "S = [2]\nU = S\nif c:\n    U = [1]\nU[0] = 8\n<<S[0]>>"],
  ["a type alias", "N = 2\ntype N = int\n<<N>>"],
  ["a call in an annotation", "S = [2, 8]\nk: S.pop(0) = 1\n<<S[0]>>"],
  ["del", "N = 2\ndel N\n<<N>>"],
  ["a target beside an attribute", "N = 2\nself.n, N = 8, 8\n<<N>>"],
  ["a match", "N = 2\nmatch size:\n    case [N]:\n        pass\n<<N>>"],
  ["global", "def grow():\n    global N\n    N = 8\nN = 2\ngrow()\n<<N>>"],
  ["nonlocal", "def f():\n    N = 2\n    def g():\n        nonlocal N\n        N = 8\n    <<N>>"],
  ["exec", 'N = 2\nexec("N = 8")\n<<N>>'],
  ["globals() in a function", 'def f():\n    globals()["N"] = 8\nN = 2\nf()\n<<N>>'],
  ["a star import", "N = 2\nfrom config import *\n<<N>>"],
  ["a magic", "N = 2\n%time N = 8\n<<N>>"],
  ["another prompt", "N = 2\n>>> N = 8\n<<N>>"],
  ["an assignment after the def", "N = 2\ndef make():\n    <<N>>\nN = 8\nmake()"],
  ["a first assignment after the def", "def make():\n    <<N>>\nN = 8\nmake()"],
  ["a local made from that", "N = 2\ndef make():\n    M = N\n    <<M>>\nN = 8"],
  ["a later turn of a loop", "N = 2\nwhile more():\n    <<N>>\n    N = N * 2"],
  ["a class's own name", "N = 2\nclass C:\n    N = 8\n    def make(self):\n        <<N>>"],
  ["an item", 'CFG = {"n": 2}\nCFG["n"] = 8\n<<CFG["n"]>>'],
  ["a method", "S = [2]\nS.insert(0, 8)\n<<S[0]>>"],
  ["a call", "S = [2]\ngrow(S)\n<<S[0]>>"],
  ["a call in a definition", "S = [2, 8]\nfirst = S.pop(0)\n<<S[0]>>"],
  ["an f-string", 'S = [2, 8]\nprint(f"{S.pop(0)}")\n<<S[0]>>'],
  ["another name of a list", "S = [2]\nA = S\nA[0] = 8\n<<S[0]>>"],
  ["one given in a branch", "S = [2]\nif c:\n    A = S\nA[0] = 8\n<<S[0]>>"],
  ["a list in a tuple", "S = [2]\nP = (S, 1)\nP[0][0] = 8\n<<S[0]>>"],
  ["+= on a list's other name", "S = A = [2]\nA += [8]\n<<S[-1]>>"],
  ["an earlier function", "def f():\n    S[0] = 8\nS = [2]\nf()\n<<S[0]>>"],
  ["an earlier one-line function", "def f(): S[0] = 8\nS = [2]\nf()\n<<S[0]>>"],
  ["an item set after the def", "S = [2]\ndef make():\n    <<S[0]>>\nS[0] = 8"],
])("a name that %s may change has no value", (_, template) => {
  expect(extentsIn(template)).toEqual(["needs-python"]);
});

test.each([
  ["a number that is passed on", "N = 2\nx = np.zeros(N)\na[N] = f(N=3)\nprint(N)\n<<N>>", [2]],
  ["a tuple that is passed on", "S = (2, 3)\nx = np.zeros(S)\n<<S[0]>>", [2]],
  ["a list that is only read", "S = [2, 3]\nN = S[1]\nprint(N)\n<<S[0] * N>>", [6]],
  ["a list that is changed afterwards", "S = [2]\n<<S[0]>>\nS[0] = 8", [2]],
  ["a new list of an old name", "S = [8]\nf(S)\nS = [2]\n<<S[0]>>", [2]],
  ["a later assignment at the top level", "N = 2\n<<N>>\nN = 8\n<<N>>", [2, 8]],
  ["another function's local", "N = 2\ndef f():\n    <<N>>\ndef g():\n    N = 8", [2]],
  ["a local that has ended", "N = 2\nM = N\nN = 3\ndef f():\n    M = 8\n    <<M>>\n<<M>>", [8, 2]],
  ["an assignment in the program's branch", "N = 2\nif c:\n    N = 8\n    <<N>>", [8]],
  ["an assignment after a branch", "if c: N = 8\nN = 2\n<<N>>", [2]],
  ["two statements on a line", "N = 2; M = N + 1\n<<M>>", [3]],
  ["a list that prose names", "S = [2]\nNow we use S for the shape.\n<<S[0]>>", [2]],
  ["a comparison", "N = 2\nassert N == 2 and N <= 3\n<<N>>", [2]],
  ["a constant of math", "from math import pi\n<<int(pi) + int(math.e)>>", [5]],
  ["a variable named R", "Q, R = np.linalg.qr(a)\n<<2>>", [2]],
])("a value is known despite %s", (_, template, extents) => {
  expect(extentsIn(template)).toEqual(extents);
});

describe("a list that may have changed", () => {
  const kernel = (shape, extent) =>
    `S = [2]\nS[0] = 8\n@T.prim_func\ndef f(A: T.Buffer(${shape})):\n    A[${extent}] = 0\n`;

  test("gives a kernel's parameter no shape", () => {
    expect(outcomeOf(kernel("S", 7))).toEqual(["needs-python"]);
  });

  test("stays a name in a kernel's body", () => {
    expect(relax.analyze(kernel("(9,)", "S[0]")).text).toContain("A[S[0]]");
  });
});

test.each([
  ["", []],
  ["K = 2", ["needs-python"]],
])("a lambda whose constant is followed by %j gives %j", (after, codes) => {
  const source = `K = 4\nsplit = lambda i: (i // K, i % K)\n${after}\n${program(16)}`;
  const using = source.replace("return x", "return R.layout_transform(x, index_map=split)");
  expect(outcomeOf(using)).toEqual([16, ...codes]);
});

test("the error leads to the code that may change the name", () => {
  const source = `S = [2]\nS.append(8)\n${program("S[-1]")}`;
  const [{ related }] = relax.analyze(source).diagnostics;
  expect(related.map(({ range }) => range.start.line)).toEqual([2]);
});

describe("a notebook", () => {
  const lines = (text) => text.split(/(?<=\n)/);
  const code = (text, ...outputs) => ({ cell_type: "code", outputs, source: lines(text) });
  const prose = (text) => ({ source: text, cell_type: "markdown" });
  const stream = (text) => ({ output_type: "stream", text: lines(text) });
  const html = `<pre class="a">${program(6)
    .replace(/"/g, "&quot;")
    .replace(/@R|def|main|\d+/g, '<span style="color: #A2F">$&</span>')}</pre>`;
  const shown = { data: { "text/html": lines(html), "text/plain": ["<HTML object>"] } };

  describe.each([1, 0])("indented by %d", (indent) => {
    test.each([
      ["a one-line cell", [code("N = 2\nprint(N)"), code("N = 8"), code(program("N"))], [8]],
      ["code in Markdown", [code("N = 2"), prose("```\nN = 8\n```"), code(program("N"))], [2]],
      [
        "a printed assignment",
        [code("N = 2"), code("f()", stream("N = 8\n")), code(program("N"))],
        [2],
      ],
      ["a cell for a shell", [code("N = 2"), code("%%bash\nN=8"), code(program("N"))], [2]],
      ["a program in Markdown", [prose(`N = 4\n${program("N")}`)], [4]],
      ["colours", [code("m.show()", stream(program(4).replace("@R.", "\x1b[1m@R\x1b[0m.")))], [4]],
      ["HTML", [code("m.show()", shown)], [6]],
      ["no program", [code("N = 2")], ["no-program"]],
    ])("is read with %s", (_, cells, outcome) => {
      expect(outcomeOf(JSON.stringify({ cells, nbformat: 4 }, null, indent))).toEqual(outcome);
    });
  });

  test("has a fault reported where the file has it", () => {
    const source = JSON.stringify({ cells: [code(program("é"))] }, null, 1);
    const [{ range }] = relax.analyze(source).diagnostics;
    expect(source.slice(range.start.offset, range.end.offset)).toBe("é");
  });
});

describe("a decorator", () => {
  const below = (above) =>
    `Vec = R.Tensor((2,), "float32")\n${above}\ndef main(x: Vec):\n    return x\n`;

  test.each([
    "from tvm.script.relax import function as relax_function\n@relax_function",
    "from tvm.script import (\n    relax as rx,\n)\n@rx.function",
    "define = R.function\n@define",
  ])("is followed through %j", (above) => {
    expect(outcomeOf(below(above))).toEqual([2]);
  });

  test.each(["@R.fucntion", "@R.Function", "@relax.functon", "@r.function"])(
    "that is misspelt as %s is an error",
    (above) => expect(outcomeOf(below(above))).toContain("decorator"),
  );

  test.each([
    ["", ["decorator"]],
    ["@T.func", ["decorator"]],
    ["@T.macro", []],
    ["@T.inline", []],
  ])("%j above a kernel's signature gives %j", (above, codes) => {
    const kernel = `${above}\ndef f(A: T.Buffer((4,))):\n    A[0] = 1\n`;
    expect(outcomeOf(kernel + program(2))).toEqual([2, ...codes]);
  });

  test.each(['@app.function(gpu="A10")', "@tf.function", "@R.macro"])(
    "%s is no program",
    (above) => {
      expect(outcomeOf(`${above}\ndef f(x):\n    print(x)\n${program(2)}`)).toEqual([2]);
    },
  );
});

test.each([
  ["below a statement", (text) => text.replace("return x\n", "return x\n           ^\n")],
  ["below the decorator", (text) => text.replace("\n", "\n^^^^^^^^^^^\n")],
  ["below the signature", (text) => text.replace(":\n", ":\n^^^^^^^^ ^^\n")],
  ["inside brackets", (text) => text.replace("main(", "main(\n    ^^^\n")],
])("a line of carets %s is passed over", (_, underline) => {
  expect(relax.analyze(underline(program(2)))).toEqual(relax.analyze(program(2)));
});

test("a string's lines need no indentation", () => {
  const attribute = `R.func_attr({"code": """\nint f() {\n  return 1;\n}\n"""})`;
  expect(outcomeOf(program(2).replace("return", `${attribute}\n    return`))).toEqual([2]);
});

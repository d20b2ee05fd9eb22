import { relaxFunction } from "../support/programs.js";
import { generateProgram } from "./generate.js";
import { print, python, relax } from "./print.js";

function withAnalysis(source, ask) {
  const analysis = relax.open(source);
  try {
    ask(analysis);
  } finally {
    analysis.close();
  }
}

describe("the Compact view", () => {
  const compact = (body) => {
    const source = relaxFunction(body, "x: R.Tensor").replace("function", "function(pure=False)");
    const text = print(source, { view: "compact" });
    expect(relax.compare(source, text).equal).toBe(true);
    return text.split("\n    ").slice(1).join("\n").trimEnd();
  };

  test("folds what is pure and used once", () => {
    expect(compact("a = R.exp(x)\nb = R.abs(x)\nc = R.add(a, b)\nreturn c")).toBe(
      "return R.add(R.exp(x), R.abs(x))",
    );
  });

  test.each([
    ["the order of evaluation", "a = R.exp(x)\nreturn R.add(R.abs(x), a)"],
    ["sharing", "a = R.exp(x)\nreturn R.add(a, a)"],
    ["an impure call", 'a = R.call_packed("f", sinfo_args=(R.Tensor,))\nreturn R.exp(a)'],
    ["an annotation that says more", "a: R.Tensor(ndim=2) = R.exp(x)\nreturn R.exp(a)"],
    ["an alias", "a = x\nreturn a"],
  ])("keeps %s", (_, body) => expect(compact(body)).toBe(body));
});

test("the Tree view nests by indentation", () => {
  const body = "with R.dataflow():\n    y = R.flip(x, 0)\n    R.output(y)\nreturn y";
  expect(print(relaxFunction(body, "x: R.Tensor"), { view: "tree", width: 20 })).toBe(python`
    Function main: R.Callable((R.Tensor,), R.Tensor, True)
        param = Var x: R.Tensor
        body = SeqExpr
            DataflowBlock
                VarBinding Var y: R.Tensor
                    Call relax.flip: R.Tensor
                        Var x: R.Tensor
                        axis = 0
            result = Var y: R.Tensor
  `);
});

describe("the source map", () => {
  const source = relaxFunction("# 😀\ny = R.exp(R.abs(张))\nreturn y", '张: R.Tensor(("n",))');
  const cut = (text, { from, to }) => text.slice(from, to);

  test("links a binding that normalization made to its sub-expression", () => {
    withAnalysis(source, (analysis) => {
      const { text } = analysis.print();
      const links = (wanted) =>
        analysis
          .sourceMap()
          .filter(({ kind }) => kind === wanted)
          .map((link) => [cut(text, link.output), cut(source, link.source), link.generated]);
      expect(links("binding")).toEqual([
        ['张: R.Tensor(("n",))', "张", undefined],
        ["gv: R.Tensor((n,)) = R.abs(张)", "R.abs(张)", true],
        ["y: R.Tensor((n,)) = R.exp(gv)", "y = R.exp(R.abs(张))", undefined],
      ]);
      expect(links("symbol").map(([output]) => output)).toEqual(["n", "n", "n", "n"]);
    });
  });

  test("locates the innermost binding or function, at each width", () => {
    withAnalysis(source, (analysis) => {
      const at = (word, options) =>
        cut(analysis.print(options).text, analysis.locate(source.indexOf(word), options).output);
      expect(at("abs")).toMatch(/^gv: .*\)$/);
      expect(at("abs", { width: 20 })).toMatch(/^gv: R.Tensor\(\n[^]*\)$/);
      expect(at("exp")).toMatch(/^y: /);
      expect(at("def")).toMatch(/^@R.function[^]*return y$/);
    });
  });
});

describe.each(["canonical", "compact", "tree"])("in the %s view", (view) => {
  test("every binding has a place, which leads back to it", () => {
    const statements = [
      "h = R.exp(x)",
      "k = R.add(h, x)",
      "t = R.split(k, 2)",
      "p, q = t",
      "@R.function\ndef inner(z: R.Tensor):\n    return z",
      "y = R.add(q, p)",
    ];
    const source = relaxFunction(
      `${statements.join("\n")}\nreturn y`,
      'x: R.Tensor((4,), "float32")',
    );
    withAnalysis(source, (analysis) => {
      const names = ["h =", "k =", "t =", "p, q", "q = t", "inner", "y ="];
      const places = names.map((name) => {
        const offset = source.indexOf(name);
        const found = analysis.locate(offset, { view });
        expect(found.kind).toBe("binding");
        expect(found.source.from).toBeLessThanOrEqual(offset);
        const at = { from: found.output.from + 1, to: found.output.from + 1 };
        expect(analysis.sourceMap({ view }, at)).toContainEqual(found);
        return JSON.stringify(found.output);
      });
      expect(new Set(places).size).toBe(names.length);
    });
  });

  test("a variable that `R.output` lacks is not printed as an output", () => {
    const body =
      "with R.dataflow():\n    a = R.exp(x)\n    b = R.exp(x)\n    R.output(a)\nreturn (a, b)";
    const { text } = relax.analyze(relaxFunction(body, "x: R.Tensor"), { view });
    expect(text).toMatch(view === "tree" ? "VarBinding DataflowVar b" : "R.output(a)");
  });
});

describe.each([0, 1, 2, 3, 4, 5])("in generated program %i", (seed) => {
  const { source } = generateProgram(seed);

  test.each(["canonical", "compact", "tree"])("the mappings of the %s view nest", (view) => {
    withAnalysis(source, (analysis) => {
      const open = [{ from: 0, to: analysis.print({ view, width: 50 }).text.length }];
      for (const { output } of analysis.sourceMap({ view, width: 50 })) {
        while (open.at(-1).to <= output.from) open.pop();
        expect(output.from).toBeGreaterThanOrEqual(open.at(-1).from);
        expect(output.to).toBeLessThanOrEqual(open.at(-1).to);
        open.push(output);
      }
      expect(open.length).toBeGreaterThan(1);
    });
  });

  test("a group spans lines just if it needs more than its room", () => {
    withAnalysis(source, (analysis) => {
      const { text } = analysis.print({ width: 50 });
      const groups = analysis.layout({ width: 50 });
      expect(new Set(groups.map(({ broken }) => broken))).toEqual(new Set([true, false]));
      for (const { from, to, broken, needs, room } of groups) {
        expect(broken).toBe(needs > room);
        const group = text.slice(from, to);
        // A lone argument has nowhere to break.
        if (/\s/.test(group)) expect(group.includes("\n")).toBe(broken);
      }
    });
  });
});

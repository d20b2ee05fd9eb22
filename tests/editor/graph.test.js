import { FUSED } from "../support/programs.js";
import { importFromPage } from "../support/web-module.js";
import { ask, at, labelText, main, PASTES, X } from "./cursor.js";

const { groupKey, spliceGroups } = await importFromPage("graph/groups");
const { wrap } = await importFromPage("graph/diagram");

function described({ nodes }) {
  const names = new Map(nodes.map((node) => [node.id, node.name]));
  return nodes.map((n) => `${n.name} ${n.operation}(${n.inputs.map((id) => names.get(id))})`);
}

test("the graph has parameters, bindings, blocks and the result", () => {
  const source = main(
    X,
    "with R.dataflow():",
    "    y = R.add(R.exp(x), x)",
    "    t = (y, y)",
    "    R.output(t)",
    "z = t[1]",
    "return (z, x)",
  );
  const graph = ask("graph", source);
  expect(graph).toMatchObject({ function: "main", total: 6 });
  expect(described(graph)).toEqual([
    "x ()",
    "lv exp(x)",
    "y add(lv,x)",
    "t tuple(y)",
    "z [1](t)",
    "result return(z,x)",
  ]);
  expect(graph.nodes.map((node) => node.block)).toEqual([undefined, 1, 1, 1, undefined, undefined]);
  expect(graph.nodes.filter((node) => node.generated)).toMatchObject([{ name: "lv" }]);
  expect(labelText(graph.nodes[2].label)).toBe("(n, 4) float32");
});

test("an if reads its condition and branches, and a local function what it captures", () => {
  const source = main(
    `${X}, c: R.Tensor((), "bool")`,
    "if c:",
    "    a = R.exp(x)",
    "    r = a",
    "else:",
    "    r = x",
    "@R.function",
    "def f(p: R.Tensor):",
    "    q = R.add(p, r)",
    "    return q",
    "return f",
  );
  expect(described(ask("graph", source))).toEqual(
    expect.arrayContaining(["r if(c,a,x)", "f def(r)"]),
  );
  expect(ask("graph", source.replace("return q", "‸return q")).function).toBe("f");
});

test("only the node with the fault is marked, and keeps its edges", () => {
  const source = main(
    X,
    "a = R.exp(x)",
    "b = R.matmul(a, R.permute_dims(x, [5, 0]))",
    "c = R.exp(b)",
    "d = R.add(a, nothing)",
    "return c",
  );
  at(source, ({ analysis, text }) => {
    const { nodes } = analysis.graph(0);
    const faulty = nodes.filter((node) => node.error);
    expect(faulty.map(text)).toEqual([
      "b = R.matmul(a, R.permute_dims(x, [5, 0]))",
      "d = R.add(a, nothing)",
    ]);
    expect(described({ nodes })).toEqual(expect.arrayContaining(["b matmul(a,x)", "d add(a)"]));
  });
});

test("a large function shows the nodes around the cursor, with their parameters", () => {
  const indices = Array.from({ length: 300 }, (_, i) => i);
  const source = main(
    ["v0: R.Tensor", ...indices.map((i) => `w${i}: R.Tensor`)].join(", "),
    ...indices.map((i) => `${i === 149 ? "‸" : ""}v${i + 1} = R.add(v${i}, w${i})`),
    "return v300",
  );
  const graph = ask("graph", source, 6);
  expect(graph.total).toBe(602);
  expect(graph.nodes.map((node) => node.name)).toEqual([
    "w148",
    "w149",
    "w150",
    "v149",
    "v150",
    "v151",
  ]);
});

test("before any program it draws the first, and without one nothing", () => {
  const two = main(X, "return x") + main(X, "return x").replace("main", "last");
  expect(ask("graph", `‸Prose.\n\n${two}`).function).toBe("main");
  expect(ask("graph", "Prose.")).toBeNull();
});

test.each(PASTES)("nodes have the paste's offsets: %s", (_, paste) => {
  at(paste(main(X, "形 = R.exp(x)", "return 形")), ({ analysis, text }) => {
    expect(analysis.graph(0).nodes.map(text)).toEqual([X, "形 = R.exp(x)", "return 形"]);
  });
});

test("the first line of a module draws that module's function", () => {
  const modules = ["a", "b", "c"].map(
    (name) =>
      `@I.ir_module\nclass M:\n${main(X, "return x")
        .replace("main", name)
        .replace(/^(?=.)/gm, "    ")}`,
  );
  const drawn = modules.map((module) =>
    ask("graph", modules.join("\n").replace(module, `‸${module}`)),
  );
  expect(drawn.map((graph) => graph.function)).toEqual(["a", "b", "c"]);
});

describe("a fused module", () => {
  const graph = at(FUSED, ({ analysis }) => analysis.graph(FUSED.indexOf("half =")));

  test("lists its members with their kinds and calls", () => {
    const [{ functions }] = at(FUSED, ({ analysis }) => analysis.outline()).programs;
    expect(functions).toMatchObject([
      { name: "halve", kind: "kernel", calls: 1 },
      { name: "fused_subtract_exp", kind: "group", calls: 2 },
      { name: "main", kind: "function", calls: 0 },
    ]);
  });

  test("is drawn from its public function, wherever the groups stand", () => {
    const [head, kernel, group, entry] = FUSED.split(/^(?= {4}@)/m);
    const source = head + kernel + entry + group;
    expect(at(source, ({ analysis }) => analysis.graph(0)).function).toBe("main");
  });

  test("leads from a call to its kernel, and gives each group once", () => {
    const { from, to } = graph.nodes[1].callee;
    expect(FUSED.slice(from, to)).toMatch(/^@T.prim_func[^]*float32\(2\)$/);
    expect(graph.groups.map((group) => group.function)).toEqual(["fused_subtract_exp"]);
  });

  test("wires an open group to the arguments of its own call", () => {
    const nodes = spliceGroups(graph, new Set(graph.nodes.map(groupKey)));
    expect(described({ nodes }).slice(2)).toEqual([
      "gap subtract(half,x)",
      "grown exp(gap)",
      "first fused_subtract_exp(grown)",
      "gap subtract(first)",
      "grown exp(gap)",
      "second fused_subtract_exp(grown)",
      "result return(second)",
    ]);
    expect(new Set(nodes.map(({ id }) => id)).size).toBe(nodes.length);
  });
});

test("a long name is wrapped between its words, and a huge one keeps both ends", () => {
  expect(wrap("fused_reshape1_transpose2_matmul3_add")).toEqual([
    "fused_reshape1_transpose2_",
    "matmul3_add",
  ]);
  expect(wrap(`a${"x".repeat(999)}z`).join("\n")).toMatch(/^a(x+\n){4}x+…x+z$/);
});

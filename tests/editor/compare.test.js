import { main, PASTES, relax, X } from "./cursor.js";

const C = 'c: R.Tensor((), "bool")';
const one = (line, parameters = X) => main(parameters, `y = ${line}`, "return y");
const attrs = (dict) => main(X, `R.func_attr(${dict})`, "return x");
const norm = (epsilon) =>
  one(`R.nn.rms_norm(x, w, epsilon=${epsilon})`, `${X}, w: R.Tensor((4,), "float32")`);
const module = (name, ...members) =>
  `@I.ir_module\nclass ${name}:\n${members.join("").replace(/^(?=.)/gm, "    ")}`;
const named = (name, text) => text.replace("main", name);
const branches = (first, second) =>
  main(
    `${X}, ${C}`,
    "k, m = T.int64(), T.int64()",
    "if c:",
    `    r = R.match_cast(x, R.Tensor((${first}, 4)))`,
    "else:",
    `    r = R.match_cast(x, R.Tensor((${second}, 4)))`,
    "return r",
  );
const relayout = (map) => one(`R.layout_transform(x, ${map})`);

test.each([
  [
    "renamed variables and symbols",
    one("R.exp(x)"),
    main('p: R.Tensor(("k", 4), "float32")', "q = R.exp(p)", "return q"),
  ],
  [
    "nested calls and their normal form",
    main(X, "return R.exp(x + x)"),
    main(X, "a = R.add(x, x)", "b = R.exp(a)", "return b"),
  ],
  ["a default that is written out", one("R.sum(x, 1)"), one("R.sum(x, axis=[1], keepdims=False)")],
  [
    "a dict's order",
    attrs('{"a": 1, "b": {"c": 1, "d": 2}}'),
    attrs('{"b": {"d": 2, "c": 1}, "a": 1}'),
  ],
  ["NaN", attrs('{"a": float("nan")}'), attrs('{"a": float("nan")}')],
  [
    "members in another order, in another class",
    module("A", named("f", one("x")), one("R.exp(x)")),
    module("B", one("R.exp(x)"), named("f", one("x"))),
  ],
  [
    "the names of lone private functions",
    one("x").replace("R.function", "R.function(private=True)"),
    named("f", one("x")).replace("R.function", "R.function(private=True)"),
  ],
  ["symbols that end with their branch", branches("k", "k"), branches("k", "m")],
  [
    "the parameters of an index map",
    relayout("lambda i, j: (j, i)"),
    relayout("lambda a, b: (b, a)"),
  ],
  [
    "two dialects",
    one('R.call_dps_packed("f", (x,), out_sinfo=R.Tensor((4,), "int8"))'),
    one('R.call_dps_packed("f", (x,), out_ty=R.Tensor((4,), "int8"))'),
  ],
])("equal: %s", (_, a, b) => {
  expect(relax.compare(a, b)).toMatchObject({ equal: true, verdict: "equal", tolerated: [] });
  expect(relax.compare(b, a).equal).toBe(true);
  const aligned = relax.align(a, b);
  expect(aligned.b).toBe(aligned.a);
});

const TWO = `${X}, z: R.Tensor(("n", 4), "float32")`;
const sizes = (text) => main(`x: R.Tensor(("n", "m", ${text}))`, "return x");

test.each(
  [
    [norm("1e-5"), norm("1e-3"), "main, binding 1, epsilon: 1e-05 against 0.001"],
    [one("R.exp(x)"), one("R.log(x)"), "main, binding 1: R.exp(x) against R.log(x)"],
    [one("x + z", TWO), one("z + x", TWO), "main, binding 1, argument 1: x against z"],
    [
      one("x + z", TWO),
      one("x + z", TWO.replace("x:", "_:").replace("z:", "x:").replace("_:", "z:")),
      "main, binding 1, argument 1: x against x (the first program's z)",
    ],
    [one("R.sum(x, 1)"), one("R.sum(x, -1)"), "main, binding 1, axis, item 0: 1 against -1"],
    [one("x"), main(X, "y = x", "z = y", "return y"), "main, binding 2: nothing against y"],
    [one("x"), one("x", X.replace("4", "5")), "main, parameter 1, dimension 1: 4 against 5"],
    [sizes('"n + m"'), sizes('"m + n"'), "main, parameter 1, dimension 2: n + m against m + n"],
    [sizes('"n"'), sizes('"k"'), "main, parameter 1, dimension 2: n against k"],
    [one("x"), named("f", one("x")), "main, global_symbol: main against f"],
    [one("x"), one("x").replace("function", "function(pure=False)"), "main: pure against impure"],
    [
      one("x"),
      main(X, "with R.dataflow():", "    y = x", "    R.output(y)", "return y"),
      "main, binding 1: outside any dataflow block against in a dataflow block",
    ],
    [attrs('{"a": 1}'), attrs('{"a": [1]}'), "main, a: 1 against [1]"],
    [attrs('{"a": 1}'), attrs('{"a": 1.0}'), "main, a: 1 against 1.0"],
    [attrs('{"a": 1}'), attrs('{"a": True}'), "main, a: 1 against True"],
    [attrs('{"a": [1, 2]}'), attrs('{"a": [2, 1]}'), "main, a, item 0: 1 against 2"],
    [attrs('{"a": 1}'), attrs('{"a": 1, "b": 2}'), "main, b: nothing against 2"],
    [attrs('{"a": R.const(1)}'), attrs('{"a": R.const(2)}'), "main, a: 1 against 2"],
    [
      one('R.const([1, 2], "int8")'),
      one('R.const([1, 3], "int8")'),
      "main, binding 1, element 1: 2 against 3",
    ],
    [
      one('R.const(1e-12, "float64")'),
      one('R.const(1e-10, "float64")'),
      "main, binding 1: 1e-12 against 1e-10",
    ],
    [
      relayout("lambda i, j: (j, i)"),
      relayout("lambda j, i: (j, i)"),
      "main, binding 1, index_map: j against j (the first program's i)",
    ],
    [
      module("A", one("x")),
      module("A", one("x"), named("f", one("x"))),
      "f: nothing against a Relax function",
    ],
    [one("x"), module("A", one("x")), "the text: a lone function against a module"],
    [one("x") + one("x"), one("x"), "the text: 2 programs against 1 program"],
    [
      one("x") + one("R.exp(x)"),
      one("R.exp(x)") + one("x"),
      "program 1, main, binding 1: x against R.exp(x)",
    ],
  ].map(([a, b, message]) => [message, a, b]),
)("different: %s", (message, a, b) => {
  expect(relax.compare(a, b)).toMatchObject({
    equal: false,
    verdict: "different",
    difference: { message },
  });
  expect(relax.compare(b, a).verdict).toBe("different");
  const aligned = relax.align(a, b);
  expect(aligned.b).not.toBe(aligned.a);
});

test.each(PASTES)("a difference has its range on each side: %s", (_, paste) => {
  const [a, b] = [norm("1e-5"), paste(norm("0.5").replaceAll("y", "形"))];
  const { difference } = relax.compare(a, b);
  const text = (source, { range }) => source.slice(range.start.offset, range.end.offset);
  expect([text(a, difference.a), text(b, difference.b)]).toEqual(["1e-5", "0.5"]);
});

describe("the tolerance", () => {
  test("lists what it equates", () => {
    const result = relax.compare(norm("1e-12"), norm("1e-10"));
    expect(result).toMatchObject({
      equal: true,
      tolerated: [{ message: "main, binding 1, epsilon: 1e-12 against 1e-10" }],
    });
    expect(result.message).toMatch(/tolerance/);
  });

  test("lists every pair", () => {
    const result = relax.compare(
      attrs('{"a": [0.0, 1.0], "b": T.float64(0.0)}'),
      attrs('{"a": [1e-10, 1.0], "b": T.float64(1e-10)}'),
    );
    expect(result.tolerated.map(({ path }) => path)).toEqual(["main, a, item 0", "main, b"]);
  });

  test.each([
    ["1e-12", "1e-10"],
    ["0.0", "-0.0"],
  ])("of 0 tells %s from %s", (a, b) => {
    expect(relax.compare(norm(a), norm(b), { tolerance: 0 }).verdict).toBe("different");
  });
});

test("omitted constants leave the verdict undecided, unless something else differs", () => {
  const omitted = (op) => one(`R.${op}(x, metadata["relax.expr.Constant"][0])`);
  expect(relax.compare(omitted("add"), omitted("add"))).toMatchObject({
    equal: false,
    verdict: "undecided",
    message: expect.stringMatching(/1 constant could not be compared.*omitted/),
  });
  expect(relax.compare(omitted("add"), omitted("multiply")).verdict).toBe("different");
});

test("an annotation counts, but for that of a dataflow variable, which is only mentioned", () => {
  const block = (lv, gv) =>
    main(
      X,
      "with R.dataflow():",
      `    lv${lv} = R.exp(x)`,
      `    gv${gv} = R.shape_of(x)`,
      "    R.output(gv)",
      "return x",
    );
  expect(relax.compare(block("", ""), block(": R.Tensor", ""))).toMatchObject({
    equal: true,
    message: expect.stringContaining("StructInfo of 1 dataflow variable differs"),
  });
  expect(relax.compare(block("", ""), block("", ": R.Shape")).difference.path).toBe(
    "main, binding 2, StructInfo",
  );
});

test("a program with errors is never equal, even to itself", () => {
  const broken = one("R.exp(z)");
  expect(relax.compare(broken, broken)).toMatchObject({ equal: false, verdict: "errors" });
  expect(relax.compare(one("x"), broken).errors).toMatchObject({
    a: [],
    b: [{ range: { start: { line: 3 } } }],
  });
  expect(relax.compare("", "").verdict).toBe("errors");
});

test("a constant from metadata is compared by its elements", () => {
  const stored = (...elements) => {
    // DLPack's header for a float32 tensor of shape (2,), as TVM saves it.
    const header = Buffer.from(
      "P6G0lvBAXt0AAAAAAAAAAAEAAAAAAAAAAQAAAAIgAQACAAAAAAAAAAgAAAAAAAAA",
      "base64",
    );
    const tensor = Buffer.concat([header, Buffer.from(new Float32Array(elements).buffer)]);
    const nodes = [
      { type: "ffi.String", data: "relax.expr.Constant" },
      { type: "ffi.Tensor", data: tensor.toString("base64") },
      { type: "relax.expr.Constant", data: { data: 1 } },
      { type: "ffi.Array", data: [2] },
      { type: "ffi.Map", data: [0, 3] },
    ];
    const json = JSON.stringify({ root_index: 4, nodes });
    return `metadata = tvm.ir.load_json('''${json}''')\n${one('metadata["relax.expr.Constant"][0]')}`;
  };
  expect(relax.compare(stored(0.1, -2), stored(0.1, -2)).equal).toBe(true);
  expect(relax.compare(stored(0.1, -2), one('R.const([0.1, -2], "float32")')).equal).toBe(true);
  expect(relax.compare(stored(0.1, -2), stored(0.1, 3)).difference.message).toBe(
    "main, binding 1, element 1: -2.0 against 3.0",
  );
});

test("devices are compared by their targets", () => {
  const on = (cpu, before = "") =>
    before +
    module(
      "M",
      `I.module_global_infos({"vdevice": [I.vdevice({"kind": "llvm", "mcpu": "${cpu}"})]})\n`,
      one("x"),
    );
  expect(relax.compare(on("a"), on("a", "import os, sys\nN = 'other'\n")).equal).toBe(true);
  expect(relax.compare(on("p"), on("q")).difference?.path).toBe("global infos, vdevice 0");
});

test("shared StructInfo is compared once", () => {
  const lines = Array.from({ length: 13 }, (_, i) => `t${i + 1} = (t${i}, t${i})`);
  const source = main(X, "t0 = x", ...lines, ...Array(2000).fill("y = t13"), "return y");
  expect(relax.compare(source, source).equal).toBe(true);
});

describe("aligning", () => {
  const A = main(X, "a = R.exp(x)  # first", "b = R.add(a, x)", "c = R.sum(b, 0)", "return c");
  const P = 'p: R.Tensor(("k", 4), "float32")';
  const changed = (a, b) =>
    b
      .split("\n")
      .filter((line) => !a.split("\n").includes(line))
      .map((line) => line.trim().replace(/:.* = /, " = "));

  test.each([
    ["a changed binding", ["q = R.log(p)", "r = R.add(q, p)"], ["a = R.log(x)"]],
    [
      "an inserted binding",
      ["q = R.exp(p)", "b = R.abs(q)", "r = R.add(b, p)"],
      ["b_b = R.abs(a)", "b = R.add(b_b, x)"],
    ],
    ["a deleted binding", ["r = R.add(p, p)"], ["b = R.add(x, x)"]],
  ])("shows only %s", (_, lines, expected) => {
    const { a, b } = relax.align(A, main(P, ...lines, "s = R.sum(r, 0)", "return s"));
    expect(changed(a, b)).toEqual(expected);
  });

  const [W, B] = ['w: R.Tensor((4, 8), "float32")', 'b: R.Tensor((8,), "float32")'];
  const dense = (...parameters) => main(parameters.join(", "), "y = R.matmul(x, w)", "return y");
  const changesFrom = (first, second) => {
    const { a, b } = relax.align(first, second, { width: 60 });
    return changed(a, b);
  };

  test.each([
    ["in the middle", dense(X, B, W)],
    ["first", dense(B, X, W)],
    ["among renamed ones", dense(X, B, W).replaceAll(/\bx\b/g, "p").replaceAll(/\bw\b/g, "q")],
  ])("shows a parameter that was added %s as one line, and the verdict names it", (_, other) => {
    expect(changesFrom(dense(X, W), other)).toEqual(['b: R.Tensor((8,), dtype="float32"),']);
    const { a, b } = relax.compare(dense(X, W), other).difference;
    expect([a.value, b.value]).toEqual(["nothing", "b"]);
    expect(other.slice(b.range.start.offset, b.range.end.offset)).toBe("b");
    expect(relax.compare(other, dense(X, W)).message).toMatch(/: b against nothing\.$/);
  });

  test("pairs by name before StructInfo, unless the names were only dealt anew", () => {
    const twin = W.replace("w", "v");
    expect(changesFrom(dense(X, W), dense(X, twin, W))).toEqual([expect.stringMatching(/^v: /)]);
    const swapped = dense(X, W).replace(/\b[xw]\b/g, (name) => (name === "x" ? "w" : "x"));
    expect(changesFrom(dense(X, W), swapped.replace("return y", "return w"))).toContain("return x");
  });

  test("pairs members by name, and sums them up", () => {
    const kernel = (name) =>
      `@T.prim_func(s_tir=True)\ndef ${name}(A: T.Buffer((4,), "int8")):\n    A[0] = A[1]\n`;
    const before = module("M", ...["p", "q", "r"].map(kernel), one("R.exp(x)"));
    const after = module("M", ...["pq", "r"].map(kernel), one("R.log(x)"));
    const { a, b, summary, members } = relax.align(before, after);
    expect(summary).toBe("1 function changed. 3 kernels became 2 (2 removed, 1 added).");
    expect(members.map(({ name, status }) => `${name} ${status}`).join()).toBe(
      "main changed,p removed,pq added,q removed,r same",
    );
    const kept = members.at(-1);
    expect(a.slice(kept.a.from, kept.a.to)).toMatch(/^@T.prim_func.*\n *def r\(/);
    expect(b.slice(kept.b.from, kept.b.to)).toBe(a.slice(kept.a.from, kept.a.to));
    expect(relax.align(before, before).summary).toBe("");
  });

  test.each(["exp", "log"])("leads from each binding back to its own source, with %s", (name) => {
    const other = `# é 😀\n${main(P, `q = R.${name}(p)`, "return q")}`;
    const { b, bindings } = relax.align(one("R.exp(x)"), other);
    const { output, source } = bindings.b.at(-1);
    expect(b.slice(output.from, output.to)).toMatch(new RegExp(`^y: .* = R.${name}\\(x\\)$`));
    expect(other.slice(source.from, source.to)).toBe(`q = R.${name}(p)`);
  });

  test("gives the texts of broken programs", () => {
    const { a, b } = relax.align(A, main(P, "q = R.exp(p)", "r = R.add(q,", "return r"));
    expect([a, b]).toEqual([expect.stringContaining("R.sum"), expect.stringContaining("R.exp(x)")]);
  });
});

import { load } from "relax-playground";

const relax = await load();
const PATTERNS = ["LegalizeOps", "AnnotateTIROpPattern"];
const GROUPS = [...PATTERNS, "FuseOps"];

const indent = (lines) => lines.map((line) => `    ${line}`);
const tensor = (shape) => `R.Tensor(${shape}, "float32")`;
const SQUARE = `x: ${tensor("(4, 4)")}`;
const define = (name, parameters, lines, decorator = "@R.function") => [
  decorator,
  `def ${name}(${parameters}):`,
  ...indent(lines),
];
const dataflow = (lines) => [
  "with R.dataflow():",
  ...indent([...lines, "R.output(y)"]),
  "return y",
];
const lone = (parameters, lines) => define("main", parameters, lines).join("\n");
/** A function that computes `y` in one dataflow block. */
const model = (lines, parameters = SQUARE) => lone(parameters, dataflow(lines));
const moduleOf = (...members) =>
  ["@I.ir_module", "class Module:", ...indent(members.flat())].join("\n");

/** A kernel over `i` in 0..3, whose block holds `store`. */
const kernel = (name, buffers, store) =>
  define(
    name,
    buffers.map((buffer) => `${buffer}: T.Buffer((4,), "float32")`).join(", "),
    [
      "for k in range(4):",
      '    with T.sblock("b"):',
      "        i = T.axis.spatial(4, k)",
      `        ${store}`,
    ],
    "@T.prim_func(private=True, s_tir=True)",
  );
const VECTOR = tensor("(4,)");

function lastStep(source, passes) {
  const pipeline = relax.pipeline(source, passes);
  try {
    expect(pipeline.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
    const { text } = pipeline.step().print({ width: 300, dialect: "0.25" });
    const remarks = pipeline.step().remarks();
    return {
      ...pipeline.steps.at(-1),
      text,
      remarks: remarks.map(({ binding, member, message }) => `${binding ?? member}: ${message}`),
      calls: Array.from(text.slice(text.indexOf("def main")).matchAll(/cls\.(\w+)/g), ([, n]) => n),
    };
  } finally {
    pipeline.close();
  }
}

/** The last step, whose text must read back and give the values of the source. */
function lowered(source, passes, inputs) {
  const step = lastStep(source, passes);
  const [before, after] = [source, step.text].map((text) =>
    relax.run(text, { entry: "main", inputs }),
  );
  expect(after.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(after.value).toEqual(before.value);
  return step;
}

const remark = (pattern) => expect.arrayContaining([expect.stringMatching(pattern)]);

describe("LegalizeOps", () => {
  test("kernels that differ only in names are one, and the others are numbered", () => {
    const source = model(
      ["a = R.exp(x)", "b = R.exp(z)", "c = R.exp(R.reshape(b, (-1,)))", "y = (a, c)"],
      `x: ${tensor('("n", 4)')}, z: ${tensor('("m", 4)')}`,
    );
    expect(lowered(source, ["LegalizeOps"])).toMatchObject({
      calls: ["tir_exp", "tir_exp", "reshape", "tir_exp1"],
      remarks: remark(/^b: `R.exp` becomes a call of `tir_exp`, which has the same loops/),
    });
  });

  test("a second run shares the kernels of the first", () => {
    const source = model(["a = R.nn.softmax(x)", "b = R.add(a, x)", "y = R.add(b, b)"]);
    const { text } = lastStep(source, ["LegalizeOps"]);
    const edited = text.replace(/y = R.call_tir\(cls.add.*/, "y = R.add(b, b)");
    expect(lastStep(edited, ["LegalizeOps"]).calls).toEqual(["softmax", "add", "add"]);
  });

  test.each([
    [
      "y = R.exp(x)",
      'x: R.Tensor(ndim=2, dtype="float32")',
      /^y: kept: the shape of `x` is unknown/,
    ],
    ["y = R.sort(x)", SQUARE, /^y: kept: TVM makes no kernel for `R.sort`/],
    ["y = R.cumsum(x, axis=0)", SQUARE, /TVM writes its loops in another way/],
  ])("%s is explained", (line, parameters, reason) => {
    expect(lastStep(model([line], parameters), ["LegalizeOps"]).remarks).toEqual(remark(reason));
  });

  test("skip_ops takes TVM's names of operators", () => {
    const source = model(["a = R.nn.relu(x)", "y = R.exp(a)"]);
    expect(lowered(source, ['LegalizeOps(skip_ops=["relax.nn.relu"])'])).toMatchObject({
      calls: ["tir_exp"],
      remarks: remark(/^a: kept: `skip_ops` names `R.nn.relu`/),
    });
    const { ok, diagnostics } = relax.transform(source, ['LegalizeOps(skip_ops=["nn.relu"])']);
    expect(ok).toBe(false);
    expect(JSON.stringify(diagnostics)).toContain("Did you mean `relax.nn.relu`?");
  });

  test("a kernel for a virtual device has its target", () => {
    const source = moduleOf(
      ['I.module_global_infos({"vdevice": [I.vdevice("llvm")]})'],
      define("main", 'x: R.Tensor((4,), "float32", "llvm")', ["y = R.add(x, x)", "return y"]),
    );
    const { text, calls } = lowered(source, ["LegalizeOps"]);
    expect(calls).toEqual(["add_llvm"]);
    expect(text).toContain('"target": T.target("llvm")');
    expect(text).not.toContain("def add(");
  });
});

describe("AnnotateTIROpPattern", () => {
  test.each([
    ["R.exp(x)", 0, "elementwise"],
    ["R.broadcast_to(x, (2, 4, 4))", 1, "a broadcast"],
    ["R.permute_dims(x)", 2, "injective"],
    ["R.sum(x, axis=1)", 3, "combines the elements along an axis"],
    ["R.matmul(x, x)", 4, "sums products"],
    ["R.nn.softmax(x)", 4, "works on the result of a reduction"],
    ['R.take(x, R.const([1, 0], "int64"), axis=0)', 8, "depends on data"],
  ])("%s has the pattern %d", (call, pattern, reason) => {
    expect(lastStep(model([`y = ${call}`]), PATTERNS)).toMatchObject({
      text: expect.stringContaining(`"op_pattern": ${pattern}`),
      remarks: [expect.stringContaining(reason)],
    });
  });

  test("a stated pattern stays", () => {
    const { text } = lastStep(model(["y = R.exp(x)"]), PATTERNS);
    const stated = text.replace('"op_pattern": 0', '"op_pattern": 8');
    expect(lastStep(stated, ["AnnotateTIROpPattern"])).toMatchObject({
      text: stated,
      remarks: ["tir_exp: kept: it has `op_pattern` 8 already"],
    });
  });
});

describe("FoldConstant", () => {
  const PAIR = 'R.const([4.0, 9.0], "float32")';
  const folded = (lines) => lastStep(model(lines, `x: ${tensor("(2,)")}`), ["FoldConstant"]);

  test.each([[["FoldConstant"]], [["LegalizeOps", "FoldConstant"]]])(
    "%j folds a chain",
    (passes) => {
      const lines = [`a = R.sqrt(${PAIR})`, "b = R.add(a, a)", "y = R.multiply(x, b)"];
      expect(lowered(model(lines, `x: ${tensor("(2,)")}`), passes)).toMatchObject({
        text: expect.stringContaining('x, R.const([4.0, 6.0], "float32")'),
        remarks: remark(/^b: folded/),
      });
    },
  );

  test("a shape passes through a constant tensor", () => {
    const lines = ['s = R.tensor_to_shape(R.const([1, 2], "int64"))', "y = R.reshape(x, s)"];
    expect(folded(lines).text).toContain("R.reshape(x, R.shape([1, 2]))");
  });

  test("an operator that reads only the shape of a variable is folded", () => {
    expect(folded(["y = R.ones_like(x)"]).text).toContain("R.const([1.0, 1.0]");
  });

  test.each([
    ['y = R.zeros((1025,), "float32")', /more than 1024 elements from no tensor/],
    [`y = R.broadcast_to(${PAIR}, (500000, 250000, 2))`, /takes 1000000000000 bytes.*128 MiB/],
    [`y = R.take(${PAIR}, R.const([2], "int64"), axis=0)`, /^y: not folded: .*2/],
    [`y = R.sort(${PAIR})`, /`R.sort` is not one kernel/],
  ])("%s is declined", (line, reason) => {
    expect(folded([line]).remarks).toEqual([expect.stringMatching(reason)]);
  });

  test("a tensor that is overwritten stays a tensor", () => {
    const lines = [
      'a = R.zeros((4,), "float32")',
      `y = R.call_tir_inplace(Module.bump, (a, x), [0], ${VECTOR})`,
    ];
    const source = moduleOf(
      kernel("bump", ["A", "B"], "A[i] = A[i] + B[i]"),
      define("main", `x: ${VECTOR}`, dataflow(lines)),
    );
    expect(lowered(source, ["FoldConstant"]).remarks).toEqual([
      expect.stringMatching(/^a: not folded: its result is overwritten in place/),
    ]);
  });

  test("too much work is declined", () => {
    const large = `a = R.broadcast_to(R.const([1.0], "float64"), (1, 1, 1500, 1500))`;
    const { remarks } = folded([large, "y = R.nn.conv2d(a, a, padding=700)"]);
    expect(remarks).toEqual(remark(/^y: not folded: .*(work|limit)/));
  });
});

describe("FuseOps", () => {
  test.each([
    [["a = R.matmul(x, x)", "b = R.add(a, x)", "y = R.exp(b)"], ["fused_matmul_add_tir_exp"]],
    [["a = R.exp(x)", "b = R.sin(a)", "y = R.add(a, b)"], ["fused_tir_exp_tir_sin_add"]],
    [
      ["a = R.exp(x)", "b = R.sum(a)", "y = R.sin(b)"],
      ["fused_tir_exp_sum", "tir_sin"],
    ],
    [["t = R.split(x, 2)", "y = R.add(t[0], t[1])"], ["fused_split_add"]],
    [
      ["a = R.sin(R.matmul(x, x))", "y = R.sin(R.matmul(a, a))"],
      ["fused_matmul_tir_sin", "fused_matmul_tir_sin"],
    ],
  ])("%j becomes %j", (lines, calls) => {
    expect(lowered(model(lines), GROUPS).calls).toEqual(calls);
    expect(lowered(model(lines), ["zero"]).calls).toEqual(calls);
  });

  test.each([
    [
      ["a = R.matmul(x, x)", "y = R.nn.softmax(a)"],
      "`softmax` is a reduction, and a group holds one",
    ],
    [["a = R.sum(x, axis=0)", "y = R.exp(a)"], "`sum` is a reduction, which ends its group"],
    [["a = R.exp(x)", "y = R.matmul(a, x)"], "takes in work after it but none before it"],
    [
      ["a = R.permute_dims(x)", "y = R.sum(a)"],
      "`sum` is a reduction, which takes in no injective",
    ],
    [["a = R.matmul(x, x)", "y = R.permute_dims(a)"], "`transpose` is not elementwise"],
    [
      ["b = R.matmul(x, x)", "a = R.matmul(x, x)", "y = R.add(a, b)"],
      "has joined another reduction",
    ],
    [["a = R.exp(x)", "y = R.add(a, R.sum(a))"], "`sum` lies between the two"],
    [["a = R.exp(x)", "y = R.sort(a)"], "`R.sort` is still an operator"],
    [["a = R.exp(x)", "y = a"], "only given another name"],
    [["a = R.exp(x)", "b = R.sin(a)", "y = R.cos(a)"], "do not all lead to one call"],
    [["a = R.exp(x)", `y = R.match_cast(a, ${tensor("(4, 4)")})`], "checked by `R.match_cast`"],
  ])("the boundary in %j has its reason", (lines, reason) => {
    const { remarks } = lowered(model(lines), GROUPS);
    expect(remarks.filter((text) => text.startsWith("a: not fused with"))).toEqual([
      expect.stringContaining(reason),
    ]);
  });

  test("an output of the block ends a group", () => {
    const lines = ["a = R.exp(x)", "y = R.sin(a)", "R.output(a, y)"];
    const source = lone(SQUARE, ["with R.dataflow():", ...indent(lines), "return (a, y)"]);
    expect(lowered(source, GROUPS).remarks).toEqual(
      remark(/^a: not fused with `y`: it is an output/),
    );
  });

  test("a group holds 256 bindings", () => {
    const chain = Array.from({ length: 599 }, () => "x = R.negative(x)");
    const { calls, remarks } = lastStep(model([...chain, "y = R.negative(x)"]), GROUPS);
    expect(calls.map((name) => name.match(/negative/g).length)).toEqual([256, 256, 88]);
    expect(remarks).toEqual(remark(/a group holds at most 256 bindings/));
  });

  test("a diamond too wide for one group is fused in parts", () => {
    const names = Array.from({ length: 300 }, (_, i) => `b${i}`);
    const lines = ["a = R.exp(x)", ...names.map((name) => `${name} = R.sin(a)`)];
    const { calls, remarks } = lowered(model([...lines, `y = R.concat((${names}))`]), GROUPS);
    expect(calls[0]).toBe("tir_exp");
    expect(remarks).toEqual(remark(/^a: not fused with `y`: a group holds at most/));
  });

  test("a size that no tensor gives alone is passed beside them", () => {
    const lines = ["a = R.flatten(R.matmul(x, w))", "b = R.sort(a)", "y = R.exp(R.sin(b))"];
    const source = model(lines, `x: ${tensor('("n", 4)')}, w: ${tensor("(4, 4)")}`);
    expect(lowered(source, GROUPS).text).toContain('tir_vars: R.Shape(["n"])');
    expect(lowered(source, ["zero"]).text).toContain("tir_vars=R.shape([n])");
  });

  describe("where TVM's pass goes wrong", () => {
    const cast = (name, value, shape) => `${name} = R.match_cast(${value}, ${tensor(shape)})`;

    test.each([
      [
        "a group would wait for itself",
        ["a = R.exp(x)", cast("b", "a", "(4, 4)"), "y = R.add(a, b)"],
      ],
      [
        "a cast reads from inside a group",
        ["a = R.exp(x)", "b = R.sin(a)", cast("c", "a", "(4, 4)"), "y = (b, c)"],
      ],
      [
        "a group would move above the cast that defines its size",
        [
          "a = R.exp(x)",
          cast("b", "x", "(n, 4)"),
          'c = R.ones((n, 4, 4), "float32")',
          "y = R.add(a, c)",
        ],
      ],
    ])("%s", (_, lines) => {
      const source = lone(SQUARE, ["n = T.int64()", ...dataflow(lines)]);
      lowered(source, GROUPS);
      lowered(source, ["zero"]);
    });

    test("a tensor is read before a group overwrites it", () => {
      const lines = [
        "t = R.sort(x)",
        "a = R.exp(x)",
        "b = R.sort(t)",
        `c = R.call_tir_inplace(Module.bump, (t, a), [0], ${VECTOR})`,
        "y = (b, c)",
      ];
      const source = moduleOf(
        kernel("bump", ["A", "B"], "A[i] = A[i] + B[i]"),
        define("main", `x: ${VECTOR}`, dataflow(lines)),
      );
      expect(lowered(source, ["zero"]).text).toMatch(
        /R.sort\(t[^]*inplace\(cls.fused_tir_exp_bump/,
      );
    });
  });

  test("comments stay with the call", () => {
    const { text } = lastStep(model(["# first", "a = R.exp(x)", "y = R.sin(a)  # last"]), ["zero"]);
    expect(text).toMatch(/# first\n.*cls.fused.*# last/);
  });

  test("level 0 fuses nothing", () => {
    expect(lastStep(model(["y = R.sin(R.exp(x))"]), [...PATTERNS, "FuseOps(0)"])).toMatchObject({
      calls: ["tir_exp", "tir_sin"],
      remarks: ["main: not fused: `fuse_opt_level` is 0"],
    });
  });
});

describe("FuseTIR", () => {
  const group = (parameters, lines) =>
    define(
      "group",
      parameters,
      ['R.func_attr({"Primitive": True})', ...lines],
      "@R.function(private=True)",
    );
  const twice = (inputs) => `R.call_tir(Module.twice, (${inputs},), ${VECTOR})`;
  const program = (parameters, lines, call = "Module.group(x)") =>
    moduleOf(
      kernel("twice", ["A", "B"], "B[i] = A[i] * 2.0"),
      kernel("bump", ["A"], "A[i] = A[i] + 1.0"),
      group(parameters, lines),
      define("main", `x: ${VECTOR}`, [`y = ${call}`, "return y"]),
    );

  test("results between the kernels become buffers of the new one", () => {
    const { text, remarks } = lowered(model(["y = R.exp(R.exp(R.exp(x)))"]), ["zero"]);
    expect(text.match(/sblock_alloc_buffer/g)).toHaveLength(2);
    expect(text.match(/(?<=^ +with T.sblock\(")\w+/gm)).toEqual([
      "compute",
      "compute1",
      "compute2",
    ]);
    expect(text).not.toContain("def tir_exp");
    expect(remarks).toEqual(remark(/becomes one kernel, which keeps 2 intermediate tensors/));
  });

  test("a tuple is passed as the fields that are read", () => {
    const lines = ["a = t[1]", `b = ${twice("a")}`, "return b"];
    const source = program(
      `t: R.Tuple(${VECTOR}, ${VECTOR})`,
      lines,
      "Module.group((x, R.exp(x)))",
    );
    expect(lowered(source, ["FuseTIR"]).text).toContain("def group(t_1: T.Buffer");
  });

  test("new results and overwritten ones may mix", () => {
    const lines = [
      `a = ${twice("p")}`,
      `b = R.call_tir_inplace(Module.bump, (p,), [0], ${VECTOR})`,
    ];
    const source = program(`p: ${VECTOR}`, [...lines, "return (a, b)"], "Module.group(R.exp(x))");
    expect(lowered(source, ["FuseTIR"]).text).toContain("inplace_indices=[-1, 0]");
  });

  test.each([
    [["a = R.exp(p)", "return a"], "`a` is not the result of a kernel"],
    [
      [`a = ${twice('R.const([1, 2, 3, 4], "float32")')}`, "return a"],
      "`twice` is given a constant",
    ],
    [[`a = ${twice("p")}`, "return (a, a)"], "it gives one tensor twice"],
    [["return p"], "it gives no result of a kernel"],
  ])("%j stays a function", (lines, reason) => {
    expect(lowered(program(`p: ${VECTOR}`, lines), ["FuseTIR"]).remarks).toContainEqual(
      expect.stringContaining(`group: stays a function: ${reason}`),
    );
  });
});

test.each([
  [["AnnotateTIROpPattern"], "LegalizeOps"],
  [["FuseOps"], "LegalizeOps"],
  [["LegalizeOps", "FuseOps"], "AnnotateTIROpPattern"],
  [[...PATTERNS, "ToNonDataflow", "FuseOps"], "ConvertToDataflow"],
  [[...PATTERNS, "FuseTIR"], "FuseOps"],
])("the last of %j asks for %s", (passes, missing) => {
  const { hint } = lastStep(model(["a = R.exp(x)", "y = R.sin(a)"]), passes);
  expect(hint).toContain(`run \`${missing}\` before it`);
});

test("a call inside a cast is fused with what it reads", () => {
  const source = model([`u = R.match_cast(R.abs(R.exp(x)), ${tensor("(4, 4)")})`, "y = R.sum(u)"]);
  expect(relax.transform(source, ["zero"]).text).toContain("def fused_tir_exp_tir_abs(");
});

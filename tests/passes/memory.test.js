import { load } from "relax-playground";

const relax = await load();
const EXPLICIT = ["LegalizeOps", "ToNonDataflow", "RemovePurityChecking", "CallTIRRewrite"];
const PLANNED = [...EXPLICIT, "StaticPlanBlockMemory"];

const main = (parameters, ...lines) =>
  `@R.function\ndef main(${parameters}):\n${lines.map((line) => `    ${line}\n`).join("")}`;
const x = (shape) => `x: R.Tensor(${shape}, "float32")`;
const dataflow = (...lines) => ["with R.dataflow():", ...lines.map((line) => `    ${line}`)];

/** The last step's text, which must read back, with its hint and its remarks. */
function lastStep(source, passes) {
  const pipeline = relax.pipeline(source, passes);
  try {
    expect(pipeline.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
    const { text } = pipeline.step().print({ width: 300 });
    expect(relax.analyze(text).ok).toBe(true);
    const remarks = pipeline.step().remarks();
    return { ...pipeline.steps.at(-1), text, remarks: remarks.map(({ message }) => message) };
  } finally {
    pipeline.close();
  }
}

const storagesIn = ({ text }) =>
  Array.from(text.matchAll(/alloc_storage\(R\.shape\(\[(.*?)\]/g), ([, bytes]) => bytes);

describe("RewriteDataflowReshape", () => {
  const after = (shape, ...lines) =>
    lastStep(main(x(shape), ...dataflow(...lines, "R.output(y)"), "return y"), [
      "LegalizeOps",
      "RewriteDataflowReshape",
    ]);

  test.each([
    ["(15, 7)", "R.reshape(x, (7, 15))"],
    ['(6, "n", "m")', "R.flatten(x)"],
    ["(2, 3)", "R.expand_dims(x, 1)"],
    ["(1, 3)", "R.permute_dims(x)"],
  ])("a copy in order of %s by %s is free", (shape, call) => {
    expect(after(shape, `a = ${call}`, "y = R.exp(a)").text).toContain("R.reshape(x, ");
  });

  test.each([
    [["a = R.permute_dims(x)", "y = R.exp(a)"], /not proved to keep the order/],
    [["a = R.strided_slice(x, [0], [0], [1])", "y = R.exp(a)"], /as many elements/],
    [["y = R.flatten(x)"], /output of the block/],
  ])("%j stays a copy", (lines, reason) => {
    expect(after("(2, 3)", ...lines)).toMatchObject({
      changed: false,
      remarks: [expect.stringMatching(reason)],
    });
  });

  test("a copy that moves an extent of 0 stays one, since `R.reshape` would read it otherwise", () => {
    expect(after("(0, 1)", "a = R.permute_dims(x)", "y = R.exp(a)")).toMatchObject({
      changed: false,
      remarks: [expect.stringMatching(/no elements/)],
    });
  });
});

test("CallTIRRewrite leaves a dataflow block whole, and names the pass that is missing", () => {
  const source = main(x("(4,)"), ...dataflow("y = R.exp(x)", "R.output(y)"), "return y");
  const { text } = lastStep(source, ["LegalizeOps"]);
  expect(lastStep(text, ["CallTIRRewrite"])).toMatchObject({
    changed: false,
    hint: expect.stringContaining("ToNonDataflow"),
  });
});

describe("StaticPlanBlockMemory", () => {
  const CHAIN = ["a = R.exp(x)", "b = R.exp(a)", "c = R.exp(b)", "d = R.exp(c)", "return d"];

  test("a chain takes turns between two storages, and says why", () => {
    const step = lastStep(main(x("(4,)"), ...CHAIN), PLANNED);
    expect(storagesIn(step)).toEqual(["16", "16"]);
    expect(step.remarks.slice(2)).toEqual([
      "reuses the storage of `a`, last read on line 4",
      "not planned: it is returned, so it outlives the call",
    ]);
  });

  test.each([
    [8, ["128", "16"]],
    [64, ["16", "16", "1024"]],
  ])("a storage grows for a tensor %d times as large only within reason", (times, storages) => {
    const lines = CHAIN.with(2, `c = R.tile(b, [${times}])`);
    expect(storagesIn(lastStep(main(x("(4,)"), ...lines), PLANNED))).toEqual(storages);
  });

  test("a stated bound gives a symbolic tensor a fixed storage", () => {
    const bound = 'R.func_attr({"tir_var_upper_bound": {"n": 10}})';
    const step = lastStep(main(x('("n", 2)'), bound, ...CHAIN), PLANNED);
    expect(storagesIn(step)).toEqual(["80", "80"]);
  });

  test("a tensor lives on through a cast of it", () => {
    const source = main(
      x("(4,)"),
      "a = R.exp(x)",
      "b = R.exp(a)",
      'kept = R.match_cast(a, R.Tensor((4,), "float32"))',
      "c = R.exp(b)",
      "return R.add(c, kept)",
    );
    expect(storagesIn(lastStep(source, PLANNED))).toHaveLength(3);
  });

  test("a storage of one branch is not used in the other", () => {
    const branch = ["    a = R.exp(x)", "    r = R.exp(a)"];
    const parameters = `${x("(4,)")}, c: R.Tensor((), "bool")`;
    const source = main(parameters, "if c:", ...branch, "else:", ...branch, "return r");
    expect(storagesIn(lastStep(source, PLANNED))).toEqual(["16", "16"]);
  });

  test("each tensor and storage is released once, after its last use", () => {
    const passes = [...PLANNED, "LowerAllocTensor", "KillAfterLastUse"];
    const step = lastStep(main(x("(4,)"), ...CHAIN), passes);
    expect(step.text.match(/kill_tensor/g)).toHaveLength(3);
    expect(step.text.match(/kill_storage/g)).toHaveLength(3);
    expect(lastStep(step.text, ["KillAfterLastUse"]).changed).toBe(false);
  });
});

test.each(["StaticPlanBlockMemory", "LowerAllocTensor"])("%s asks for LegalizeOps", (pass) => {
  expect(lastStep(main(x("(4,)"), "return R.exp(x)"), [pass]).hint).toContain("`LegalizeOps`");
});

test("a reshape in a branch stays a copy, as in TVM", () => {
  const branch = [...dataflow("z = R.exp(R.reshape(x, (2, 2)))", "R.output(z)"), "y = z"];
  const lines = ["if c:", ...branch.map((line) => `    ${line}`), "else:", "    y = x", "return y"];
  const source = main(`${x("(4,)")}, c: R.Tensor((), "bool")`, ...lines);
  const { changed, remarks } = lastStep(source, ["LegalizeOps", "RewriteDataflowReshape"]);
  expect({ changed, remarks }).toEqual({
    changed: false,
    remarks: [expect.stringContaining("a branch")],
  });
});

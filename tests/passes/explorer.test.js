/** What a pass viewer asks beyond the steps: logs, memory plans and the script. */
import { load } from "relax-playground";

const relax = await load();

const moduleOf = (operator) => `@I.ir_module
class Module:
    @R.function
    def main(x: R.Tensor((4,), "float32")):
        return R.${operator}(x)
`;
const info = (name) => `transform.PassInfo(opt_level=0, name="${name}", required=())`;

function logOf(source) {
  const analysis = relax.open(source);
  const { log } = analysis.outline();
  analysis.close();
  return log;
}

describe("a pass log", () => {
  const textOf = (heading) =>
    Object.entries({ A: "exp", B: "exp", C: "log" })
      .map(([name, operator]) => `${heading(name)}\n${moduleOf(operator)}`)
      .join("");
  const after = (name) => `After Running Pass: ${info(name)}`;

  test.each([
    ["PrintAfterAll", textOf(after)],
    ["an older TVM", textOf((name) => `After Running Pass: The pass - pass name: ${name}, opt`)],
    ["PrintIR", textOf((name) => `[10:00:00] transform.cc:671: PrintIR(${name}):`)],
    ["Windows", textOf(after).replaceAll("\n", "\r\n")],
  ])("from %s names each module, and tells what changed", (_, source) => {
    const none = { added: [], removed: [], changed: [] };
    expect(logOf(source)).toEqual([
      { pass: "A", changed: false, members: none },
      { pass: "B", changed: false, members: none },
      { pass: "C", changed: true, members: { ...none, changed: ["main"] } },
    ]);
  });

  test("printed before each pass credits a change to the pass that ran", () => {
    const log = logOf(textOf((name) => `Before Running Pass: ${info(name)}`));
    expect(log).toMatchObject([{ nextPass: "A" }, { pass: "A" }, { pass: "B", changed: true }]);
  });

  test("needs a heading, or one name for all its modules", () => {
    expect(logOf(moduleOf("exp") + moduleOf("log"))).toHaveLength(2);
    expect(logOf(moduleOf("exp") + moduleOf("log").replace("Module", "Expected"))).toBeUndefined();
    expect(logOf(`${after("A")}\n${moduleOf("exp")}`)).toBeUndefined();
  });
});

describe("a memory plan", () => {
  const CHAIN = `@R.function
def main(x: R.Tensor(("n", 4), "float32")):
    a = R.exp(x)
    b = R.log(a)
    c = R.sin(b)
    d = R.cos(c)
    return d
`;
  const EXPLICIT = ["LegalizeOps", "RemovePurityChecking", "CallTIRRewrite"];
  const life = ({ first, last }) => `${first}-${last}`;

  function storagesAfter(passes, sizes = { n: 2 }) {
    const pipeline = relax.pipeline(CHAIN, passes);
    const [plan] = pipeline.step().memoryPlans(sizes);
    pipeline.close();
    if (plan) expect(plan.calls).toEqual(["tir_exp", "tir_log", "tir_sin", "tir_cos"]);
    return plan?.storages;
  }

  test("is absent while calls allocate their own results", () => {
    expect(storagesAfter(["LegalizeOps"])).toBeUndefined();
  });

  test("holds each tensor to the end, although it is needed less long", () => {
    const storages = storagesAfter(EXPLICIT);
    expect(storages.map(life)).toEqual(["0-4", "1-4", "2-4", "3-4"]);
    expect(storages.flatMap(({ tensors }) => tensors.map(life))).toEqual([
      "0-1",
      "1-2",
      "2-3",
      "3-4",
    ]);
  });

  test("shows the tensors that share a storage, and when it is let go", () => {
    const passes = [...EXPLICIT, "StaticPlanBlockMemory", "LowerAllocTensor", "KillAfterLastUse"];
    const storages = storagesAfter(passes);
    expect(storages.map(({ bytes, last, tensors }) => [bytes, last, tensors.map(life)])).toEqual([
      [32, 3, ["0-1", "2-3"]],
      [32, 2, ["1-2"]],
      [32, 4, ["3-4"]],
    ]);
    expect(storagesAfter(passes, {})[0].bytes).toBeUndefined();
  });
});

test("the script holds the program, its imports and each pass as a call", () => {
  const pipeline = relax.pipeline(moduleOf("exp"), ["LegalizeOps", "# FuseTIR", "FuseOps(1)"]);
  const script = pipeline.script();
  pipeline.close();
  expect(script).toMatch(/^from tvm.script import relax as R$/m);
  expect(script).toContain("relax.transform.LegalizeOps(),\n    relax.transform.FuseOps(1),\n])");
  expect(script).toContain("print(pipeline(Module))");
  expect(relax.compare(script, moduleOf("exp")).verdict).toBe("equal");
});

test("a kernel in a group is counted at each call of the group", () => {
  const twice = `@R.function
def main(x: R.Tensor((4, 4), "float32")):
    with R.dataflow():
        y = R.exp(R.matmul(R.exp(R.matmul(x, x)), x))
        R.output(y)
    return y
`;
  const pipeline = relax.pipeline(twice, ["zero"]);
  expect(pipeline.steps.map(({ figures }) => figures.kernelCalls)).toEqual([0, 4, 4, 4, 4, 2]);
  pipeline.close();
});

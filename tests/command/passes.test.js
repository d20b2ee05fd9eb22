import { load } from "relax-playground";
import { decodeLink } from "relax-playground/link";
import { FAULTY, relaxFunction } from "../support/programs.js";
import { COMMAND, run } from "../support/run.js";

const relax = await load();
const MODEL = relaxFunction("a = R.exp(x)\nb = R.exp(x)\nc = R.add(a, b)\nreturn c");
const command = (args, input = MODEL) => run(process.execPath, [COMMAND, ...args], { input });

test("print runs the passes of every --passes, in order", () => {
  const passes = ['BindSymbolicVars({"n": 2}, "main"), EliminateCommonSubexpr', "LegalizeOps"];
  const stdout = relax.transform(MODEL, passes).text;
  const flags = passes.flatMap((list) => ["--passes", list]);
  expect(command(["print", "-", ...flags])).toEqual({ status: 0, stdout, stderr: "" });
});

test("print shows one member", () => {
  const { stdout } = command(["print", "-", "--passes", "LegalizeOps", "--member", "add"]);
  expect(stdout.match(/def \w+/g)).toEqual(["def add"]);
});

test("print writes no program if the passes did not run", () => {
  expect(command(["print", "-", "--passes", "cpu"], FAULTY)).toMatchObject({
    status: 1,
    stdout: "",
  });
});

test("steps puts each remark under its line of the diff", () => {
  const passes = "EliminateCommonSubexpr, LambdaLift, DeadCodeElimination";
  const { stdout } = command(["steps", "-", "--passes", passes, "--sizes", "n=2"]);
  expect(stdout).toMatch(/^\+ +b: .* = a\n {2}> applied b \(line 4\): reuses `a`/m);
  expect(stdout).toMatch(/^- +b: .* = a\n {2}> applied b \(line 4\): removed/m);
  expect(stdout.match(/^\d\. .*/gm)).toEqual([
    "0. Input: 3 bindings, 0 kernels, 0 kernel calls, 192 bytes",
    "1. EliminateCommonSubexpr: 3 bindings, 0 kernels, 0 kernel calls, 128 bytes",
    "2. LambdaLift: no change",
    "3. DeadCodeElimination: 2 bindings, 0 kernels, 0 kernel calls, 128 bytes",
  ]);
});

test("steps gives texts and remarks as JSON", () => {
  const { steps } = JSON.parse(
    command(["steps", "-", "--passes", "LegalizeOps", "--format", "json"]).stdout,
  );
  expect(steps[1].text).toBe(relax.transform(MODEL, ["LegalizeOps"]).text);
  expect(steps[1].remarks).toHaveLength(3);
});

test("link carries the passes, and opens on them", async () => {
  const { stdout } = command(["link", "-", "--passes", "cpu"]);
  expect(await decodeLink(stdout.trim())).toMatchObject({
    source: MODEL,
    passes: ["cpu"],
    view: "passes",
  });
});

test("passes lists every signature", () => {
  const { stdout } = command(["passes"]);
  for (const { signature } of relax.passes().passes) expect(stdout).toContain(signature);
});

test.each([
  ["print - --passes FuseOp", "did you mean `FuseOps`?"],
  ["link - --passes Gradient", "a pass of TVM's"],
  ["print - --member mian", "--member takes one of main"],
  ["steps -", "needs --passes"],
  ["steps - --passes cpu --sizes n", "--sizes takes pairs"],
])("%s is wrong use", (line, complaint) => {
  expect(command(line.split(" "))).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(complaint),
  });
});

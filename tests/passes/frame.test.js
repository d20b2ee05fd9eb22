import { load } from "relax-playground";
import { decodeLink, encodeLink } from "relax-playground/link";
import { FAULTY, VALID } from "../support/programs.js";
import { dataflow, def, helper, moduleOf, N } from "./programs.js";

const relax = await load();
const MODEL = moduleOf(
  helper("spare", "return x"),
  def(
    `${dataflow("a = R.exp(x)\nb = R.exp(x)\nc = R.add(a, b)\nR.output(c)")}\nreturn c`,
    `x: ${N}`,
  ),
);
const TIDY = ["EliminateCommonSubexpr", "DeadCodeElimination"];

function using(source, passes, options, use) {
  const pipeline = relax.pipeline(source, passes, options);
  try {
    return use(pipeline);
  } finally {
    pipeline.close();
  }
}
const stepsOf = (source, passes, options) => using(source, passes, options, ({ steps }) => steps);

describe("a list of passes", () => {
  test.each([
    [["EliminateCommonSubexpr()", "DeadCodeElimination(entry_functions=None)"]],
    [
      [
        "relax.transform.EliminateCommonSubexpr(False)",
        " tvm.relax.transform.DeadCodeElimination([]) ",
      ],
    ],
    [["EliminateCommonSubexpr, DeadCodeElimination,"]],
    [
      [
        "[\r\n  EliminateCommonSubexpr(),  # first\r\n  DeadCodeElimination(),\r\n]",
        "",
        "# FuseOps",
      ],
    ],
  ])("may be written %j", (passes) => {
    expect(relax.transform(MODEL, passes)).toEqual(relax.transform(MODEL, TIDY));
  });

  test("zero and cpu stand for their passes", () => {
    for (const { name, passes } of relax.passes().pipelines) {
      const steps = stepsOf(VALID, ["LambdaLift", name]).slice(2);
      expect(steps.map((step) => [step.name, step.entry])).toEqual(passes.map((pass) => [pass, 1]));
    }
  });

  test("an empty one only checks and prints", () => {
    expect(relax.transform(MODEL, [], { width: 60 })).toEqual(relax.analyze(MODEL, { width: 60 }));
  });

  test.each([
    ["FuseOp", "unknown-pass", "did you mean `FuseOps`?"],
    ["dead_code_elimination", "unknown-pass", "did you mean `DeadCodeElimination`?"],
    ["Legalize", "unknown-pass", "did you mean `LegalizeOps`?"],
    ["FuseOps(", "unknown-pass", "cannot be read as passes"],
    ["FuseOps\0LambdaLift", "unknown-pass", "cannot be read as passes"],
    ["42", "unknown-pass", "`42` is no pass"],
    ["ToMixedPrecision()", "unsupported-pass", "is a pass of TVM's"],
    ["ConvertToDataflow(minsize=1)", "pass-argument", "did you mean `min_size`?"],
    ["ConvertToDataflow(1.5)", "pass-argument", "takes a whole number, not `1.5`"],
    ["ConvertToDataflow(1, 2)", "pass-argument", "at most 1 argument"],
    ["ConvertToDataflow(1, min_size=2)", "pass-argument", "twice"],
    ["LambdaLift(1)", "pass-argument", "takes no arguments"],
    ["cpu(1)", "pass-argument", "takes no arguments"],
    ["BindSymbolicVars", "pass-argument", "needs `binding_map`"],
    ["BindSymbolicVars({n: 4})", "pass-argument", "takes a dict"],
    [`DeadCodeElimination(["${"a".repeat(70_000)}"])`, "limit-exceeded", "64 KiB"],
  ])("case %# is refused before anything runs", (pass, code, message) => {
    using(MODEL, [TIDY[0], pass], {}, ({ ok, diagnostics, failed, steps }) => {
      expect({ ok, failed, count: steps.length }).toEqual({ ok: false, failed: 1, count: 1 });
      expect(diagnostics).toMatchObject([{ code, message: expect.stringContaining(message) }]);
    });
  });

  test("one past the limit is refused", () => {
    const { passes } = relax.limits();
    expect(relax.transform(VALID, Array(passes).fill("LambdaLift")).ok).toBe(true);
    for (const list of [Array(10_000).fill("LambdaLift"), Array(20).fill("cpu")])
      expect(relax.transform(VALID, list).diagnostics[0].message).toContain(`limit of ${passes}`);
  });

  test("anything but strings is wrong use", () => {
    expect(() => relax.transform(VALID, "cpu")).toThrow(TypeError);
    expect(() => relax.transform(VALID, [1])).toThrow(TypeError);
  });

  test("goes into a link", async () => {
    expect((await decodeLink(await encodeLink({ source: MODEL, passes: TIDY }))).passes).toEqual(
      TIDY,
    );
  });
});

describe("steps", () => {
  test("say what changed, with figures at the given sizes", () => {
    const steps = stepsOf(MODEL, [...TIDY, "LambdaLift", "LegalizeOps"], { sizes: { n: 10 } });
    const members = (added, removed, changed) => ({ added, removed, changed });
    expect(steps).toMatchObject([
      {
        name: "Input",
        changed: false,
        figures: { functions: 2, bindings: 3, bytes: 120, unsized: 0 },
      },
      { changed: true, members: members([], [], ["main"]), figures: { bytes: 80 }, applied: 1 },
      { changed: true, members: members([], ["spare"], ["main"]), figures: { bindings: 2 } },
      { changed: false, members: members([], [], []) },
      {
        members: members(["tir_exp", "add"], [], ["main"]),
        figures: { kernels: 2, kernelCalls: 2 },
      },
    ]);
    expect(stepsOf(MODEL, [])[0].figures).toMatchObject({ bytes: 0, unsized: 3 });
  });

  test("a caller is not called changed because its callee is", () => {
    const source = moduleOf(helper("f", "y = x\nreturn y"), def("return Module.f(x)"));
    expect(stepsOf(source, ["CanonicalizeBindings"])[1].members.changed).toEqual(["f"]);
  });

  test("a pass that finds nothing names the one that is missing, unless that has run", () => {
    const last = (passes) => stepsOf(MODEL, passes).at(-1).hint;
    expect(last(["LegalizeOps", "FuseOps"])).toContain("run `AnnotateTIROpPattern` before it");
    expect(last(["LegalizeOps", "AnnotateTIROpPattern", "FuseOps", "FuseOps"])).toBeUndefined();
    const { ok, diagnostics } = relax.transform(MODEL, ["LegalizeOps", "FuseOps"]);
    expect({ ok, diagnostics }).toMatchObject({ ok: true, diagnostics: [{ code: "pass-order" }] });
  });

  test("a program with errors is not transformed", () => {
    expect(relax.transform(FAULTY, ["cpu"])).toEqual(relax.analyze(FAULTY));
    expect(stepsOf(FAULTY, ["cpu"])).toHaveLength(1);
  });

  test("those before a pass that fails are kept, and are sound", () => {
    using(MODEL, [...TIDY, 'BindSymbolicVars({"m": 1})', "cpu"], {}, (pipeline) => {
      expect([pipeline.ok, pipeline.failed, pipeline.steps.length]).toEqual([false, 2, 3]);
      expect(pipeline.step()).toMatchObject({ ok: true, diagnostics: [] });
      expect(() => pipeline.step(3)).toThrow(RangeError);
    });
  });

  test("each module of a text is transformed", () => {
    const { text } = relax.transform(`${MODEL}\n${MODEL}`, TIDY);
    expect(text.match(/R\.exp/g)).toHaveLength(2);
  });

  test("each prints as transform does, and its diff has both texts", () => {
    const style = { width: 50, dialect: "0.27", view: "compact" };
    const textAfter = (count) => relax.transform(MODEL, TIDY.slice(0, count), style).text;
    using(MODEL, TIDY, {}, (pipeline) => {
      for (const index of [0, 1, 2])
        expect(pipeline.step(index).print(style).text).toBe(textAfter(index));
      const summary = "2 functions became 1 (1 removed, 1 changed).";
      expect(pipeline.step(2).diff(style)).toMatchObject({
        a: textAfter(1),
        b: textAfter(2),
        summary,
      });
    });
  });

  test("a remark leads to its line in the source and in both texts, through every pass", () => {
    const source = `# größe\r\n${MODEL.replaceAll("\n", "\r\n")}`;
    using(source, ["LegalizeOps", "ToNonDataflow", ...TIDY], {}, (pipeline) => {
      const [{ range, related, before, after }] = pipeline.step(3).remarks();
      const { a, b } = pipeline.step(3).diff();
      expect(source.slice(range.start.offset, range.end.offset)).toBe("b = R.exp(x)");
      expect(source.slice(related.start.offset, related.end.offset)).toBe("a = R.exp(x)");
      expect(a.slice(before.from, before.to)).toMatch(/^b = R\.call_tir/);
      expect(b.slice(after.from, after.to)).toMatch(/^b: .* = a$/);
      const removed = pipeline
        .step(4)
        .remarks()
        .find(({ binding }) => binding === "b");
      expect([removed.range, removed.after]).toEqual([range, undefined]);
    });
  });

  test("one member can stand alone", () => {
    using(MODEL, [...TIDY, "LegalizeOps"], {}, (pipeline) => {
      expect(
        pipeline
          .step(3, "add")
          .print()
          .text.match(/def \w+/g),
      ).toEqual(["def add"]);
      expect(pipeline.step(2, "spare").print().text).toBe("");
      expect(pipeline.step(2, "spare").diff().members).toMatchObject([{ status: "removed" }]);
      expect(pipeline.step(2, "spare").remarks()).toMatchObject([{ member: "spare" }]);
    });
  });

  test("a lowered step is outlined, located, drawn and run", () => {
    using(MODEL, ["zero"], {}, (pipeline) => {
      const step = pipeline.step();
      const at = MODEL.indexOf("c = ");
      const kernel = step.outline().programs[0].functions.find(({ kind }) => kind === "kernel");
      expect(kernel.calls).toBe(1);
      expect(step.graph(at)).toMatchObject({
        function: "main",
        nodes: [{}, { callee: { name: kernel.name } }, {}],
      });
      const { output } = step.locate(at);
      expect(step.print().text.slice(output.from, output.to)).toContain(`cls.${kernel.name}`);
      expect(step.run({ entry: "main" }).value).toEqual(
        pipeline.step(0).run({ entry: "main" }).value,
      );
      expect(step.hover(at)).toEqual(pipeline.step(0).hover(at));
    });
  });

  test("closing the pipeline closes them", () => {
    const step = using(MODEL, TIDY, {}, (pipeline) => pipeline.step());
    expect(() => step.print()).toThrow("closed");
  });
});

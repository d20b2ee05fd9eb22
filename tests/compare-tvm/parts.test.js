/** The comparisons of values and of pipelines, as far as they can be tested without TVM. */
import { readFileSync } from "node:fs";
import { load } from "relax-playground";
import { PARTS } from "./parts.js";
import { reasonFor } from "./reasons.js";

const relax = await load();
const { values, pipelines } = PARTS;
const tensor = (data, dtype = "float32") => ({ dtype, shape: [data.length], data });
const model = (...calls) => ({
  source: `@I.ir_module
class Module:
    @R.function
    def main(x: R.Tensor((2,), "float32")):
${calls.map((call) => `        x = ${call}\n`).join("")}        return x
`,
  inputs: [tensor([-1, 4])],
});

test.each(Object.keys(PARTS))("each deliberate difference of %s has a heading", (name) => {
  const { page, deliberate } = PARTS[name];
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8");
  for (const { reason } of deliberate) expect(text).toContain(`\n## ${reason}\n`);
});

test("the random programs run on their inputs", () => {
  const generate = values.generator(relax);
  for (let index = 0; index < 200; index++) {
    const { source, inputs } = generate(7, index);
    expect({ source, ok: relax.run(source, { inputs }).ok }).toEqual({ source, ok: true });
  }
});

test.each([
  [{ value: tensor(["NaN", "2.0001"]) }, "same values"],
  [{ value: tensor(["NaN", "2.01"]) }, "values differ"],
  [{ value: tensor(["1.0", "2.0"]) }, "values differ"],
  [{ value: tensor(["NaN", "2.0"], "float64") }, "values differ"],
  [{ error: "no" }, "only TVM fails"],
])("a root against %j is: %s", (tvm, kind) => {
  const verdict = values.verdictOf(relax, model("R.sqrt(x)"), tvm);
  expect(verdict.kind).toBe(kind);
  expect(reasonFor(values, verdict)).toBe(kind === "same values" ? kind : undefined);
});

test.each([
  [["R.abs(x)"], "same module"],
  [["R.abs(x)", "R.abs(x)"], "modules differ"],
  [["R.negative(x)"], "TVM breaks it"],
])("a legalized R.abs against a legalized %j is: %s", (calls, kind) => {
  const passes = ["LegalizeOps"];
  const tvm = relax.transform(model(...calls).source, passes);
  expect(pipelines.verdictOf(relax, { ...model("R.abs(x)"), passes }, tvm).kind).toBe(kind);
});

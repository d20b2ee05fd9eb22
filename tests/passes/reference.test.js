import { readFileSync } from "node:fs";
import { load } from "relax-playground";
import { PAGE, referencePage } from "./reference.js";

const relax = await load();
const { passes } = relax.passes();

test.each(passes)("$name changes its example, and says what it did", ({ name, example }) => {
  const pipeline = relax.pipeline(example.source, [example.passes], { verify: true });
  expect(pipeline.ok).toBe(true);
  expect(pipeline.steps.at(-1)).toMatchObject({ name, changed: true });
  expect(pipeline.steps.at(-1).applied).toBeGreaterThan(0);
  for (const { message } of pipeline.step().remarks()) expect(message).not.toMatch(/\{\w+\}/);
  expect(relax.analyze(pipeline.step().print().text).ok).toBe(true);
  pipeline.close();
});

test("each pass that another needs comes before it in the table", () => {
  const names = passes.map(({ name }) => name);
  for (const [index, { needs }] of passes.entries())
    expect(names.slice(0, index)).toEqual(expect.arrayContaining(needs));
});

test("docs/pass-reference.md is current", () => {
  expect(readFileSync(PAGE, "utf8")).toBe(referencePage(relax));
});

import { readFileSync } from "node:fs";
import { load } from "relax-playground";
import { exampleFor, examples } from "./examples.js";
import { PAGE, referencePage } from "./reference.js";

const relax = await load();
const names = relax.operators().map(({ name }) => name.replace(/^R\./, ""));

test("every operator has an example, and every example an operator", () => {
  expect([...examples.keys()].sort()).toEqual([...names].sort());
});

test.each(names)("the example of %s is valid, and prints to itself", (name) => {
  const options = { dialect: name === "reverse_sequence" ? "0.26" : "0.25" };
  const { diagnostics, text } = relax.analyze(exampleFor(name), options);
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(relax.analyze(text, options).text).toBe(text);
});

test("docs/operators.md is current", () => {
  expect(readFileSync(PAGE, "utf8")).toBe(referencePage(relax));
});

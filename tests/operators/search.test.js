import { load } from "relax-playground";
import { importFromPage } from "../support/web-module.js";

const operators = (await load()).operators();
const { indexOperators } = await importFromPage("reference/search");
const { KEYWORDS } = await importFromPage("reference/keywords");
const search = indexOperators(operators);
const names = (query) => search(query).map(({ name }) => name);

test.each([
  ["matrix multiplication", "matmul"],
  ["multiply two matrices", "matmul"],
  ["concatenate", "concat"],
  ["addition", "add"],
  ["activation", "nn.relu"],
  ["Embedding", "take"],
  ["relax.nn.relu", "nn.relu"],
  ["torch.nn.functional.gelu", "nn.gelu"],
  ["R.nn.softmax(x, axis=-1)", "nn.softmax"],
  ["transpose", "permute_dims"],
  ["cast", "astype"],
  ["LayerNorm", "nn.layer_norm"],
  ["conv2d transpose", "nn.conv2d_transpose"],
  ["softmx", "nn.softmax"],
  ["resha", "reshape"],
  ["+", "add"],
])("%s finds R.%s first", (query, name) => {
  expect(names(query)[0]).toBe(`R.${name}`);
});

test("each operator is the first result for its own name", () => {
  expect(operators.filter(({ name }) => names(name)[0] !== name).map(({ name }) => name)).toEqual(
    [],
  );
});

test("a part of a name, or a parameter, finds the operators that have it", () => {
  expect(names("relu")).toEqual(expect.arrayContaining(["R.nn.leakyrelu", "R.nn.relu6"]));
  expect(names("keepdims")).toContain("R.sum");
});

test("no query lists all, and nonsense none", () => {
  expect([names(" ").length, names("qqqqq").length]).toEqual([operators.length, 0]);
});

test("every keyword names operators that exist", () => {
  const known = new Set(operators.map(({ name }) => name));
  expect([...KEYWORDS.values()].flat().filter((name) => !known.has(name))).toEqual([]);
});

/** The numbers and the kernels that the page's reference shows. */
import { load } from "relax-playground";
import { importFromPage } from "../support/web-module.js";
import { examples } from "./examples.js";

const relax = await load();
const { workOut } = await importFromPage("reference/worked");

test("a product is worked out in rows and columns, above its kernel alone", () => {
  const { numbers, kernel } = workOut(relax, "R.matmul");
  expect(numbers.code).toMatch(/^x = \[\[3, 1, 2\],\n {5}\[4, 9, 5\]\]\n/);
  expect(numbers.code).toMatch(/# y = R.matmul\(x, w\)\ny = \[\[23, {2}1\],\n {5}\[54, {2}9\]\]$/);
  expect(kernel.code).toMatch(/^@T.prim_func[^]*"SSR"/);
  expect(kernel.code).not.toContain("R.function");
});

test("what has no kernel, or cannot run, says so", () => {
  expect(workOut(relax, "R.sort").kernel.lack).toContain("no kernel");
  expect(workOut(relax, "R.call_packed").numbers.lack).toContain("`lib.shuffle`");
});

test("every operator with a kernel has finite numbers, few enough to read", () => {
  const faulty = [...examples.keys()].filter((name) => {
    const { numbers, kernel } = workOut(relax, name);
    // A distributed tensor cannot be made up.
    if (!numbers.code) return !!kernel.code && !/^dist\.|^vm\./.test(name);
    const result = numbers.code.split("\ny")[1] ?? "";
    return numbers.code.split("\n").length > 24 || /nan|inf/.test(result);
  });
  expect(faulty).toEqual([]);
});

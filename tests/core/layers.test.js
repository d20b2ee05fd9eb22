import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/run.js";

const LAYERS =
  "support doc paste syntax arith sinfo kernel ir ops verify rewrite check run passes json print equal query api".split(
    " ",
  );
const CORE = join(ROOT, "core");

const layerOf = (path) => LAYERS.indexOf(path.split("/")[0]);
const files = readdirSync(CORE, { recursive: true }).filter((path) =>
  /\/.*\.(c|h|def)$/.test(path),
);
const includesOf = (path) =>
  Array.from(
    readFileSync(join(CORE, path), "utf8").matchAll(/^#include ["<](.*)[">]/gm),
    (m) => m[1],
  );

test("each folder of the core has a place in the order", () => {
  expect(new Set(files.map((path) => path.split("/")[0]))).toEqual(new Set(LAYERS));
});

test("a folder includes only itself and the folders before it", () => {
  const backward = files.flatMap((path) =>
    includesOf(path)
      .filter((included) => included.startsWith(".") || layerOf(included) > layerOf(path))
      .map((included) => `${path} includes ${included}`),
  );
  expect(backward).toEqual([]);
});

test("the IR, its verifier and its rewriter know no syntax", () => {
  const readers = files.filter(
    (path) =>
      /^(kernel|ir|verify|rewrite)\//.test(path) &&
      includesOf(path).some((included) => /^(syntax|ops\/python)\//.test(included)),
  );
  expect(readers).toEqual([]);
});

test("the public header includes nothing of the core", () => {
  expect(includesOf("relax.h").filter((included) => included.includes("/"))).toEqual([]);
});

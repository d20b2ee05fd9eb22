import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { exampleFor, examples } from "../operators/examples.js";
import { generateProgram } from "../printing/generate.js";
import { codeBlocks } from "../support/markdown.js";
import { ROOT } from "../support/run.js";
import { rebuildAll } from "./rebuild.js";

const programsIn = (folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith(".md"))
    .flatMap((name) =>
      codeBlocks(readFileSync(join(ROOT, folder, name), "utf8")).map(({ code }, i) => ({
        id: `${name}, block ${i + 1}`,
        source: code,
      })),
    );

const GROUPS = [
  ["the programs of the language tests", programsIn("tests/language/programs"), 20],
  ["the programs of the manual", programsIn("docs"), 40],
  [
    "the example of each operator",
    [...examples.keys()].map((id) => ({ id, source: exampleFor(id) })),
    200,
  ],
  [
    "random programs with comments",
    Array.from({ length: 200 }, (_, id) => ({ id, ...generateProgram(id) })),
    200,
  ],
];

test.each(GROUPS)(
  "%s verify, and a rebuild gives the same program",
  (_, programs, least) => {
    const { passed, faults } = rebuildAll(programs);
    expect(faults).toEqual([]);
    expect(passed).toBeGreaterThanOrEqual(least);
  },
  900_000,
);

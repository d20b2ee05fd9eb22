import { readFileSync } from "node:fs";

import { relax } from "../language/expectations.js";
import { codeBlocks } from "../support/markdown.js";

const programs = codeBlocks(readFileSync("docs/language.md", "utf8")).map(({ code }) => code);

test.each(programs)("example %# of docs/language.md is well-formed", (program) => {
  expect(relax.analyze(program)).toMatchObject({ ok: true, diagnostics: [] });
});

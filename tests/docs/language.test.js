import { readFileSync } from "node:fs";

import { relax } from "../language/expectations.js";
import { codeBlocks } from "../support/markdown.js";

const examples = ["docs/language.md", "docs/pasting.md"].flatMap((page) =>
  codeBlocks(readFileSync(page, "utf8")).map(({ code }) => [page, code]),
);

test.each(examples)("example %# is well-formed (%s)", (_page, program) => {
  expect(relax.analyze(program)).toMatchObject({ ok: true, diagnostics: [] });
});

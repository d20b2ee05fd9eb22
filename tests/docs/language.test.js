import { readFileSync } from "node:fs";

import { relax } from "../language/expectations.js";
import { codeBlocks } from "../support/markdown.js";

const PAGES = ["arithmetic.md", "kernels.md", "language.md", "pasting.md", "releases.md"];

const examples = PAGES.flatMap((page) =>
  codeBlocks(readFileSync(`docs/${page}`, "utf8")).map(({ code }) => [page, code]),
);

test.each(examples)("example %# is well-formed (%s)", (_page, program) => {
  expect(relax.analyze(program)).toMatchObject({ ok: true, diagnostics: [] });
});

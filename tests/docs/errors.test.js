import { readFileSync } from "node:fs";

import { expectFixToWork, relax } from "../language/expectations.js";
import { codeBlocks } from "../support/markdown.js";

const entries = readFileSync("docs/errors.md", "utf8")
  .split(/^## /m)
  .slice(1)
  .map((section) => [section.split("\n")[0], codeBlocks(section).map(({ code }) => code)]);

/** Running out of memory takes a text of many megabytes; the tests of sturdiness bring one. No text breaks a pass. */
const WITHOUT_EXAMPLE = ["internal-error", "out-of-memory", "run-cancelled", "pass-fault"];

const OPTIONS = { "wrong-release": { release: "0.25" } };

/** An example that starts with `# passes: ...` goes through them, and one with `# run: {...}` is run with those options. */
function read(example, options) {
  const running = /^# run(?:: (.*))?\n/.exec(example);
  if (running) return relax.run(example, JSON.parse(running[1] ?? "{}"));
  const passes = /^# passes: (.*)/.exec(example)?.[1];
  return passes ? relax.transform(example, [passes]) : relax.analyze(example, options);
}

test("docs/errors.md has one entry for each code, in order", () => {
  const codes = relax.codes().map(({ code }) => code);
  expect(entries.map(([code]) => code)).toEqual(codes.sort());
});

test.each(entries.filter(([code]) => !WITHOUT_EXAMPLE.includes(code)))(
  "the examples of %s fail and pass",
  (code, [failing, repaired]) => {
    const { diagnostics } = read(failing, OPTIONS[code]);
    expect(diagnostics.map((diagnostic) => diagnostic.code)).toEqual([code]);
    if (diagnostics[0].fix) expectFixToWork(failing, diagnostics[0]);
    expect(read(repaired, OPTIONS[code]).diagnostics).toEqual([]);
  },
);

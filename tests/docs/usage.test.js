/** Runs the scripts and the terminal sessions that the manual shows. */
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { codeBlocks } from "../support/markdown.js";
import { COMMAND, ROOT, run, scratchFolder, succeed } from "../support/run.js";

const blocksOf = (page, wanted) =>
  codeBlocks(readFileSync(join(ROOT, "docs", page), "utf8"))
    .filter(({ language }) => language === wanted)
    .map(({ code }) => code);

test.each(["api.md", "comparing.md", "passes.md"])(
  "the examples of %s log what their comments say",
  (page) => {
    const input = blocksOf(page, "js").join("");
    const comments = Array.from(
      input.matchAll(/^console\.log.*; \/\/ (.*\n)/gm),
      (match) => match[1],
    );
    expect(comments.length).toBeGreaterThan(0);
    expect(succeed(process.execPath, ["--input-type=module"], { input })).toBe(comments.join(""));
  },
);

describe.each([
  ["../README.md", "layer.py"],
  ["command.md", "layer.py"],
  ["printing.md", "model.py"],
  ["running.md", "model.py"],
])("the commands of %s", (page, file) => {
  const cwd = scratchFolder();
  const env = { PATH: cwd + delimiter + process.env.PATH };
  symlinkSync(COMMAND, join(cwd, "relax-playground"));
  writeFileSync(join(cwd, file), blocksOf(page, "python")[0]);

  const steps = blocksOf(page, "console")
    .flatMap((session) => session.split(/^\$ /m).slice(1))
    .map((step) => /(.*)\n([^]*)/.exec(step).slice(1));

  // `...` stands for text that is left out.
  test.each(steps)("%s", (line, shown) => {
    const { stdout } = run("sh", ["-c", `exec 2>&1; ${line}`], { cwd, env });
    const parts = shown.split("...").map((part) => part.replace(/[^\w\s]/g, "\\$&"));
    expect(stdout).toMatch(new RegExp(`^${parts.join("[^]*")}$`));
  });
});

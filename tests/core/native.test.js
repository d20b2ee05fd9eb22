import { readdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { load } from "relax-playground";
import { FAULTY, VALID } from "../support/programs.js";
import { ROOT, run, scratchFolder, succeed } from "../support/run.js";

const EXAMPLE = "build/native/example";
const RUN_EXAMPLE = "build/native/run-example";
const units = readdirSync(join(ROOT, "tests/core"))
  .filter((name) => name.endsWith("_test.c"))
  .map((name) => `build/asan/${name.slice(0, -2)}`);

beforeAll(() => {
  succeed("make", ["-s", `-j${availableParallelism()}`, ...units, EXAMPLE, RUN_EXAMPLE]);
}, 900_000);

test.each(units)("%s passes under ASan and UBSan", (unit) => {
  expect(run(join(ROOT, unit), [])).toMatchObject({ status: 0, stderr: "" });
});

describe("the C example, linked with the static library", () => {
  const file = join(scratchFolder(), "program.py");

  test.each([
    ["a valid program", VALID, 0],
    ["a faulty program", FAULTY, 1],
  ])("answers as the package does for %s", async (_, source, status) => {
    writeFileSync(file, source);
    const { text, diagnostics } = (await load()).analyze(source, { width: 40 });
    const native = run(join(ROOT, EXAMPLE), [file, "40"]);
    expect(native).toMatchObject({ status, stdout: text });
    expect(JSON.parse(native.stderr)).toEqual(diagnostics);
  });
});

test("the C library runs a program", () => {
  expect(succeed(join(ROOT, RUN_EXAMPLE), [])).toBe("1\n4\n9\n");
});

/** build.sh on a machine without Emscripten. Its package manager is a mock that installs nothing. */
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run, scratchFolder, succeed } from "../support/run.js";

const scratch = scratchFolder();
const INSTALL = "apt-get install -y --no-install-recommends emscripten";

function buildWith(name, mocks, args = []) {
  const PATH = join(scratch, name);
  mkdirSync(PATH);
  for (const tool of ["bash", "sh", "dirname", "touch", "make"]) {
    symlinkSync(succeed("sh", ["-c", `command -v ${tool}`]).trim(), join(PATH, tool));
  }
  for (const [tool, script] of Object.entries({ node: "true", ...mocks })) {
    writeFileSync(join(PATH, tool), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  return run("./build.sh", args, { env: { PATH } });
}

const aptGet = 'echo "mock ran: apt-get $*"; [ "$1" = update ]';

test("root is told what is being installed, and what to run when that fails", () => {
  const { status, stderr } = buildWith("root", { id: "echo 0", "apt-get": aptGet });
  expect(status).toBe(1);
  expect(stderr).toContain("installing Emscripten");
  expect(stderr).toContain(`mock ran: ${INSTALL}`);
  expect(stderr).toContain(`Run: apt-get update && ${INSTALL}`);
});

test.each([
  [
    "no-sudo",
    { id: "echo 1000", "apt-get": aptGet },
    `Run: sudo apt-get update && sudo ${INSTALL}`,
  ],
  ["no-package-manager", {}, "brew install emscripten"],
  ["old-node", { node: "false" }, "Node 22.12 or later"],
])("with %s, the cure is printed and nothing is run", (name, mocks, cure) => {
  const { status, stderr } = buildWith(name, mocks);
  expect([status, stderr]).toEqual([1, expect.stringContaining(cure)]);
  expect(stderr).not.toContain("mock ran");
});

test("another release of clang-format is not taken for the one that the code follows", () => {
  const mocks = { shellcheck: "true", "clang-format": "echo clang-format version 18.1.3" };
  const { status, stderr } = buildWith("llvm-18", mocks, ["lint"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("install clang-format-14")]);
});

import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run, scratchFolder } from "../support/run.js";

const CORE = join(ROOT, "core");
const file = join(scratchFolder(), "headers.c");

test("all headers of the core can be included at once", () => {
  const headers = readdirSync(CORE, { recursive: true }).filter((path) => path.endsWith(".h"));
  writeFileSync(file, headers.map((path) => `#include "${path}"\n`).join(""));
  const flags = ["-std=c11", "-Wpedantic", "-Werror", "-fsyntax-only", `-I${CORE}`];
  expect(run(process.env.CC ?? "cc", [...flags, file])).toMatchObject({ status: 0, stderr: "" });
});

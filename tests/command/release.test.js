import { decodeLink } from "relax-playground/link";
import { relaxFunction } from "../support/programs.js";
import { COMMAND, run } from "../support/run.js";

const NEWER = relaxFunction("return x", "x: R.Any");
const command = (...args) => run(process.execPath, [COMMAND, ...args, "-"], { input: NEWER });

test("check names the release, and holds the text to a chosen one", () => {
  expect(command("check")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("as TVM 0.26"),
  });
  expect(command("check", "--release", "0.25")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("[wrong-release]"),
  });
});

test("print follows a chosen release, and a link carries it", async () => {
  expect(command("print", "--release", "0.25").stdout).toContain("x: R.Object");
  const link = new URL(command("link", "--release", "0.27").stdout);
  expect(await decodeLink(link.hash)).toMatchObject({ source: NEWER, release: "0.27" });
});

test("an unknown release is wrong use", () => {
  expect(command("check", "--release", "0.24")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--release takes"),
  });
});

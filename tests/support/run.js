import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const COMMAND = join(ROOT, "wasm/dist/command/main.js");

/** Runs a program to its end, without the caller's colour settings. */
export function run(program, args, { env, ...options } = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: Infinity,
    env: { ...process.env, FORCE_COLOR: undefined, NO_COLOR: undefined, ...env },
    ...options,
  });
  if (error && error.code !== "EPIPE") throw error;
  return { status, stdout, stderr };
}

/** Returns what it printed, and throws with all its output unless it succeeds. */
export function succeed(program, args, options) {
  const { status, stdout, stderr } = run(program, args, options);
  if (status !== 0) throw new Error(`${program} ${args.join(" ")}: ${status}\n${stdout}${stderr}`);
  return stdout;
}

/** A folder that lasts as long as the test file. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "relax-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

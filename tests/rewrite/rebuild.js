import { spawnSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { ROOT, succeed } from "../support/run.js";

const TOOL = "build/asan/rebuild";

/**
 * Sends programs through rebuild.c. Gives how many were accepted and passed, and what went wrong
 * with any other that was accepted.
 */
export function rebuildAll(programs) {
  succeed("make", ["-s", `-j${availableParallelism()}`, TOOL]);
  const input = programs.map(({ source }) => `${source.replaceAll("\0", "")}\0`).join("");
  const { status, stdout, stderr } = spawnSync(join(ROOT, TOOL), { input, encoding: "utf8" });
  const answers = stdout.split("\n").slice(0, -1);
  if (status !== 0) throw new Error(`${TOOL} died on ${programs[answers.length]?.id}\n${stderr}`);
  return {
    passed: answers.filter((answer) => answer === "ok").length,
    faults: answers.flatMap((answer, i) =>
      answer === "ok" || answer === "rejected" ? [] : [`${programs[i].id}: ${answer}`],
    ),
  };
}

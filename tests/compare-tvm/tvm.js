/** A live TVM's answers, kept on disk so that each program is asked about once. */
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const SCRIPT = fileURLToPath(new URL("answer.py", import.meta.url));
export const FOLDER = new URL("../../build/compare-tvm/", import.meta.url);

const keyOf = (question) =>
  createHash("sha256").update(JSON.stringify(question)).digest("base64url").slice(0, 20);

export function tvmVersion(python) {
  const script = "import tvm; print(tvm.__version__)";
  return execFileSync(python, ["-c", script], { encoding: "utf8" }).trim();
}

/** For each question of answer.py, `{ text }`, `{ value }`, `{ error }` or `{ crash }`. */
export async function askTvm(python, version, questions, onProgress) {
  mkdirSync(FOLDER, { recursive: true });
  const file = new URL(`answers-${version}.jsonl`, FOLDER);
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  const known = new Map(lines.map((line) => JSON.parse(line)));
  const missing = questions.filter((question) => !known.has(keyOf(question)));
  if (missing.length) {
    const child = spawn(python, [SCRIPT], { stdio: ["pipe", "pipe", "ignore"] });
    child.stdin.end(missing.map((question) => `${JSON.stringify(question)}\n`).join(""));
    let count = 0;
    for await (const line of createInterface({ input: child.stdout })) {
      const entry = [keyOf(missing[count++]), JSON.parse(line)];
      known.set(...entry);
      appendFileSync(file, `${JSON.stringify(entry)}\n`);
      onProgress(count, missing.length);
    }
    if (count < missing.length) throw new Error(`TVM stopped after ${count} programs`);
  }
  return questions.map((question) => known.get(keyOf(question)));
}

/** A live TVM to time, if TVM_PYTHON names a Python that has one. */
import { fileURLToPath } from "node:url";
import { run } from "../support/run.js";

const SCRIPT = fileURLToPath(new URL("time_tvm.py", import.meta.url));
const python = process.env.TVM_PYTHON;

/** For a table's title. */
export function tvmName() {
  if (!python) return "no TVM (set TVM_PYTHON to a Python that has it)";
  return `TVM ${run(python, ["-c", "import tvm; print(tvm.__version__)"], { cwd: "." }).stdout.trim()}`;
}

/** `job` and `rest` are the arguments of time_tvm.py. Gives `{ whole, compiled }` in milliseconds, or `{}`. */
export function timeTvm(job, { name, source }, ...rest) {
  if (!python) return {};
  const { status, stdout } = run(python, [SCRIPT, job, ...rest], { cwd: ".", input: source });
  if (status === 0) return JSON.parse(stdout.trim().split("\n").at(-1));
  console.error(`TVM cannot ${job} ${name}.`);
  return {};
}

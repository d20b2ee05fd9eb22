/** `analyze` beside Ruff's formatter and TVM, from string to result. */
import { fileURLToPath } from "node:url";
import ruff from "@astral-sh/ruff-wasm-nodejs";
import { load } from "relax-playground";
import { run } from "../support/run.js";
import { edited, printTable, race } from "./measure.js";

const TIME_TVM = fileURLToPath(new URL("time_tvm.py", import.meta.url));

function findTvm() {
  const python = process.env.TVM_PYTHON ?? "python3";
  try {
    const { status, stdout } = run(python, ["-c", "import tvm; print(tvm.__version__)"], {
      cwd: ".",
    });
    return status === 0 ? { python, version: stdout.trim() } : undefined;
  } catch {
    return undefined;
  }
}

function timeTvm({ python }, { name, source }) {
  const { status, stdout } = run(python, [TIME_TVM], { cwd: ".", input: source });
  if (status === 0) return Number(stdout.trim().split("\n").at(-1));
  console.error(`TVM cannot read ${name}.`);
}

/** Ruff refuses what is not plain Python, such as Markdown. */
function formatterFor({ name, source }) {
  const workspace = new ruff.Workspace({ "line-length": 100 }, ruff.PositionEncoding.Utf16);
  try {
    workspace.format(source);
    return [(text) => workspace.format(text)];
  } catch {
    console.error(`Ruff cannot read ${name}.`);
    return [];
  }
}

export async function speed(files) {
  const relax = await load();
  const tvm = findTvm();
  const rows = files.map((file) => {
    const works = [(text) => relax.analyze(text), ...formatterFor(file)];
    const [ours, ruffs] = race(works, () => edited(file.source), 1000);
    const tvms = tvm && timeTvm(tvm, file);
    const kilobytes = Buffer.byteLength(file.source) / 1000;
    return {
      File: file.name + (relax.analyze(file.source).ok ? "" : " (has errors)"),
      kB: kilobytes,
      "Ours, ms": ours,
      "MB/s": kilobytes / ours,
      "Ruff, ms": ruffs,
      "Ruff / ours": ruffs && ruffs / ours,
      "TVM, ms": tvms,
      "TVM / ours": tvms && tvms / ours,
    };
  });
  const rival = tvm ? `TVM ${tvm.version}` : "no TVM (set TVM_PYTHON to a Python that has it)";
  printTable(`analyze, beside Ruff ${ruff.Workspace.version()} and ${rival}`, rows);
}

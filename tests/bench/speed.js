/** `analyze` beside Ruff's formatter and TVM, from string to result. */
import ruff from "@astral-sh/ruff-wasm-nodejs";
import { load } from "relax-playground";
import { edited, printTable, race } from "./measure.js";
import { timeTvm, tvmName } from "./tvm.js";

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
  const rows = files.map((file) => {
    const works = [(text) => relax.analyze(text), ...formatterFor(file)];
    const [ours, ruffs] = race(works, () => edited(file.source), 1000);
    const tvms = timeTvm("analyze", file).whole;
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
  printTable(`analyze, beside Ruff ${ruff.Workspace.version()} and ${tvmName()}`, rows);
}

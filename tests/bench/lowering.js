/** `transform` with the twelve lowering passes, beside TVM reading, lowering and printing. */
import { load } from "relax-playground";
import { edited, printTable, race } from "./measure.js";
import { timeTvm, tvmName } from "./tvm.js";

export async function lowering(files) {
  const relax = await load();
  const lower = (text) => relax.transform(text, ["cpu"]);
  const rows = files.map((file) => {
    const [ours] = race([lower], () => edited(file.source), 1000);
    const { whole } = timeTvm("lower", file);
    return {
      File: file.name + (lower(file.source).ok ? "" : " (has errors)"),
      kB: Buffer.byteLength(file.source) / 1000,
      "Ours, ms": ours,
      "TVM, ms": whole,
      "TVM / ours": whole && whole / ours,
    };
  });
  printTable(`transform, beside ${tvmName()}`, rows);
}

/** Time and memory at ten times the input, and memory over many edits. */
import { load } from "relax-playground";
import { FAULTY, VALID, WAYS_TO_GROW } from "../support/programs.js";
import { edited, loadWatched, printTable, race } from "./measure.js";

const COUNTS = [5_000, 50_000];
const EDITS = 100_000;

async function memoryOf(source) {
  const { relax, bytesUsed } = await loadWatched();
  const { text } = relax.analyze(source);
  const bytes = bytesUsed();
  return { bytes, perByte: bytes / Buffer.byteLength(source + text) };
}

export async function growth() {
  const relax = await load();
  const analyze = (text) => relax.analyze(text);
  const rows = [];
  for (const [way, grow] of Object.entries(WAYS_TO_GROW)) {
    const sources = COUNTS.map(grow);
    const [short, long] = race([analyze, analyze], (i) => edited(sources[i]));
    const [small, large] = [await memoryOf(sources[0]), await memoryOf(sources[1])];
    rows.push({
      Growing: way,
      "Small, ms": short,
      "Large, ms": long,
      "Time ratio": long / short,
      "Large, MB": large.bytes / 1e6,
      "Memory ratio": large.bytes / small.bytes,
      "Bytes per byte": large.perByte,
    });
  }
  printTable(`Growth from ${COUNTS.join(" to ")}`, rows);
}

export async function memory(files) {
  const rows = [];
  for (const { name, source } of files) {
    const { bytes, perByte } = await memoryOf(source);
    rows.push({ File: name, "Memory, kB": bytes / 1000, "Bytes per byte": perByte });
  }
  printTable("Memory, per byte of source and output", rows);

  const { relax, bytesUsed } = await loadWatched();
  const marks = [];
  for (let edit = 1; edit <= EDITS; edit++) {
    const analysis = relax.open(edited(edit % 2 ? VALID : FAULTY));
    analysis.print();
    analysis.hints();
    analysis.close();
    if (edit === 100 || edit === EDITS)
      marks.push({ Edits: edit, "Memory, kB": bytesUsed() / 1000 });
  }
  printTable("Memory over edits", marks);
}

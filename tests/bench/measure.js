import { load } from "relax-playground";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export function timeOnce(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

let edits = 0;

/** A text that no cache has seen, as one flat string. */
export const edited = (source) => Buffer.from(`${source}\n# ${edits++}\n`).toString();

/**
 * The median milliseconds of each of `works`, which gets a fresh `prepare()` on each call. They
 * take turns, so that the machine's load falls on all alike. The first third is a warm-up.
 */
export function race(works, prepare = () => {}, budget = 600) {
  const times = works.map(() => []);
  const end = performance.now() + budget * works.length;
  while (times[0].length < 6 || performance.now() < end) {
    works.forEach((work, i) => {
      const input = prepare(i);
      times[i].push(timeOnce(() => work(input)));
    });
  }
  return times.map((all) => median(all.slice(Math.floor(all.length / 3))));
}

/** A fresh core, and the most bytes of its memory that it has used since it was loaded. */
export async function loadWatched() {
  const { Instance } = WebAssembly;
  let memory;
  WebAssembly.Instance = function (...args) {
    const instance = new Instance(...args);
    ({ memory } = instance.exports);
    return instance;
  };
  const relax = await load().finally(() => (WebAssembly.Instance = Instance));
  // The heap is the top of the memory and starts out as zeros.
  const top = () => 4 * new Int32Array(memory.buffer).findLastIndex((word) => word !== 0);
  const base = top();
  return { relax, bytesUsed: () => top() - base };
}

const round = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** Prints objects with the same keys as a Markdown table. */
export function printTable(title, rows) {
  const show = (value) => (typeof value === "number" ? round(value) : (value ?? "-"));
  const cells = [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(show))];
  const widths = cells[0].map((_, i) => Math.max(...cells.map((row) => row[i].length)));
  cells.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  const pad = (cell, i) => (i ? cell.padStart(widths[i]) : cell.padEnd(widths[i]));
  console.log(
    `\n## ${title}\n\n${cells.map((row) => `| ${row.map(pad).join(" | ")} |`).join("\n")}`,
  );
}

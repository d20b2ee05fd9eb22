/** The canonical form's promises, over generated programs. */
import { load } from "relax-playground";
import { generateProgram } from "./generate.js";

const relax = await load();
const seeds = Array.from({ length: 200 }, (_, seed) => seed);
const WIDTHS = Array.from({ length: 181 }, (_, step) => 20 + step);

function print(source, options) {
  const { text, diagnostics } = relax.analyze(source, options);
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  expect(errors.map(({ message, range }) => `${range.start.line}: ${message}`)).toEqual([]);
  return text;
}

const differenceOf = (a, b) => {
  const { equal, message } = relax.compare(a, b, { tolerance: 0 });
  return equal ? null : message;
};

const columnsOf = (text) => text.replace(/\p{Mn}/gu, "").replace(/[张量😀]/gu, "ww").length;

/** Lines that are too long although a bracket on them holds several items. */
function breakableOverflows(text, width) {
  const masked = (token) => (token[0] === "#" ? "" : "s".repeat(columnsOf(token)));
  return text.split("\n").filter((line) => {
    const code = line.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*/g, masked).trimEnd();
    return columnsOf(code) > width && /[([{][^)\]}]*, /.test(code);
  });
}

test.each(seeds)("program %i reads back equal, and prints to itself", (seed) => {
  const { source } = generateProgram(seed);
  const canonical = print(source);
  expect(differenceOf(source, canonical)).toBeNull();
  for (const width of seed < 5 ? WIDTHS : [WIDTHS[seed % 40], WIDTHS[seed % WIDTHS.length]]) {
    const text = print(source, { width });
    expect(breakableOverflows(text, width)).toEqual([]);
    expect(print(text)).toBe(canonical);
  }
});

test.each(seeds)("program %i keeps each comment once", (seed) => {
  const { source, comments } = generateProgram(seed);
  for (const view of ["canonical", "compact"]) {
    const kept = print(source, { view, width: 40 }).match(/# note \d+\./g) ?? [];
    expect(kept.sort()).toEqual([...comments].sort());
  }
});

test.each(seeds)("the Compact view of program %i normalizes back to it", (seed) => {
  const { source } = generateProgram(seed);
  expect(differenceOf(source, print(source, { view: "compact" }))).toBeNull();
});

describe.each(["0.26", "0.27"])("for TVM %s", (dialect) => {
  test.each(seeds.slice(0, 60))("program %i prints to itself", (seed) => {
    const text = print(generateProgram(seed).source, { dialect });
    expect(print(print(text, { dialect, width: 30 }), { dialect })).toBe(text);
  });
});

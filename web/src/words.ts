/** Counts, names and sizes as the page words them. */
export { counted as count, formatCount } from "../../wasm/src/words";

const MOST_NAMED = 5;

/** The first few, each as code. They come from a link or a file, and may be of any length. */
export function listNames(names: string[]): string {
  const listed = names.slice(0, MOST_NAMED).map((name) => `\`${name.slice(0, 40)}\``);
  return listed.join(", ") + (names.length > MOST_NAMED ? " and more" : "");
}

const UNITS = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

export function spellBytes(bytes: number | string): string {
  const count = Number(bytes);
  const power = Math.min(Math.floor(Math.log2(Math.max(count, 1)) / 10), UNITS.length - 1);
  return count === 1 ? "1 byte" : `${Number((count / 1024 ** power).toFixed(1))} ${UNITS[power]}`;
}

const NUMBERS = new Intl.NumberFormat("en");

export const count = (number: number, noun: string) =>
  `${NUMBERS.format(number)} ${noun}${number === 1 ? "" : "s"}`;

const UNITS = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

export function spellBytes(bytes: number | string): string {
  const count = Number(bytes);
  const power = Math.min(Math.floor(Math.log2(Math.max(count, 1)) / 10), UNITS.length - 1);
  return count === 1 ? "1 byte" : `${Number((count / 1024 ** power).toFixed(1))} ${UNITS[power]}`;
}

/** Past 2^53 a count is not exact. `toLocaleString` would take 9 ms for its first call. */
export const formatCount = (count: number): string =>
  count > Number.MAX_SAFE_INTEGER
    ? "over 9 quadrillion"
    : String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/** As in "1 file" and "2,560 bytes". */
export const counted = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

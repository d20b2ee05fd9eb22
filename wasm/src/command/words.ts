export const formatCount = (count: number) => count.toLocaleString("en-US");

/** As in "1 file" and "2,560 bytes". */
export const counted = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

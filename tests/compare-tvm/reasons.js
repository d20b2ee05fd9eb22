/** The differences that we mean. Each `reason` is a heading of the page that its part names. */

/** A row applies to a verdict of its kind whose parts match all of its patterns. */
export const rows = (reason, kind, ...patterns) =>
  patterns.map((where) => ({ reason, kind, where }));

/** An agreement is its own reason, and a difference that no row explains has none. */
export function reasonFor({ agreements, deliberate }, result) {
  if (agreements.includes(result.kind)) return result.kind;
  const matches = ({ kind, where }) =>
    kind === result.kind &&
    Object.entries(where).every(([part, pattern]) => pattern.test(result[part]));
  return deliberate.find(matches)?.reason;
}

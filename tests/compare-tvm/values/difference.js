/** Where two values part. It shares no code with the package's own comparison. */

const TOLERANCES = { float16: 3e-2, float32: 2e-4, float64: 1e-6 };

const kindOf = (value) =>
  Array.isArray(value) ? `a tuple of ${value.length}` : `(${value.shape}) ${value.dtype}`;

/** `{ ours, theirs }` at the first difference, if any. `precision` is the coarsest dtype on the way. */
export function differenceOf(ours, theirs, precision) {
  if (kindOf(ours) !== kindOf(theirs)) return { ours: kindOf(ours), theirs: kindOf(theirs) };
  if (Array.isArray(ours))
    return ours.map((field, at) => differenceOf(field, theirs[at], precision)).find(Boolean);
  const [a, b] = [ours, theirs].map(({ data }) => Array.from(data, Number));
  const tolerance = ours.dtype in TOLERANCES ? TOLERANCES[precision ?? ours.dtype] : 0;
  const isClose = (x, y) =>
    Number.isFinite(x) ? Math.abs(x - y) <= tolerance * (1 + Math.abs(x)) : Object.is(x, y);
  const at = a.findIndex((x, index) => !isClose(x, b[index]));
  return at < 0 ? undefined : { ours: `${a[at]} at ${at}`, theirs: `${b[at]} at ${at}` };
}

export function firstError({ diagnostics }) {
  const error = diagnostics.find(({ severity }) => severity === "error");
  return error && `${error.code}: ${error.message}`;
}

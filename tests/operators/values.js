/** One call on literal tensors, and what a run of it gives. */
import { relax } from "./rules.js";

const shapeOf = (nested) => (Array.isArray(nested) ? [nested.length, ...shapeOf(nested[0])] : []);

/** A tensor from nested arrays. */
export const tensor = (dtype, nested) => ({
  dtype,
  shape: shapeOf(nested),
  data: [nested].flat(Infinity),
});
export const f32 = (nested) => tensor("float32", nested);
export const i64 = (nested) => tensor("int64", nested);

/** The inputs are called a, b, c and so on. With `symbolic`, each extent past 1 is a symbol. */
export function programOf(call, inputs, symbolic = false) {
  const extent = (size) => (symbolic && size > 1 ? `"n${size}"` : size);
  const parameters = inputs.map(
    ({ dtype, shape }, i) => `${"abcde"[i]}: R.Tensor([${shape.map(extent)}], "${dtype}")`,
  );
  return `@R.function\ndef main(${parameters.join(", ")}):\n    y = ${call}\n    return y\n`;
}

function nest(data, [length, ...inner]) {
  if (length === undefined) return data[0];
  const step = data.length / length;
  return Array.from({ length }, (_, i) => nest(data.slice(i * step, (i + 1) * step), inner));
}

const rounded = (x) => Number(Number(x).toFixed(3)) + 0;

/** Nested arrays, to three places. A tuple is `{ fields }`. */
export const plain = (value) =>
  Array.isArray(value)
    ? { fields: value.map(plain) }
    : nest(Array.from(value.data, rounded), Array.from(value.shape));

/** The value, or the message of the first error. */
export function runText(source, inputs) {
  const { ok, value, diagnostics } = relax.run(source, { entry: "main", inputs });
  return ok ? plain(value) : diagnostics.find(({ severity }) => severity === "error").message;
}

export const valueOf = (call, ...inputs) => runText(programOf(call, inputs), inputs);

export const legalized = (source) =>
  relax.transform(source, ["LegalizeOps"], { width: 200, dialect: "0.25" }).text;

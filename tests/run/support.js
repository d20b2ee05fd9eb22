import { load } from "relax-playground";

export const relax = await load();

export const tensor = (dtype, shape, data) => ({ dtype, shape, data });
export const floats = (...data) => tensor("float32", [data.length], data);
export const vector = (extent = '"n"', dtype = "float32") => `R.Tensor((${extent},), "${dtype}")`;

const indent = (text) => text.replace(/^(?=.)/gm, "    ");
export const define = (head, ...lines) => `${head}:\n${indent(lines.join("\n"))}\n`;
export const main = (params, ...lines) => define(`@R.function\ndef main(${params})`, ...lines);
export const impure = (params, ...lines) =>
  define(`@R.function(pure=False)\ndef main(${params})`, ...lines);
export const kernel = (name, params, ...lines) =>
  define(`@T.prim_func(s_tir=True)\ndef ${name}(${params})`, ...lines);
export const module = (...members) => define("@I.ir_module\nclass Module", ...members);

/** With each tensor as the plain array of its elements. */
export const plain = (value) =>
  Array.isArray(value) ? value.map(plain) : value?.data ? Array.from(value.data, Number) : value;

export function valueOf(source, inputs, options) {
  const result = relax.run(source, { inputs, ...options });
  expect(result.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return plain(result.value);
}

/** The one error of a run, with the text that it stands on. */
export function faultOf(source, inputs, options) {
  const { ok, value, diagnostics } = relax.run(source, { inputs, ...options });
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  expect({ ok, value, errors }).toMatchObject({
    ok: false,
    value: undefined,
    errors: [{ fromRun: true }],
  });
  const textAt = ({ range }) => source.slice(range.start.offset, range.end.offset);
  return { ...errors[0], at: textAt(errors[0]), via: errors[0].related?.map(textAt) };
}

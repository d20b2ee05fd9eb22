import { load } from "relax-playground";

export const relax = await load();

/** A template of Python, less its common indentation and the lines of the backticks. */
export function python(strings, ...values) {
  const lines = String.raw(strings, ...values)
    .split("\n")
    .slice(1, -1);
  const margin = lines[0].search(/\S/);
  return lines.map((line) => `${line.slice(margin)}\n`).join("");
}

/** The text of a valid program, less its import comments. It must print to itself. */
export function print(source, options) {
  const { text, diagnostics } = relax.analyze(source, options);
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  if (options?.view !== "tree") expect(relax.analyze(text, options).text).toBe(text);
  return text.replace(/^# from .*\n+/gm, "");
}

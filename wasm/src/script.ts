/** The Python script that runs passes on a program in TVM. */
import type { Analysis, PrintOptions } from "./types.js";

/** TVM's printer, like ours, begins with the imports as comments. */
const withImports = (printed: string) =>
  printed.replace(/^(# (from|import) .*\n)+/, (lines) => lines.replaceAll(/^# /gm, ""));

const callOf = (pass: string) => `relax.transform.${pass}${pass.endsWith(")") ? "" : "()"}`;

export function scriptOf(input: Analysis, passes: string[], options: PrintOptions = {}): string {
  const { text } = input.print({ ...options, view: "canonical" });
  const modules = input
    .outline()
    .programs.map(({ name, functions }) =>
      functions[0]?.name === name ? `tvm.IRModule({"${name}": ${name}})` : name,
    );
  return [
    "import tvm",
    "from tvm import relax",
    withImports(text),
    "",
    "pipeline = tvm.transform.Sequential([",
    ...passes.map((pass) => `    ${callOf(pass)},`),
    "])",
    // Sequential leaves out each pass whose level is above the context's.
    "with tvm.transform.PassContext(opt_level=3):",
    ...modules.map((module) => `    print(pipeline(${module}))`),
    "",
  ].join("\n");
}

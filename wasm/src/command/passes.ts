import { load } from "../index.js";
import { FORMAT_FLAG, wantsJson } from "./flags.js";
import { writeJson } from "./terminal.js";
import { EXIT, parse } from "./usage.js";

export async function run(args: string[]): Promise<number> {
  const { values } = parse(args, FORMAT_FLAG, { least: 0, most: 0, wanted: "no file" });
  const json = wantsJson(values);
  const catalogue = (await load()).passes();
  if (json) {
    writeJson(catalogue);
    return EXIT.fine;
  }
  for (const { signature, summary } of catalogue.passes) {
    process.stdout.write(`${signature}\n    ${summary}\n`);
  }
  for (const { name, summary, passes } of catalogue.pipelines) {
    process.stdout.write(`${name}\n    ${summary}\n    ${passes.join(", ")}\n`);
  }
  return EXIT.fine;
}

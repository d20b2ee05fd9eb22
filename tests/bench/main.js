/** Usage: ./build.sh bench [--only PART,...] [FILE...] */
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { WAYS_TO_GROW } from "../support/programs.js";
import { features } from "./features.js";
import { growth, memory } from "./growth.js";
import { sizes } from "./sizes.js";
import { speed } from "./speed.js";

const PARTS = { speed, memory, growth, features, sizes };

function readArguments() {
  const { values, positionals } = parseArgs({
    options: { only: { type: "string", default: Object.keys(PARTS).join() } },
    allowPositionals: true,
  });
  const parts = values.only.split(",");
  if (!parts.every((part) => Object.hasOwn(PARTS, part))) {
    throw new Error(`--only takes some of ${Object.keys(PARTS).join()}`);
  }
  const files = positionals.map((path) => ({
    name: basename(path),
    source: readFileSync(path, "utf8"),
  }));
  if (!files.length) files.push({ name: "2,000 bindings", source: WAYS_TO_GROW.bindings(2000) });
  return { parts, files };
}

let asked;
try {
  asked = readArguments();
} catch (error) {
  console.error(error.message);
  process.exit(2);
}
console.log(`${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.versions.node}`);
for (const part of asked.parts) await PARTS[part](asked.files);

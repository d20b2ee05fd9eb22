/** Usage: ./build.sh bench [--only PART,...] [FILE...] */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { WAYS_TO_GROW } from "../support/programs.js";
import { features } from "./features.js";
import { growth, memory } from "./growth.js";
import { lowering } from "./lowering.js";
import { passGrowth } from "./pass-growth.js";
import { product } from "./product.js";
import { runMemory, running } from "./running.js";
import { sizes } from "./sizes.js";
import { speed } from "./speed.js";

/** Typing is timed in the largest file, and feedback in the one nearest to a model of 150 kB. */
function page(files) {
  const nearest = (size) =>
    files.toSorted((a, b) => Math.abs(a.source.length - size) - Math.abs(b.source.length - size))[0]
      .path;
  console.log("\n## The page\n");
  if (!files[0].path) return console.log("Name some files to time the page.");
  const script = fileURLToPath(new URL("page.js", import.meta.url));
  execFileSync(process.execPath, [script, nearest(2 ** 30), nearest(150_000)], {
    stdio: "inherit",
  });
}

const PARTS = {
  speed,
  lowering,
  running,
  product,
  memory,
  "run-memory": runMemory,
  growth,
  "pass-growth": passGrowth,
  features,
  sizes,
  page,
};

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
    path,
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

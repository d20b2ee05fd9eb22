#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { HELP } from "./help.js";
import { complain } from "./terminal.js";
import { EXIT, Trouble } from "./usage.js";

/** Each is loaded when it is called, which keeps start-up short. */
const COMMANDS = new Map<string, () => Promise<{ run: (args: string[]) => Promise<number> }>>([
  ["check", () => import("./check.js")],
  ["print", () => import("./print.js")],
  ["steps", () => import("./steps.js")],
  ["passes", () => import("./passes.js")],
  ["run", () => import("./run.js")],
  ["compare", () => import("./compare.js")],
  ["link", () => import("./link.js")],
  ["serve", () => import("./serve.js")],
]);

function version(): string {
  const manifest = readFileSync(new URL("../../../package.json", import.meta.url), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}

async function main(args: string[]): Promise<number> {
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const [name, ...rest] = args;
  if (name === undefined) {
    process.stderr.write(HELP);
    return EXIT.trouble;
  }
  if (name === "help" || flags.includes("--help") || flags.includes("-h")) {
    process.stdout.write(HELP);
    return EXIT.fine;
  }
  if (flags.includes("--version") || flags.includes("-v")) {
    process.stdout.write(`${version()}\n`);
    return EXIT.fine;
  }
  const command = COMMANDS.get(name);
  if (!command) {
    throw new Trouble(`"${name}" is not one of ${[...COMMANDS.keys()].join(", ")}; see --help`);
  }
  return (await command()).run(rest);
}

// Node does not exit while it optimizes a function of the core, which can take longer than a whole
// command. So only a function that has run for some milliseconds is optimized.
setFlagsFromString("--wasm-tiering-budget=100000000");

// A reader that has seen enough, such as `head`, is no fault. A full disk is one.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    if (stream === process.stdout) complain(`cannot write the output: ${error.message}`);
    process.exit(EXIT.trouble);
  });
}

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  complain((error as Error).message.replaceAll("\n", " "));
  process.exitCode = EXIT.trouble;
}

/** Every other call of the package, and the command. */
import { load } from "relax-playground";
import { decodeLink, encodeLink } from "relax-playground/link";
import { COMMAND, run } from "../support/run.js";
import { edited, median, printTable, race } from "./measure.js";

const SCREEN_CHARACTERS = 6000;

function callsOn(relax, analysis, pipeline, source) {
  const hints = analysis.hints();
  const binding = hints[hints.length >> 1] ?? { offset: 1, name: "" };
  const line = source.lastIndexOf("\n", binding.offset - 1) + 1;
  const name = Math.max(source.indexOf(binding.name, line), 0);
  const call = source.indexOf("= R.", name) + "= R.".length;
  const argument = source.indexOf("(", call) + 1;
  const screen = { from: line, to: line + SCREEN_CHARACTERS };
  // The width changes on every call, as it does under a slider.
  let step = 0;
  const style = (view) => ({ width: 80 + (step++ % 40), view });
  return {
    open: (text) => relax.open(text).close(),
    "print, canonical": () => analysis.print(style("canonical")),
    "print, compact": () => analysis.print(style("compact")),
    "print, tree": () => analysis.print(style("tree")),
    "source map, a screen": () => analysis.sourceMap(style(), screen),
    "layout, a screen": () => analysis.layout(style(), screen),
    locate: () => analysis.locate(name, style()),
    outline: () => analysis.outline(),
    "hints, a screen": () => analysis.hints(screen),
    "symbols, a screen": () => analysis.symbols(screen),
    hover: () => analysis.hover(name),
    explain: () => analysis.explain(name),
    complete: () => analysis.complete(call),
    signature: () => analysis.signature(argument),
    references: () => analysis.references(name),
    rename: () => analysis.rename(name, "renamed"),
    graph: () => analysis.graph(name),
    compare: (text) => relax.compare(source, text),
    align: (text) => relax.align(source, text),
    "pipeline, cpu": (text) => relax.pipeline(text, ["cpu"]).close(),
    "a step's diff and remarks": () => {
      const [last, options] = [pipeline.step(), style()];
      last.diff(options);
      last.remarks(options);
      last.close();
    },
    estimate: () => analysis.estimate(),
  };
}

async function timeAsync(work) {
  const times = [];
  while (times.length < 5) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times);
}

async function timesOn(relax, { source }) {
  const analysis = relax.open(source);
  const pipeline = relax.pipeline(source, ["cpu"]);
  const times = {};
  for (const [name, call] of Object.entries(callsOn(relax, analysis, pipeline, source))) {
    [times[name]] = race([call], () => call.length && edited(source), 150);
  }
  const runs = analysis.run().ok;
  analysis.close();
  pipeline.close();
  const link = await encodeLink({ source });
  const node = (...args) => timeAsync(() => run(process.execPath, args, { input: source }));
  return {
    ...times,
    "make a link": await timeAsync(() => encodeLink({ source })),
    "open a link": await timeAsync(() => decodeLink(link)),
    "command: check": await node(COMMAND, "check", "-"),
    "command: print": await node(COMMAND, "print", "-"),
    "command: print --passes cpu": await node(COMMAND, "print", "-", "--passes", "cpu"),
    "command: steps --passes cpu": await node(COMMAND, "steps", "-", "--passes", "cpu"),
    "command: run": runs ? await node(COMMAND, "run", "-") : undefined,
    "Node, doing nothing": await node("-e", ""),
  };
}

export async function features(files) {
  const relax = await load();
  const rows = {};
  for (const file of files) {
    for (const [name, time] of Object.entries(await timesOn(relax, file))) {
      (rows[name] ??= { Feature: name })[file.name] = time;
    }
  }
  printTable("Other features, ms", Object.values(rows));
}

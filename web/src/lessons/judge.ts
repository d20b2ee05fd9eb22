import type { Relax } from "relax-playground";
import type { Lesson, Setup } from "./lesson";
import { type Facts, holds } from "./rules";

export interface Verdict {
  wellFormed: boolean;
  /** One for each goal. */
  met: boolean[];
  solved: boolean;
}

/** Far more than any exercise has. It keeps a pasted model from slowing down each key. */
const MOST_NODES = 500;

export function judge(relax: Relax, { goals, start, solution }: Lesson, attempt: Setup): Verdict {
  const analysis = relax.open(attempt.source);
  try {
    const functions = analysis.outline().programs.flatMap((program) => program.functions);
    const main = functions.findLast(({ name }) => name === "main");
    const graph = analysis.graph(main?.to ?? attempt.source.length, MOST_NODES);
    const facts: Facts = {
      attempt,
      start,
      solution,
      nodes: graph && graph.total <= MOST_NODES ? graph.nodes : [],
      print: (width = attempt.width) => analysis.print({ width, dialect: "0.25" }).text,
      equal: (a = "", b = "") => relax.compare(a, b).equal,
      symbols: new Map(),
    };
    const met = goals.map(({ rule }) => holds(rule, facts));
    const wellFormed = analysis.ok && functions.length > 0;
    return { wellFormed, met, solved: wellFormed && met.every(Boolean) };
  } finally {
    analysis.close();
  }
}

import type { Analysis, Figures, Relax } from "relax-playground";
import { using } from "../engine/using";
import type { Lesson, Setup } from "./lesson";
import { type Facts, test } from "./rules";
import { differenceInValues } from "./values";

export interface Verdict {
  wellFormed: boolean;
  /** One for each goal. `reason` says what went wrong, where a run or a count can tell. */
  goals: { met: boolean; reason?: string }[];
  solved: boolean;
}

/** Far more than any exercise has. It keeps a pasted model from slowing down each key. */
const MOST_NODES = 500;

export function judge(relax: Relax, { goals, start, solution }: Lesson, attempt: Setup): Verdict {
  const [written, wanted] = [relax.open(attempt.source), relax.open(solution.source)];
  const functions = written.outline().programs.flatMap((program) => program.functions);
  const wellFormed = written.ok && functions.length > 0;
  const main = functions.findLast(({ name }) => name === "main");
  const symbols = new Map<string, string>();

  function factsOf(program: Analysis, figures?: Figures): Facts {
    const graph = program.graph(main?.to ?? attempt.source.length, MOST_NODES);
    return {
      attempt,
      start,
      solution,
      figures,
      symbols,
      nodes: graph && graph.total <= MOST_NODES ? graph.nodes : [],
      print: (width = attempt.width) => program.print({ width, dialect: "0.25" }).text,
      equal: (a = "", b = "") => relax.compare(a, b).equal,
      compareValues: (inputs) =>
        wellFormed && (differenceInValues(wanted, program, inputs) ?? true),
      after(passes = [], check) {
        if (!wellFormed || this.nodes.length === 0) return false;
        return using(
          relax.pipeline(attempt.source, passes),
          (pipeline) =>
            pipeline.ok && check(factsOf(pipeline.step(), pipeline.steps.at(-1)?.figures)),
        );
      },
    };
  }

  try {
    const facts = factsOf(written);
    const outcomes = goals.map(({ rule }) => test(rule, facts));
    return {
      wellFormed,
      goals: outcomes.map((it) =>
        typeof it === "string" ? { met: false, reason: it } : { met: it },
      ),
      solved: wellFormed && outcomes.every((outcome) => outcome === true),
    };
  } finally {
    written.close();
    wanted.close();
  }
}

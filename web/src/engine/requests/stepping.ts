/** What the Passes view asks. A step is named by its row in the list. */
import type { Aligned, MemoryPlan, PrintOptions, ValueComparison } from "relax-playground";
import { diffOf, type Note } from "../../compare/diff";
import { logToShow } from "../../passes/logs";
import { logSequence } from "../../passes/worker/log";
import { pipelineSequence } from "../../passes/worker/pipeline";
import type { Sequence } from "../../passes/worker/sequence";
import { applicable, type NamedOptions } from "../../run/applicable";
import { hitsLimit } from "../../run/limits";
import type { Session, Sizes } from "../session";
import { shifted } from "../spans";
import { using } from "../using";

/** The size that a run gives a symbol that has none, so that figures and values agree. */
const USUAL_SIZE = 4;
/** A program within these is run at every step without being asked. */
const SMALL = { maxSeconds: 0.05, maxBytes: 64 << 20 };

interface StepChoice {
  row: number;
  member?: string;
  whole: boolean;
}

export interface StepValues {
  verdict: ValueComparison["verdict"] | "costly";
  message?: string;
}

/** The second text on both sides. */
const secondAlone = ({ b, members, bindings }: Aligned): Aligned => ({
  a: b,
  b,
  summary: "",
  members: members.map((member) => ({ ...member, a: member.b, status: "same" })),
  bindings: { a: [], b: bindings.b },
});

const movedPlan = ({ storages, ...plan }: MemoryPlan, by: number): MemoryPlan => ({
  ...plan,
  storages: storages.map(({ tensors, ...storage }) => ({
    ...storage,
    tensors: tensors.map((tensor) => ({ ...tensor, source: shifted(tensor.source, by) })),
  })),
});

export function stepping(session: Session) {
  const { relax } = session;

  function sizes(): Sizes {
    const usual = session.read().outline.symbols.map((name) => [name, USUAL_SIZE] as const);
    return { ...Object.fromEntries(usual), ...session.sizes() };
  }

  const pipelineOf = (passes: string[], sizes?: Sizes) =>
    relax.pipeline(session.text, passes, { release: session.release, sizes });

  const kept = session.keep((passes: string[], sizes: Sizes): Sequence => {
    const log = logToShow(session.read().outline, passes);
    return log ? logSequence(session, log) : pipelineSequence(pipelineOf(passes, sizes), passes);
  });
  const sequenceOf = (passes: string[]) => kept(passes, sizes());

  return {
    catalogue: () => relax.passes(),

    /** Null while the program has errors. */
    steps(passes: string[]) {
      const { analysis, outline } = session.read();
      if (!analysis.ok && !logToShow(outline, passes)) return null;
      const { kind, rows } = sequenceOf(passes);
      return { kind, rows, sizes: sizes() };
    },

    step(passes: string[], { row, member, whole }: StepChoice, options: PrintOptions) {
      const sequence = sequenceOf(passes);
      const { aligned, remarks } = sequence.changes(row, options);
      const isWhole = whole || !sequence.rows[row]!.changed;
      const notes = remarks.map(({ outcome, message, before, after }): Note => ({
        kind: outcome,
        text: message,
        a: isWhole ? undefined : before?.from,
        b: after?.from,
      }));
      const plans = using(sequence.open(row), (step) => step.memoryPlans(sizes()));
      const plan = plans.findLast((each) => member === undefined || each.function === member);
      return {
        diff: diffOf(isWhole ? secondAlone(aligned) : aligned, { member, notes }),
        isWhole,
        members: aligned.members
          .toSorted((a, b) => Number(b.kind === "function") - Number(a.kind === "function"))
          .map(({ name }) => name),
        plan: plan && movedPlan(plan, sequence.shift(row)),
      };
    },

    /** Against the first row. */
    stepValues(passes: string[], row: number, given: NamedOptions): StepValues {
      const sequence = sequenceOf(passes);
      const { verdict, message, a, b } = using(sequence.open(0), (input) =>
        using(sequence.open(row), (step) => {
          const options = applicable(input, { ...given, ...SMALL, sizes: session.sizes() });
          const found = input.compareValues(step, options);
          // A pass may have fixed a size, and then only the step can make up inputs that fit both.
          return found.a.ok && !found.b.ok ? step.compareValues(input, options) : found;
        }),
      );
      return [a, b].some(hitsLimit) ? { verdict: "costly" } : { verdict, message };
    },

    /** The rows that change how often a text occurs. */
    stepsChanging(passes: string[], needle: string): number[] {
      const sequence = sequenceOf(passes);
      let times = 0;
      return [...sequence.rows.keys()].filter((row) => {
        if (row > 0 && !sequence.rows[row]!.changed) return false;
        const before = times;
        times = sequence.text(row).split(needle).length - 1;
        return times !== before;
      });
    },

    stepText: (passes: string[], row: number, options: PrintOptions) =>
      using(sequenceOf(passes).open(row), (step) => step.print(options).text),

    script: (passes: string[], options: PrintOptions) =>
      using(pipelineOf(passes), (pipeline) => pipeline.script(options)),
  };
}

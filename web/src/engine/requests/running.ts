/** What the Run view and a comparison by values ask. They bring their text, to workers of their own. */
import type {
  Analysis,
  Diagnostic,
  Estimate,
  Input,
  ReadOptions,
  RunResult,
  ValueComparison,
} from "relax-playground";
import { applicable } from "../../run/applicable";
import { hitsLimit, type Limits, watchesWithin } from "../../run/limits";
import { firstError } from "../diagnostics";
import type { Session, Sizes } from "../session";
import { using } from "../using";

/** All that a run depends on, apart from the inputs of `holdInputs`. */
export interface RunJob extends ReadOptions {
  source: string;
  module?: number;
  entry?: string;
  seed?: number;
  sizes: Sizes;
  inputs: Record<string, string>;
}

/** What is known of a run before it starts. */
export interface Plan extends Pick<Estimate, "entry" | "entries" | "inputs" | "sizes" | "cost"> {
  /** Otherwise the cost is that of a first part. */
  isWhole: boolean;
}

export interface Attempt<Result> {
  plan: Plan;
  /** Absent if the run is past the limits. */
  result?: Result;
}

export interface ValueVerdict {
  verdict: ValueComparison["verdict"];
  message: string;
  fault?: { side: "a" | "b"; problem: Diagnostic };
  madeUpConstants: boolean;
}

const PROGRESS_MILLISECONDS = 100;

function planOf(...estimates: [Estimate, ...Estimate[]]): Plan {
  const [{ entry, entries, inputs, sizes }] = estimates;
  const sum = (part: keyof Plan["cost"]) =>
    estimates.reduce((total, { cost }) => total + cost[part], 0);
  const cost = {
    operations: sum("operations"),
    traffic: sum("traffic"),
    peakBytes: sum("peakBytes"),
    seconds: sum("seconds"),
  };
  return { entry, entries, inputs, sizes, cost, isWhole: estimates.every(({ ok }) => ok) };
}

const isWithin = ({ cost }: Plan, { maxSeconds, maxBytes }: Limits) =>
  cost.seconds <= maxSeconds && cost.peakBytes <= maxBytes;

export function running({ relax }: Session, report: (seconds: number) => void) {
  let held: Record<string, Input> = {};
  let reportedAt = 0;

  function onProgress(seconds: number): void {
    if (performance.now() - reportedAt < PROGRESS_MILLISECONDS) return;
    reportedAt = performance.now();
    report(seconds);
  }

  const withProgram = <T>({ source, release }: RunJob, use: (program: Analysis) => T): T =>
    using(relax.open(source, { release }), use);

  const optionsFor = (program: Analysis, { module, entry, seed, sizes, inputs }: RunJob) =>
    applicable(program, { module, entry, seed, sizes, inputs: { ...inputs, ...held } });

  return {
    /** Arrays from files may be large, so they are sent once and not with each run. */
    holdInputs(inputs: Record<string, Input>): void {
      held = inputs;
    },

    parameters: (job: RunJob): string[] =>
      withProgram(job, (program) =>
        program.estimate(optionsFor(program, job)).inputs.map(({ name }) => name),
      ),

    /** The value that is bound at the offset `wanted` is kept, whatever its size. */
    runProgram: (job: RunJob, limits: Limits, wanted?: number): Attempt<RunResult> =>
      withProgram(job, (program) => {
        const options = { ...optionsFor(program, job), profile: true };
        const estimate = program.estimate(options);
        const plan = planOf(estimate);
        if (!isWithin(plan, limits)) return { plan };
        const watch = watchesWithin(limits, estimate, wanted);
        const { maxSeconds, maxBytes } = limits;
        const result = program.run({ ...options, maxSeconds, maxBytes, watch, onProgress });
        return hitsLimit(result) && !limits.isFinal ? { plan } : { plan, result };
      }),

    compareValues: (job: RunJob, other: string, limits: Limits): Attempt<ValueVerdict> =>
      withProgram(job, (first) =>
        withProgram({ ...job, source: other }, (second) => {
          const options = optionsFor(first, job);
          const estimate = first.estimate(options);
          const sizes = { ...job.sizes, ...estimate.sizes };
          const counterpart = { ...job, sizes, entry: estimate.entry, inputs: {} };
          const plan = planOf(estimate, second.estimate(optionsFor(second, counterpart)));
          if (!isWithin(plan, limits)) return { plan };
          const { maxSeconds, maxBytes } = limits;
          const found = first.compareValues(second, {
            ...options,
            maxSeconds,
            maxBytes,
            onProgress,
          });
          const { verdict, message, a, b } = found;
          if ([a, b].some(hitsLimit) && !limits.isFinal) return { plan };
          const side = firstError(a) ? "a" : "b";
          const problem = firstError(found[side]);
          const fault = problem && ({ side, problem } as const);
          return { plan, result: { verdict, message, fault, madeUpConstants: a.madeUpConstants } };
        }),
      ),
  };
}

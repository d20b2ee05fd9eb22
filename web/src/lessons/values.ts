/** Runs a learner's program beside the solution. */
import type { Analysis, ValueComparison } from "relax-playground";
import { firstError } from "../engine/diagnostics";

/** A size for each symbol in turn. They differ, so that one axis cannot pass for another. */
const TRIALS = [
  { seed: 1, sizes: [3, 5, 7] },
  { seed: 2, sizes: [1, 2, 3] },
  { seed: 3, sizes: [9, 4, 2] },
];
/** Far more than any exercise needs. They keep an endless loop from slowing down each key. */
const LIMITS = { maxSeconds: 0.02, maxBytes: 1 << 24 };

function explain({ difference, message, b }: ValueComparison): string {
  const fault = firstError(b);
  if (fault) return `A trial run stopped: ${fault.message}.`;
  if (!difference) return message;
  return `In a trial run, \`${difference.path}\` was ${difference.b}, and should be ${difference.a}.`;
}

/** How they differ, if they do on any trial. Parameters that `inputs` leaves out are made up. */
export function differenceInValues(
  solution: Analysis,
  attempt: Analysis,
  inputs: Record<string, string>,
): string | undefined {
  const { symbols } = solution.outline();
  for (const trial of TRIALS) {
    const sizes = symbols.map((name, at) => [name, trial.sizes[at] ?? at] as const);
    const options = { ...LIMITS, seed: trial.seed, sizes: Object.fromEntries(sizes), inputs };
    const comparison = solution.compareValues(attempt, options);
    if (!comparison.equal) return explain(comparison);
  }
  return undefined;
}

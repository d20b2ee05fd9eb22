/** How much a run may take, and which of its values it keeps. */
import type { Estimate, RunOptions } from "relax-playground";

export interface Limits {
  maxSeconds: number;
  maxBytes: number;
  /** Of the values that are kept to be looked at. */
  keptBytes: number;
  /** There are no wider limits, so to pass these is a fault. */
  isFinal: boolean;
}

const MEBIBYTE = 2 ** 20;

/** For a run that nobody asked for. */
export const QUICK: Limits = {
  maxSeconds: 0.25,
  maxBytes: 128 * MEBIBYTE,
  keptBytes: 32 * MEBIBYTE,
  isFinal: false,
};

/** For a run that was started by a click, and can be cancelled. */
export const LONG: Limits = {
  maxSeconds: 600,
  maxBytes: 3072 * MEBIBYTE,
  keptBytes: 256 * MEBIBYTE,
  isFinal: true,
};

export const hitsLimit = ({ diagnostics }: Estimate) =>
  diagnostics.some(({ code }) => code === "run-work-limit" || code === "run-memory-limit");

/** The smallest values come first, so a model keeps its activations and not its weights. */
export function watchesWithin(
  { keptBytes, maxBytes }: Limits,
  { bindings, cost }: Estimate,
  wanted?: number,
): RunOptions["watch"] {
  let room = Math.min(keptBytes, maxBytes - cost.peakBytes);
  const kept = bindings
    .toSorted((a, b) => a.bytes - b.bytes)
    .filter(({ bytes }) => (room -= bytes) >= 0)
    .map(({ from }) => from);
  if (kept.length === bindings.length) return "all";
  return wanted === undefined ? kept : [...kept, wanted];
}

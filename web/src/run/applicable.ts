import type { Input, Runnable, RunOptions } from "relax-playground";

export interface NamedOptions extends RunOptions {
  inputs: Record<string, Input>;
}

/** Leaves out an entry or an input that the text has lost. The settings keep it, for an undo. */
export function applicable(
  program: Runnable,
  { inputs, entry, ...rest }: NamedOptions,
): RunOptions {
  if (entry === undefined && Object.keys(inputs).length === 0) return rest;
  const named = program.estimate({ ...rest, entry });
  const found = named.entry === undefined ? program.estimate(rest) : named;
  const names = new Set(found.inputs.map(({ name }) => name));
  const kept = Object.entries(inputs).filter(([name]) => names.has(name));
  return { ...rest, entry: found.entry, inputs: Object.fromEntries(kept) };
}

import type { Outline } from "relax-playground";

/** What to call a program of a paste: in a log, by its pass. */
export function titleOf({ programs, log }: Outline, index: number): string {
  const { pass, nextPass } = log?.[index] ?? {};
  return pass ?? (nextPass ? `Before ${nextPass}` : programs[index]!.name);
}

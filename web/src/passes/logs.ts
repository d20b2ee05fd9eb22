/** When a text is read as a pass log, and what its modules are called. */
import type { Outline } from "relax-playground";

/** Two modules of one name may as well be a program and its variant. */
export const isSurelyLog = ({ log, programs }: Outline) => log !== undefined && programs.length > 2;

export const logToShow = (outline: Outline, passes: string[]) =>
  passes.length === 0 || isSurelyLog(outline) ? outline.log : undefined;

/** What to call a program of a paste: in a log, by its pass. */
export function titleOf({ programs, log }: Outline, index: number): string {
  const { pass, nextPass } = log?.[index] ?? {};
  return pass ?? (nextPass ? `Before ${nextPass}` : programs[index]!.name);
}

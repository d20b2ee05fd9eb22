/** When a text is read as a pass log, and not as a program to run passes on. */
import type { Outline } from "relax-playground";

/** Two modules of one name may as well be a program and its variant. */
export const isSurelyLog = ({ log, programs }: Outline) => log !== undefined && programs.length > 2;

export const logToShow = (outline: Outline, passes: string[]) =>
  passes.length === 0 || isSurelyLog(outline) ? outline.log : undefined;

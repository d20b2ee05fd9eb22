/** What a pipeline and a pasted log have in common: a program, step by step. */
import type { Aligned, Analysis, PrintOptions, Remark, StepSummary } from "relax-playground";
import { count } from "../../words";

/** A line of the list of steps. */
export interface Row {
  /** The pass with its arguments, as the setting `passes` holds it; or a name. */
  text: string;
  /** False for a pass that is switched off, or that an error kept from running. */
  ran: boolean;
  changed: boolean;
  /** The members that it added, removed or changed. */
  touched: string[];
  /** What it did, the most telling first. */
  facts: string[];
  hint?: string;
  problem?: string;
}

export interface Sequence {
  kind: "pipeline" | "log";
  rows: Row[];
  /** The row's program. The caller closes it. */
  open(row: number): Analysis;
  /** Against the row before. Places in the source are those of the editor's text. */
  changes(row: number, options: PrintOptions): { aligned: Aligned; remarks: Remark[] };
  /** What to add to an offset of `open(row)` to have that of the editor. */
  shift(row: number): number;
  text(row: number): string;
  close(): void;
}

type Members = StepSummary["members"];

export const touchedBy = (members: Members) => Object.values(members).flat();

/** As in "3 members removed, 1 added". */
export function describeMembers({ added, removed, changed }: Members): string[] {
  const parts = Object.entries({ removed, added, changed }).filter(([, names]) => names.length);
  const words = parts.map(([verb, names], index) => {
    if (parts.length === 1 && names.length === 1) return `${names[0]} ${verb}`;
    return `${index ? names.length : count(names.length, "member")} ${verb}`;
  });
  return words.length ? [words.join(", ")] : [];
}

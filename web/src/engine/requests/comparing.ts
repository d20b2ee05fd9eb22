/** What the Diff view asks. */
import type { PrintOptions } from "relax-playground";
import { diffOf } from "../../compare/diff";
import type { Session } from "../session";

export function comparing(session: Session) {
  return {
    diff(other: string, options: PrintOptions) {
      const { relax, text, release } = session;
      return {
        comparison: relax.compare(text, other, { release }),
        diff: diffOf(relax.align(text, other, { ...options, release })),
      };
    },
  };
}

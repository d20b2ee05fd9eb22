/** What the printed view asks. */
import type { PrintOptions } from "relax-playground";
import { changeOf, marksOf, type Shown, type Sight } from "../../output/worker/shown";
import type { Session } from "../session";
import { spanAt } from "../spans";
import { MOST_PROBLEMS } from "./checking";

export function printing(session: Session) {
  const { plain } = session;
  /** What the output pane shows. It lags behind the text while that does not parse. */
  let shown: Shown | undefined;

  /** From an offset in the source to the output. */
  const locate = (offset: number) =>
    shown?.analysis === plain() ? plain().locate(offset, shown.options) : null;

  return {
    locate,

    /** Answers at once for all that the pane draws, so that it is drawn once. */
    print(options: PrintOptions, sight: Sight, cursor: number, keepLastGood: boolean) {
      const old = shown;
      const now = session.read();
      const wasGood = old && !old.outline.hasSyntaxErrors && old.outline.programs.length > 0;
      const reading = keepLastGood && wasGood && now.outline.hasSyntaxErrors ? old : now;
      const printed = reading.analysis.print(options);
      if (old?.analysis !== reading.analysis) old?.analysis.close();
      session.pinned = reading.analysis;
      shown = { ...reading, options, text: printed.text };
      return {
        ...changeOf(old, shown, sight),
        located: locate(cursor),
        stale: reading !== now,
        hasErrors: !reading.analysis.ok && printed.text !== "",
        diagnostics: reading === now ? printed.diagnostics.slice(0, MOST_PROBLEMS) : [],
      };
    },

    markOutput: (sight: Sight) => shown && marksOf(shown, sight),

    /** From an offset in the output to the source: the binding there, or the innermost part. */
    trace(offset: number) {
      if (shown?.analysis !== plain()) return null;
      const around = plain().sourceMap(shown.options, spanAt(offset));
      return around.findLast(({ kind }) => kind === "binding") ?? around.at(-1) ?? null;
    },
  };
}

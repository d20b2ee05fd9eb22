/** The steps of a pasted pass log. */
import type { LogEntry, Span } from "relax-playground";
import { isolate } from "../../compare/isolate";
import type { Session } from "../../engine/session";
import { shifted } from "../../engine/spans";
import { titleOf } from "../logs";
import { describeMembers, type Sequence, touchedBy } from "./sequence";

export function logSequence(session: Session, log: LogEntry[]): Sequence {
  const { relax, text, release } = session;
  const { outline } = session.read();
  const { programs } = outline;
  const alone = (row: number) => isolate(text, programs, row);
  const moved = (bindings: { source: Span; output: Span }[], by: number) =>
    bindings.map(({ source, output }) => ({ source: shifted(source, by), output }));
  return {
    kind: "log",
    rows: log.map(({ changed, members }, row) => ({
      text: titleOf(outline, row),
      ran: true,
      changed,
      touched: touchedBy(members),
      facts: describeMembers(members),
    })),
    open: (row) => relax.open(alone(row).source, { release }),
    changes(row, options) {
      const [a, b] = [alone(Math.max(row - 1, 0)), alone(row)];
      const { bindings, ...texts } = relax.align(a.source, b.source, { ...options, release });
      const places = { a: moved(bindings.a, a.shift), b: moved(bindings.b, b.shift) };
      return { aligned: { ...texts, bindings: places }, remarks: [] };
    },
    shift: (row) => alone(row).shift,
    text: (row) => text.slice(programs[row]!.from, programs[row]!.to),
    close() {
      // It holds nothing open.
    },
  };
}

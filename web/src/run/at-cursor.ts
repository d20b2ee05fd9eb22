import type { RunBinding, Span } from "relax-playground";
import { shortestFirst, spanAt, touches } from "../engine/spans";

interface Place {
  offset: number;
  line: Span;
  /** Of the variable that the cursor is on. */
  definition?: Span;
}

/** The variable under the cursor, or else what the innermost statement on its line binds. */
export function bindingAt(bindings: RunBinding[], place: Place): RunBinding | undefined {
  const { offset, line, definition } = place;
  const named = bindings.findLast(
    ({ from, to }) => from === definition?.from && to === definition.to,
  );
  if (named) return named;
  const around = (span: Span) =>
    bindings.filter(({ statement }) => statement && touches(statement, span));
  const onLine = around(line).sort((a, b) => shortestFirst(b.statement!, a.statement!));
  const innermost = onLine.filter(({ statement }) => statement!.from >= line.from);
  // Of the bindings of one statement the last is the user's; normalization made the others.
  return (
    innermost.findLast(({ statement }) => touches(statement!, spanAt(offset))) ?? onLine.at(-1)
  );
}

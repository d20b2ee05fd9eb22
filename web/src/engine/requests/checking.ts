/** What the editor asks: problems, marks, and all about the place of the cursor. */
import type { Diagnostic, Span } from "relax-playground";
import { isError } from "../diagnostics";
import type { Session } from "../session";
import { spanAt, spanOf, touches } from "../spans";

export interface Problem extends Diagnostic {
  /** It appears only with the sizes that were set. */
  fromSizes?: boolean;
}

export const MOST_PROBLEMS = 500;

const isUnused = ({ code }: Diagnostic) => code === "unused-binding";
const placeOf = ({ code, range }: Diagnostic) => `${code}:${range.start.offset}`;

export function checking(session: Session) {
  const { plain, sized } = session;
  const isBlank = () => !/\S/.test(session.text);

  function problems(): Problem[] {
    // An empty editor already says what to do.
    if (isBlank()) return [];
    const own = plain().diagnostics.filter((diagnostic) => !isUnused(diagnostic));
    if (sized() === plain()) return own;
    const known = new Set(own.map(placeOf));
    const added = sized()
      .diagnostics.filter((found) => isError(found) && !known.has(placeOf(found)))
      .map((found) => ({ ...found, fromSizes: true }));
    return [...added, ...own];
  }

  const unusedIn = (span: Span) =>
    plain().diagnostics.filter((found) => isUnused(found) && touches(spanOf(found), span));

  function annotate(visible: readonly Span[]) {
    return {
      hints: visible.flatMap((span) => sized().hints(span)),
      symbols: visible.flatMap((span) => plain().symbols(span)),
      unused: visible.flatMap(unusedIn).map(spanOf),
      sized: Object.keys(session.sizes()),
    };
  }

  /** All that is known about the place of the cursor. */
  function inspect(offset: number) {
    const hover = sized().hover(offset);
    return {
      hover,
      explanation: hover?.explanation ?? sized().explain(offset),
      uses: plain().references(offset),
      unused: unusedIn(spanAt(offset))[0],
    };
  }

  return {
    annotate,
    inspect,

    check(visible: readonly Span[], cursor: number) {
      const all = problems();
      const count = (wanted: (problem: Problem) => boolean | undefined) =>
        all.filter(wanted).length;
      return {
        ok: plain().ok,
        isBlank: isBlank(),
        outline: session.read().outline,
        diagnostics: all.slice(0, MOST_PROBLEMS),
        unlisted: Math.max(0, all.length - MOST_PROBLEMS),
        errors: count((problem) => isError(problem) && !problem.fromSizes),
        warnings: count((problem) => problem.severity === "warning"),
        sizeFaults: count((problem) => problem.fromSizes),
        annotations: annotate(visible),
        inspection: inspect(cursor),
      };
    },

    hover: (offset: number) => sized().hover(offset),
    graph: (offset: number, limit?: number) => sized().graph(offset, limit),
    graphWithoutSizes: (offset: number, limit?: number) => plain().graph(offset, limit),
    complete: (offset: number) => plain().complete(offset),
    signature: (offset: number) => plain().signature(offset),
    references: (offset: number) => plain().references(offset),
    rename: (offset: number, name: string) => plain().rename(offset, name),
  };
}

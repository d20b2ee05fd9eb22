/** Diagnostics in the editor: an underline, an icon, the sentence below the line, related places. */
import { linter, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { TransactionSpec } from "@codemirror/state";
import { Decoration } from "@codemirror/view";
import { ProblemCard } from "../components/ProblemCard";
import type { Problem } from "../engine/service";
import { spanOf } from "../engine/spans";
import { markLayer, type Marks, markSpans, toElement } from "./marks";
import type { Program, Report } from "./program";

const MOST_SENTENCES = 50;
const extras = markLayer();

export const problems = [linter(null), lintGutter(), extras.extension];

export const withoutBackticks = (message: string) => message.replaceAll("`", "");

/**
 * Drawn by the style sheet from an attribute, so it is neither selected nor read out twice. As a
 * block widget, it would make Chromium drop the line break when the line's end is typed over.
 */
const sentence = ({ message, severity }: Problem) =>
  Decoration.line({
    class: `sentence ${severity}`,
    attributes: { "data-text": withoutBackticks(message) },
  });

function sentences(program: Program, { diagnostics, doc, outline }: Report): Marks {
  const byLine = new Map<number, Problem>();
  for (const problem of diagnostics.slice(0, MOST_SENTENCES)) {
    const { from } = doc.lineAt(problem.range.end.offset);
    if (!byLine.has(from) && problem.severity !== "info") byLine.set(from, problem);
  }
  // A half-typed line would make all below it jump at every key.
  if (outline.hasSyntaxErrors) byLine.delete(doc.lineAt(program.cursor.peek()).from);
  return [...byLine].map(([from, problem]) => sentence(problem).range(from));
}

export function showProblems(program: Program, report: Report): TransactionSpec[] {
  // An empty editor already says what to do.
  if (report.doc.length === 0) report = { ...report, diagnostics: [] };
  const underlines = report.diagnostics.map((problem) => ({
    ...spanOf(problem),
    severity: problem.severity,
    message: withoutBackticks(problem.message),
    renderMessage: () =>
      toElement(
        "div",
        "card",
        <ProblemCard problem={problem} program={program} doc={report.doc} />,
      ),
  }));
  const related = report.diagnostics
    .flatMap((problem) => problem.related ?? [])
    .flatMap((place) => markSpans([spanOf(place)], "related", withoutBackticks(place.message)));
  return [
    setDiagnostics(program.view.state, underlines),
    { effects: extras.show([...related, ...sentences(program, report)]) },
  ];
}

/** Diagnostics in the editor: an underline, an icon, the sentence below the line, related places. */
import { linter, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { TransactionSpec } from "@codemirror/state";
import { Decoration } from "@codemirror/view";
import { ProblemCard } from "../components/ProblemCard";
import { type Problem, spanOf } from "../engine/service";
import { KeyedWidget, markLayer, type Marks, markSpans, toElement } from "./marks";
import type { Program, Report } from "./program";

const MOST_SENTENCES = 50;
const extras = markLayer();

export const problems = [linter(null), lintGutter(), extras.extension];

export const withoutBackticks = (message: string) => message.replaceAll("`", "");

/** The text is drawn from an attribute, so that it is neither selected nor read out twice. */
function sentence({ message, severity }: Problem): Decoration {
  const widget = new KeyedWidget(message, () => {
    const element = toElement("div", `sentence ${severity}`, null);
    element.dataset.text = withoutBackticks(message);
    element.ariaHidden = "true";
    return element;
  });
  return Decoration.widget({ widget, block: true, side: 1 });
}

function sentences(program: Program, { diagnostics, doc, outline }: Report): Marks {
  const byLine = new Map<number, Problem>();
  for (const problem of diagnostics.slice(0, MOST_SENTENCES)) {
    const lineEnd = doc.lineAt(problem.range.end.offset).to;
    if (!byLine.has(lineEnd) && problem.severity !== "info") byLine.set(lineEnd, problem);
  }
  // A half-typed line would make all below it jump at every key.
  if (outline.hasSyntaxErrors) byLine.delete(doc.lineAt(program.cursor.peek()).to);
  return [...byLine].map(([lineEnd, problem]) => sentence(problem).range(lineEnd));
}

export function showProblems(program: Program, report: Report): TransactionSpec[] {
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

/** Diagnostics in the editor: an underline, an icon, the sentence below the line, related places. */
import { linter, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Text, type TransactionSpec } from "@codemirror/state";
import { Decoration, highlightActiveLine } from "@codemirror/view";
import { signal } from "@preact/signals";
import { ProblemCard } from "../components/ProblemCard";
import type { Problem } from "../engine/requests/checking";
import { spanOf } from "../engine/spans";
import { markLayer, type Marks, markSpans, toElement } from "./marks";
import type { Program, Report } from "./program";

const MOST_SENTENCES = 50;
const extras = markLayer();

export const problems = [linter(null), lintGutter(), highlightActiveLine(), extras.extension];

/** What the output's dialect has no spelling for, and the text in which that was found. */
export const unspelled = signal({ diagnostics: [] as Problem[], doc: Text.empty });

/** What went wrong in a run, and the text that was run. */
export const runFaults = signal({ diagnostics: [] as Problem[], doc: Text.empty });

/** Those of the check, and those of running and of printing the same text. */
export function problemsOf(report: Report): Problem[] {
  const about = ({ diagnostics, doc }: typeof unspelled.value) =>
    doc === report.doc ? diagnostics : [];
  return [...about(runFaults.value), ...report.diagnostics, ...about(unspelled.value)];
}

const withoutBackticks = (message: string) => message.replaceAll("`", "");

/**
 * Drawn by the style sheet from an attribute, so it is neither selected nor read out twice. As a
 * block widget, it would make Chromium drop the line break when the line's end is typed over.
 */
const sentence = ({ message, severity, fromRun }: Problem, waits: boolean) =>
  Decoration.line({
    class: `sentence ${severity}${waits ? " waits" : ""}`,
    attributes: { "data-text": (fromRun ? "With these inputs: " : "") + withoutBackticks(message) },
  });

function sentences({ diagnostics, doc, outline }: Report): Marks {
  const byLine = new Map<number, Problem>();
  for (const problem of diagnostics.slice(0, MOST_SENTENCES)) {
    const { from } = doc.lineAt(problem.range.end.offset);
    if (!byLine.has(from) && problem.severity !== "info") byLine.set(from, problem);
  }
  // On a half-typed line it waits for the cursor to leave, or all below would jump at every key.
  return [...byLine].map(([from, problem]) =>
    sentence(problem, outline.hasSyntaxErrors).range(from),
  );
}

export function showProblems(program: Program, checked: Report): TransactionSpec[] {
  const report = { ...checked, diagnostics: problemsOf(checked) };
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
    { effects: extras.show([...related, ...sentences(report)]) },
  ];
}

const showerOf =
  (found: typeof unspelled) => (program: Program, diagnostics: Problem[], doc: Text) => {
    if (diagnostics.length + found.peek().diagnostics.length === 0) return;
    found.value = { diagnostics, doc };
    const report = program.freshReport();
    if (report) program.view.dispatch(...showProblems(program, report));
  };

export const showUnspelled = showerOf(unspelled);
export const showRunFaults = showerOf(runFaults);

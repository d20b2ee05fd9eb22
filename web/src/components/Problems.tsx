import { useComputed } from "@preact/signals";
import type { Report } from "../editor/program";
import { output } from "../output/output";
import { saveProgram } from "../state/files";
import { unsaved } from "../state/keeping";
import { main } from "../state/workspace";
import { ProblemCard } from "./ProblemCard";
import { count } from "./Prose";

function summarize({ errors, warnings, sizeFaults }: Report, unspelled: number) {
  const allWarnings = warnings + unspelled;
  const more = allWarnings > 0 ? `, ${count(allWarnings, "warning")}` : "";
  if (errors > 0) return { mood: "bad", text: count(errors, "error") + more };
  if (sizeFaults > 0) return { mood: "bad", text: `Well-formed, but not for these sizes${more}` };
  return { mood: "good", text: `Well-formed${more}` };
}

function Status() {
  const report = main.report.value;
  const failure = main.engine.failure.value;
  if (failure) {
    return (
      <span class="bad">
        The checker stopped ({failure}). Your text is intact; edit it to try again.
      </span>
    );
  }
  if (!report) return <span>Checking…</span>;
  const { mood, text } = summarize(report, output.diagnostics.value.length);
  return <span class={mood}>{text}</span>;
}

function Asides({ outline: { skipped, unchecked } }: Report) {
  const notes = [
    unchecked.length > 0 && {
      text: `${count(unchecked.length, "part")} not checked`,
      spans: unchecked,
    },
    skipped.length > 0 && { text: "other text skipped", spans: skipped },
  ].filter((note) => note !== false);
  return notes.map(({ text, spans }) => (
    <button class="link aside" onClick={() => main.step(spans)}>
      {text}
    </button>
  ));
}

export function Problems() {
  const busy = useComputed(() => !main.freshReport() && !main.engine.failure.value);
  const report = main.engine.failure.value ? null : main.report.value;
  const problems = report ? [...report.diagnostics, ...output.diagnostics.value] : [];
  return (
    <div class="problems">
      <div class="summary">
        <p role="status">
          <Status />
        </p>
        {report && <Asides {...report} />}
        {unsaved.value && (
          <p class="unsaved" role="alert">
            Draft not saved: the browser's storage is full or switched off. Delete old drafts, or{" "}
            <button class="link" onClick={saveProgram}>
              save as a file
            </button>
          </p>
        )}
      </div>
      <ul aria-label="Problems" aria-busy={busy}>
        {report &&
          problems.map((problem) => (
            <li>
              <ProblemCard problem={problem} program={main} doc={report.doc} />
            </li>
          ))}
        {report && report.unlisted > 0 && (
          <li class="help">And {count(report.unlisted, "more problem")}.</li>
        )}
      </ul>
    </div>
  );
}

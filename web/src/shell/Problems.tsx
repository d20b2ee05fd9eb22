import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ProblemCard } from "../components/ProblemCard";
import { ReleasePicker } from "../components/Releases";
import { scrollToShow } from "../components/scrolling";
import { problemsOf, runFaults, unspelled } from "../editor/problems";
import type { Report } from "../editor/program";
import { isError } from "../engine/diagnostics";
import type { Problem } from "../engine/requests/checking";
import { spanOf } from "../engine/spans";
import { generation, main } from "../state/workspace";
import { count } from "../words";

function summarize({ errors, warnings, sizeFaults }: Report, later: Problem[]) {
  const failsToRun = later.some((problem) => problem.fromRun && isError(problem));
  const allWarnings = warnings + later.length - Number(failsToRun);
  const more = allWarnings > 0 ? `, ${count(allWarnings, "warning")}` : "";
  if (errors > 0) return { mood: "bad", text: count(errors, "error") + more };
  if (sizeFaults > 0) return { mood: "bad", text: `Well-formed, but not for these sizes${more}` };
  if (failsToRun) return { mood: "bad", text: `Well-formed, but the run fails${more}` };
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
  if (report.isBlank) return <span class="help">Nothing to check yet</span>;
  const { mood, text } = summarize(report, [
    ...runFaults.value.diagnostics,
    ...unspelled.value.diagnostics,
  ]);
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

/** Keeps the problem at the cursor in sight, and starts at the top for a new list. */
function useScroll(problems: Problem[], current: number) {
  const root = useRef<HTMLDivElement>(null);
  const known = useRef(new Set<string>());
  const messages = problems.map(({ message }) => message);
  // On a phone the whole strip scrolls.
  const scroller = () =>
    [root.current, root.current?.parentElement].find(
      (box) =>
        box && box.scrollHeight > box.clientHeight && getComputedStyle(box).overflowY !== "visible",
    );
  useLayoutEffect(() => scroller()?.scrollTo(0, 0), [generation.value]);
  useLayoutEffect(() => {
    if (!messages.some((message) => known.current.has(message))) scroller()?.scrollTo(0, 0);
    known.current = new Set(messages);
  }, [messages.join()]);
  useLayoutEffect(() => {
    const item = root.current?.querySelector("li[aria-current=true]");
    const box = item && scroller();
    if (box) scrollToShow(box, item);
  }, [current]);
  return root;
}

export function Problems() {
  const busy = useComputed(() => !main.freshReport() && !main.engine.failure.value);
  const report = main.engine.failure.value ? null : main.report.value;
  const problems = report
    ? [...runFaults.value.diagnostics, ...report.diagnostics, ...unspelled.value.diagnostics]
    : [];
  // Computed, so that other moves of the cursor draw nothing here.
  const current = useComputed(() => {
    const fresh = main.freshReport();
    const isAtCursor = (problem: Problem) => spanOf(problem).from === main.cursor.value;
    return fresh ? problemsOf(fresh).findIndex(isAtCursor) : -1;
  }).value;
  const root = useScroll(problems, current);
  return (
    <div class="problems" ref={root}>
      <div class="summary">
        <p role="status">
          <Status />
        </p>
        {report && <Asides {...report} />}
        <ReleasePicker />
      </div>
      <ul aria-label="Problems" aria-busy={busy}>
        {report &&
          problems.map((problem, index) => (
            <li aria-current={index === current}>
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

/** The inputs of the program, and the values that it gives. */
import { useComputed } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { OutOfDate } from "../components/OutOfDate";
import { generation, main } from "../state/workspace";
import { takeFiles } from "./files";
import { Inputs } from "./Inputs";
import { LongRun } from "./LongRun";
import { followProgram, isFresh, isOutOfDate, runs } from "./program-run";
import "./run.css";
import { Values } from "./Values";

/** Elsewhere on the page, a dropped file may be a program. */
function dropOnInput(event: DragEvent): void {
  const row = (event.target as Element).closest<HTMLElement>("[data-input]");
  if (!row || !event.dataTransfer?.files.length) return;
  event.preventDefault();
  event.stopPropagation();
  void takeFiles([...event.dataTransfer.files], row.dataset.input);
}

export default function RunView() {
  useEffect(followProgram, []);
  const obstacle = useComputed(() => {
    const report = main.report.value;
    if (report?.isBlank) return "empty";
    if (report?.ok === false) return "errors";
    return report?.outline.programs.length === 0 ? "empty" : undefined;
  }).value;
  const [planned, done] = [runs.planned.value, runs.done.value];
  if (obstacle === "empty") return <p class="placeholder">There is no program to run.</p>;

  const isBusy = !obstacle && !isFresh.value && !isOutOfDate.value && !runs.failure.value;
  return (
    <div key={generation.value} class="run" onDrop={dropOnInput}>
      {planned?.plan.entry !== undefined && <Inputs plan={planned.plan} />}
      <section class="values" aria-label="Values" aria-busy={isBusy || runs.long.value !== null}>
        {(!obstacle || runs.long.value) && <LongRun runs={runs} action="Run" />}
        {obstacle && !done && <p class="placeholder">The program runs once it has no errors.</p>}
        {!obstacle && !planned && !runs.failure.value && <p class="placeholder">Running…</p>}
        {done && isOutOfDate.value && (
          <OutOfDate>
            {obstacle ? "The program has errors." : "These are the values of the last run."}
          </OutOfDate>
        )}
        {done && <Values result={done.result} />}
      </section>
    </div>
  );
}

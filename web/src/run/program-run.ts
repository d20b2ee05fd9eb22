/** The run of the editor's program, and its faults in the editor. */
import { computed, effect, untracked } from "@preact/signals";
import type { RunResult } from "relax-playground";
import { showRunFaults } from "../editor/problems";
import { main } from "../state/workspace";
import { jobOf, jobParts } from "./inputs";
import { isSameTask, Runs, type Task } from "./runs";

export const runs = new Runs<RunResult>();

/** Of a text that holds several programs, the one at the cursor runs. */
export const moduleAtCursor = computed(() => {
  const outline = main.report.value?.outline;
  if (!outline || outline.programs.length < 2) return undefined;
  return main.programAtCursor.value + 1;
});

const task = computed((): Task<RunResult> | undefined => {
  const report = main.freshReport();
  if (!report?.ok || report.outline.programs.length === 0) return undefined;
  const job = jobOf(moduleAtCursor.value);
  return {
    doc: report.doc,
    parts: [job.module, ...jobParts()],
    perform: (engine, limits, wanted) => engine.ask("runProgram", job, limits, wanted),
  };
});

/** Whether the result is that of the present text and inputs. */
export const isFresh = computed(() => isSameTask(runs.done.value?.task, task.value));

/** Whether the result is old, and no new one is on its way. */
export const isOutOfDate = computed(
  () =>
    !isFresh.value &&
    (main.report.value?.ok === false ||
      !isSameTask(runs.done.value?.task, runs.planned.value?.task)),
);

/** Keeps the run up to date, until the function that it returns is called. */
export function followProgram(): () => void {
  const stops = [
    effect(() => {
      const next = task.value;
      if (next) untracked(() => void runs.try(next));
    }),
    effect(() => {
      const done = isOutOfDate.value ? null : runs.done.value;
      const found = done?.result.diagnostics ?? [];
      const faults = found.filter(({ fromRun, severity }) => fromRun && severity !== "info");
      untracked(() => showRunFaults(main, faults, done?.task.doc ?? main.doc.value));
    }),
  ];
  return () => {
    for (const stop of stops) stop();
    showRunFaults(main, [], main.doc.peek());
  };
}

/** Whether the two programs of a comparison give the same values. */
import { useSignalEffect, untracked } from "@preact/signals";
import { Jump } from "../components/Jump";
import { Prose } from "../components/Prose";
import type { ValueVerdict } from "../engine/requests/running";
import { spanOf } from "../engine/spans";
import { main, other, settings } from "../state/workspace";
import { spellInputs } from "./figures";
import { jobOf, jobParts } from "./inputs";
import { LongRun } from "./LongRun";
import "./run.css";
import { isSameTask, Runs } from "./runs";

const VERDICTS = {
  equal: "Same values",
  different: "Different values",
  undecided: "Undecided by values",
  errors: "No values",
};

const runs = new Runs<ValueVerdict>();

function compare(): void {
  const [job, second] = [jobOf(), other.doc.value];
  const task = { doc: main.doc.value, parts: [second, ...jobParts()] };
  untracked(
    () =>
      void runs.try({
        ...task,
        perform: (engine, limits) => engine.ask("compareValues", job, second.toString(), limits),
      }),
  );
}

function Fault({ side, problem }: NonNullable<ValueVerdict["fault"]>) {
  return (
    <>
      <Jump program={side === "a" ? main : other} to={spanOf(problem)}>
        Line {problem.range.start.line}
      </Jump>
      : <Prose text={problem.message} />.
    </>
  );
}

export function CompareValues() {
  useSignalEffect(compare);
  const [planned, done] = [runs.planned.value, runs.done.value];
  const found = isSameTask(done?.task, planned?.task) ? done?.result : undefined;
  return (
    <section class={`value-verdict ${found?.verdict ?? ""}`} aria-label="By values">
      <LongRun runs={runs} action="Compare values" />
      {!planned && !runs.failure.value && <p class="help">Running both…</p>}
      {found && planned && (
        <p role="status">
          <strong>{VERDICTS[found.verdict]}.</strong> <Prose text={found.message} />{" "}
          {found.fault && <Fault {...found.fault} />}{" "}
          <span class="help secondary">
            Inputs: {spellInputs(planned.plan, settings.seed.value)}.
            {found.madeUpConstants && " Omitted constants are made up."}
          </span>
        </p>
      )}
    </section>
  );
}

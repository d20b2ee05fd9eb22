/** A program step by step: through the passes that the user lists, or through a pasted log. */
import { useState } from "preact/hooks";
import type { PassCatalogue } from "relax-playground";
import { IconButton } from "../components/Icon";
import { Prose } from "../components/Prose";
import { useAnswer } from "../components/use-answer";
import { generation, main, settings } from "../state/workspace";
import { editorOf, type ListEditor } from "./editing";
import { nameOf } from "./list";
import { AddMenu, PipelineMenu, replacePasses } from "./PassMenus";
import { CopyScript, OpenStep } from "./StepActions";
import { StepControls } from "./StepControls";
import { StepDetail } from "./StepDetail";
import { StepList } from "./StepList";
import { useLogCursor } from "./use-log-cursor";
import { type Steps, useSearch, useShownStep, useSteps, useValues } from "./use-steps";
import type { Row } from "./worker/sequence";
import "./passes.css";

function Invitation({ catalogue }: { catalogue: PassCatalogue }) {
  return (
    <div class="invitation">
      <p>
        A pass rewrites the program and keeps its values. Pick a pipeline to follow it step by step.
      </p>
      {catalogue.pipelines.map(({ name, summary, passes }) => (
        <button class="item" onClick={() => replacePasses(passes, catalogue)}>
          <strong>{name}</strong>{" "}
          <span class="help">
            <Prose text={summary} />
          </span>
        </button>
      ))}
      <p class="help">Or add passes one by one, or paste a log of TVM's PrintAfterAll.</p>
    </div>
  );
}

function ListTools(props: { editor: ListEditor; row: number; catalogue: PassCatalogue }) {
  const { editor, row, catalogue } = props;
  const mover = (icon: "up" | "down", by: number) => (
    <IconButton
      icon={icon}
      label={`Move ${icon}`}
      disabled={!editor.canMove(row, by)}
      onClick={() => editor.move(row, by)}
    />
  );
  return (
    <div class="list-tools">
      <PipelineMenu catalogue={catalogue} />
      <AddMenu catalogue={catalogue} onAdd={(text) => editor.addAfter(row, text)} />
      {row > 0 && (
        <span class="row-tools">
          {mover("up", -1)}
          {mover("down", 1)}
          <IconButton icon="remove" label="Remove" onClick={() => editor.remove(row)} />
        </span>
      )}
    </div>
  );
}

/** The member that was chosen, unless it has since been renamed or pasted over. */
function chosenMember(rows: Row[]): string | undefined {
  const member = settings.member.value;
  if (member === undefined) return undefined;
  const programs = main.report.value?.outline.programs ?? [];
  const isWritten = programs.some(({ functions }) => functions.some(({ name }) => name === member));
  return isWritten || rows.some(({ touched }) => touched.includes(member)) ? member : undefined;
}

function Explorer({ steps, catalogue }: { steps: Steps; catalogue: PassCatalogue }) {
  const { rows, passes } = steps;
  const isLog = steps.kind === "log";
  const [needle, setNeedle] = useState("");
  const [hidesIdle = isLog, setHidesIdle] = useState<boolean>();
  const matches = useSearch(steps, needle.trim());
  const member = chosenMember(rows);
  const changes = (row: Row) => (member === undefined ? row.changed : row.touched.includes(member));
  const isListed = (row: Row, index: number) =>
    !hidesIdle || index === 0 || !row.ran || changes(row);
  const selected = Math.min(settings.step.value ?? rows.findLastIndex(isListed), rows.length - 1);
  const shown = [...rows.keys()].filter(
    (index) =>
      index === selected || (needle.trim() ? matches(index) : isListed(rows[index]!, index)),
  );
  const step = useShownStep(steps, selected, member);
  const values = useValues(steps);
  const editor = isLog ? undefined : editorOf(rows);
  const root = useLogCursor(isLog, selected);

  const select = (row: number) => (settings.step.value = row);

  function findNext({ key }: KeyboardEvent) {
    const found = shown.filter(matches);
    if (key === "Enter") select(found.find((row) => row > selected) ?? found[0] ?? selected);
  }

  const tools = editor && <ListTools editor={editor} row={selected} catalogue={catalogue} />;
  const isEmpty = rows.length === 1;
  const idle = rows.filter((row, index) => index > 0 && row.ran && !changes(row)).length;
  const name = nameOf(rows[selected]!.text);
  return (
    <div class={isEmpty ? "passes empty" : "passes"} ref={root}>
      <div class="passes-body">
        <div class="step-column">
          {tools}
          <StepList {...{ rows, shown, selected, values, changes, editor }} onSelect={select} />
          {!isEmpty && (
            <div class="list-foot secondary">
              <input
                type="search"
                aria-label="Find a step"
                placeholder="Find a pass, or code"
                title="Lists the passes of that name, and those that add or remove that text"
                spellcheck={false}
                value={needle}
                onInput={({ currentTarget }) => setNeedle(currentTarget.value)}
                onKeyDown={findNext}
              />
              {idle > 0 && (
                <label>
                  <input
                    type="checkbox"
                    checked={hidesIdle}
                    onChange={() => setHidesIdle(!hidesIdle)}
                  />{" "}
                  Hide {idle} unchanged
                </label>
              )}
              {editor && <CopyScript passes={passes} disabled={!steps.isFresh} />}
              <OpenStep passes={passes} row={selected} disabled={!steps.isFresh} />
            </div>
          )}
        </div>
        {isEmpty ? (
          <Invitation catalogue={catalogue} />
        ) : (
          <StepDetail
            steps={steps}
            selected={selected}
            shown={step}
            values={values[selected]}
            pass={editor && catalogue.passes.find((pass) => pass.name === name)}
            onArguments={(given) => editor?.setArguments(selected, given)}
          />
        )}
      </div>
      {!isEmpty && <StepControls chosen={member} members={step?.members ?? []} />}
    </div>
  );
}

export default function PassesView() {
  const catalogue = useAnswer(() => main.engine.run("catalogue"), [main.engine.failure.value]);
  const steps = useSteps();
  if (steps && catalogue) return <Explorer key={generation.value} {...{ steps, catalogue }} />;
  return (
    <p class="placeholder">{main.engine.failure.value ? "No steps." : "Running the passes…"}</p>
  );
}

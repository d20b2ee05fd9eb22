/** A program step by step: through the passes that the user lists, or through a pasted log. */
import { useComputed } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import type { PassCatalogue } from "relax-playground";
import { IconButton } from "../components/Icon";
import { Prose } from "../components/Prose";
import { useAnswer } from "../components/use-answer";
import { programAt } from "../engine/spans";
import { dialect, generation, main, settings, width } from "../state/workspace";
import { editorOf, type ListEditor } from "./editing";
import { nameOf } from "./list";
import { AddMenu, PipelineMenu, replacePasses } from "./PassMenus";
import { CopyScript, OpenStep } from "./StepActions";
import { StepControls } from "./StepControls";
import { type ShownStep, StepDetail } from "./StepDetail";
import { StepList } from "./StepList";
import { type Steps, useSteps, useValues } from "./use-steps";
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

/** The rows that have `needle` in their name, or that add or remove it in the program. */
function useSearch({ rows, passes, isFresh }: Steps, needle: string): (row: number) => boolean {
  const changing = useAnswer(
    async () => (isFresh && needle ? main.engine.ask("stepsChanging", passes, needle) : undefined),
    [rows, isFresh, needle],
  );
  return (row) =>
    rows[row]!.text.toLowerCase().includes(needle.toLowerCase()) || !!changing?.includes(row);
}

/** The member that was chosen, unless it has since been renamed or pasted over. */
function chosenMember(rows: Row[]): string | undefined {
  const member = settings.member.value;
  if (member === undefined) return undefined;
  const programs = main.report.value?.outline.programs ?? [];
  const isWritten = programs.some(({ functions }) => functions.some(({ name }) => name === member));
  return isWritten || rows.some(({ touched }) => touched.includes(member)) ? member : undefined;
}

function useShownStep(
  { rows, passes, isFresh }: Steps,
  row: number,
  member?: string,
): ShownStep | undefined {
  const choice = { row, member, whole: settings.stepView.value === "text" };
  const options = { width: width.value, dialect: dialect.value };
  const key = JSON.stringify(choice);
  const found = useAnswer(async () => {
    const answer = isFresh ? await main.engine.ask("step", passes, choice, options) : undefined;
    return answer && { ...answer, key, rows };
  }, [rows, isFresh, key, options.width, options.dialect]);
  return found && { ...found, isFresh: isFresh && found.rows === rows && found.key === key };
}

function revealModule(row: number): void {
  const from = main.freshReport()?.outline.programs[row]?.from;
  if (from !== undefined) main.reveal({ from, to: from }, { focus: false, top: true });
}

/** In a log, a step is a module of the text, so each leads to the other. */
function useLogCursor(isLog: boolean, selected: number) {
  const root = useRef<HTMLDivElement>(null);
  const module = useComputed(() => {
    const outline = main.report.value?.outline;
    return outline && programAt(outline, main.cursor.value);
  });
  useEffect(() => {
    if (!isLog) return;
    if (module.peek() !== selected) revealModule(selected);
    let last = module.peek();
    return module.subscribe((now) => {
      // A click on a removed line leads into the module before, and is no choice of that step.
      const isFromHere = root.current?.contains(document.activeElement);
      if (now !== last && !isFromHere) settings.step.value = now;
      last = now;
    });
  }, [isLog, selected]);
  return root;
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

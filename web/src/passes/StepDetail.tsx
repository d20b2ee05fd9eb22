/** The step on show: what it did, whether the values are the same, and its diff or text. */
import { useComputed } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Pass, Span } from "relax-playground";
import { DiffPane } from "../compare/DiffPane";
import { OutOfDate } from "../components/OutOfDate";
import { Prose } from "../components/Prose";
import type { StepValues } from "../engine/requests/stepping";
import { main } from "../state/workspace";
import { argumentsOf, isOff, nameOf } from "./list";
import { MemoryPicture } from "./MemoryPicture";
import type { ShownStep, Steps } from "./use-steps";

const MOST_FACTS = 3;

function Values({ verdict, message = "" }: StepValues) {
  if (verdict === "equal") {
    return (
      <span class="good" title={message}>
        The values are the same.
      </span>
    );
  }
  if (verdict === "costly") return <span class="help">Too large to run at each step.</span>;
  return (
    <span class={verdict === "different" ? "bad" : "help"}>
      {verdict !== "different" && "Not compared by value. "}
      <Prose text={message} />
    </span>
  );
}

interface ArgumentsProps {
  pass: Pass;
  text: string;
  onChange: (given: string) => void;
}

function Arguments({ pass, text, onChange }: ArgumentsProps) {
  return (
    <input
      key={text}
      class="arguments secondary"
      aria-label={`Arguments of ${pass.name}`}
      title={pass.parameters.map(({ name, summary }) => `${name}: ${summary}`).join("\n")}
      placeholder={argumentsOf(pass.signature)}
      spellcheck={false}
      defaultValue={argumentsOf(text)}
      onChange={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
}

interface Props {
  steps: Steps;
  selected: number;
  shown: ShownStep | undefined;
  values: StepValues | undefined;
  /** The selected row's, if it is one of ours. */
  pass: Pass | undefined;
  onArguments: (given: string) => void;
}

function Head({ steps: { rows }, selected, shown, values, pass, onArguments }: Props) {
  const { text, ran, changed, facts, hint, problem } = rows[selected]!;
  const before = rows.findLast((row, index) => index < selected && row.ran);
  const isDiff = before && changed && !shown?.isWhole;
  const idle = ran ? selected > 0 && "No change." : isOff(text) && "Switched off.";
  return (
    <div class="step-head">
      <div class="sides">
        {isDiff && <span class="before">{nameOf(before.text)}</span>}{" "}
        <h2 class={isDiff ? "after" : undefined} title={pass?.summary}>
          {nameOf(text)}
        </h2>
        {pass && pass.parameters.length > 0 && (
          <Arguments pass={pass} text={text} onChange={onArguments} />
        )}
      </div>
      <p role="status">
        {problem && (
          <span class="bad">
            <Prose text={problem} />
          </span>
        )}
        {changed ? facts.length > 0 && `${facts.slice(0, MOST_FACTS).join(", ")}.` : idle}{" "}
        {hint && <Prose text={`${hint}.`} />} {ran && values && <Values {...values} />}
      </p>
    </div>
  );
}

function Changes({ shown, steps }: { shown: ShownStep; steps: Steps }) {
  const isFresh = useRef(false);
  isFresh.current = shown.isFresh;
  const reveal = (span: Span) => isFresh.current && main.reveal(span, { focus: false });
  return (
    <>
      {shown.plan && <MemoryPicture plan={shown.plan} sizes={steps.sizes} onPick={reveal} />}
      {!shown.diff.text && <p class="banner">The chosen member is not in this step.</p>}
      <DiffPane
        diff={shown.diff}
        subject={shown.key}
        cursor={shown.isFresh ? { offset: main.cursor.value } : undefined}
        onPick={(_, span) => reveal(span)}
      />
    </>
  );
}

export function StepDetail(props: Props) {
  const { shown, steps } = props;
  const hasErrors = useComputed(() => main.report.value?.ok === false).value;
  const isBroken = hasErrors && steps.kind === "pipeline";
  const why = isBroken && "Passes run once the program has no errors.";
  return (
    <div class="step diff" aria-busy={!shown?.isFresh && !isBroken}>
      <Head {...props} />
      {shown ? <Changes shown={shown} steps={steps} /> : <div class="editor" />}
      {shown && (isBroken || main.engine.failure.value) && <OutOfDate>{why}</OutOfDate>}
      {!shown && why && <p class="banner">{why}</p>}
    </div>
  );
}

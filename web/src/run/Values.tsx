/** The result of a run, or the value of the binding at the cursor. */
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Diagnostic, RunBinding, RunResult } from "relax-playground";
import { Jump } from "../components/Jump";
import { Prose } from "../components/Prose";
import { firstError } from "../engine/diagnostics";
import { spanOf } from "../engine/spans";
import { main } from "../state/workspace";
import { formatCount, spellBytes } from "../words";
import { bindingAt } from "./at-cursor";
import { spellCost } from "./figures";
import { fileOf } from "./files";
import { isFresh, runs } from "./program-run";
import { ValueView } from "./ValueView";

const RESULT = -1;

/** The index of the binding to show. It holds still while the run or the inspection catches up. */
function useChoice({ bindings }: RunResult): [number, (index: number) => void] {
  const last = useRef<RunBinding | undefined>(undefined);
  const [picked, setPicked] = useState<{ binding?: RunBinding; offset: number }>();
  const [doc, offset, inspection] = [main.doc.value, main.cursor.value, main.inspection.value];
  const isInStep = runs.done.value?.task.doc === doc;
  if (picked?.offset === offset) last.current = picked.binding;
  else if (isInStep && inspection?.doc === doc && inspection.offset === offset) {
    const { definition } = inspection.uses ?? {};
    last.current = bindingAt(bindings, { offset, line: doc.lineAt(offset), definition });
  }
  useEffect(() => void (picked?.offset === offset || setPicked(undefined)), [offset]);
  const wanted = last.current;
  const isNamesake = (each: RunBinding) =>
    each.name === wanted?.name && each.function === wanted.function;
  const index =
    wanted && bindings.includes(wanted) ? bindings.indexOf(wanted) : bindings.findIndex(isNamesake);

  function pick(next: number) {
    const binding = bindings[next];
    if (binding && isInStep) main.reveal(binding, { focus: false });
    setPicked({ binding, offset: main.cursor.peek() });
  }
  return [index, pick];
}

function Options({ bindings, entry }: RunResult) {
  return bindings.map(({ name, function: owner }, index) => (
    <option value={index}>{owner === entry ? name : `${name} in ${owner}`}</option>
  ));
}

function Fault({ fault }: { fault: Diagnostic }) {
  return (
    <p class="run-fault" role="status">
      <strong>The run stopped</strong> on{" "}
      <Jump program={main} to={spanOf(fault)}>
        line {fault.range.start.line}
      </Jump>
      : <Prose text={fault.message} />
    </p>
  );
}

function NotKept({ binding }: { binding: RunBinding }) {
  return (
    <p class="help">
      This value takes {spellBytes(binding.bytes)}, and was not kept.{" "}
      {isFresh.value && (
        <button class="link" onClick={() => void runs.start(binding.from)}>
          Run again and keep it
        </button>
      )}
    </p>
  );
}

/** A kernel's result is the tuple of its arguments. */
function argumentNames({ entry, inputs }: RunResult): string[] | undefined {
  const isKernel = main.report.value?.outline.programs.some(({ functions }) =>
    functions.some(({ name, kind }) => name === entry && kind === "kernel"),
  );
  return isKernel ? inputs.map(({ name }) => name) : undefined;
}

export function Values({ result }: { result: RunResult }) {
  const [index, pick] = useChoice(result);
  const options = useMemo(() => <Options {...result} />, [result]);
  const binding = result.bindings[index];
  const { name, value } = binding ?? { name: "result", value: result.value };
  const fault = firstError(result);
  const file = value === undefined ? undefined : fileOf(name, value);
  const picker = (
    <select
      aria-label="Variable"
      value={index}
      onChange={({ currentTarget }) => pick(Number(currentTarget.value))}
    >
      <option value={RESULT}>Result</option>
      {options}
    </select>
  );
  return (
    <>
      <div class="run-value">
        {fault && <Fault fault={fault} />}
        {value !== undefined ? (
          <ValueView
            name={name}
            value={value}
            unwrittenFrom={binding?.unwrittenFrom}
            fieldNames={binding ? undefined : argumentNames(result)}
          >
            {picker}
          </ValueView>
        ) : (
          result.bindings.length > 0 && (
            <>
              <div class="run-controls run-heading">{picker}</div>
              {binding ? (
                <NotKept binding={binding} />
              ) : (
                <p class="help">There is no result. Choose a variable to see what came before.</p>
              )}
            </>
          )
        )}
        {binding && binding.times > 1 && (
          <p class="help">The last of {formatCount(binding.times)} values.</p>
        )}
        {result.madeUpConstants && <p class="help">The omitted constants were made up too.</p>}
        {result.printed && (
          <pre class="code" role="group" aria-label="Printed by the run" tabIndex={0}>
            {result.printed}
          </pre>
        )}
      </div>
      <div class="pane-foot secondary" hidden={!file && !result.ok}>
        <span class="help run-cost">{spellCost(result.cost)}</span>
        {file && (
          <button title={file.name} onClick={file.save}>
            Save as {file.name.slice(-".npy".length)}
          </button>
        )}
      </div>
    </>
  );
}

/** A tensor as a table or a heat map, with the pickers of its axes. */
import { signal } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { summarize, type Summary, type Tensor } from "relax-playground";
import { formatNumber } from "../../../wasm/src/run/format";
import { formatCount } from "../words";
import { HeatMap } from "./HeatMap";
import { NumberField } from "./NumberField";
import { type Choice, Slice } from "./slice";
import { Table, WINDOW } from "./Table";

const FORMS = { table: "Table", heat: "Heat map" };
const form = signal<keyof typeof FORMS>("table");

export function FormPicker() {
  return (
    <span class="run-forms" role="group" aria-label="Show as">
      {(["table", "heat"] as const).map((each) => (
        <button
          class="quiet"
          aria-pressed={form.value === each}
          onClick={() => (form.value = each)}
        >
          {FORMS[each]}
        </button>
      ))}
    </span>
  );
}

function Figures({ min, max, mean, notFinite }: Summary) {
  const figures = Number.isNaN(mean) ? [] : Object.entries({ min, max, mean });
  return (
    <p class="run-figures">
      {figures.map(([name, figure]) => (
        <span>
          {name} <code>{formatNumber(figure)}</code>{" "}
        </span>
      ))}
      {notFinite > 0 && <span class="odd">{formatCount(notFinite)} not finite</span>}
    </p>
  );
}

interface AxesProps {
  slice: Slice;
  choose: (change: Partial<Choice>) => void;
}

/** To choose the axis that the other direction has swaps the two. */
function ShownAxes({ slice: { tensor, rowAxis, columnAxis }, choose }: AxesProps) {
  function show(row: number, column: number) {
    choose({ axes: [row - tensor.shape.length, column - tensor.shape.length] });
  }
  const picker = (label: string, value: number, pick: (axis: number) => void) => (
    <label class="run-field">
      {label}{" "}
      <select value={value} onChange={({ currentTarget }) => pick(Number(currentTarget.value))}>
        {tensor.shape.map((_, axis) => (
          <option value={axis}>axis {axis}</option>
        ))}
      </select>
    </label>
  );
  return (
    <>
      {picker("Rows", rowAxis, (axis) => show(axis, axis === columnAxis ? rowAxis : columnAxis))}
      {picker("Columns", columnAxis, (axis) => show(axis === rowAxis ? columnAxis : rowAxis, axis))}
    </>
  );
}

function Axes({ slice, choose }: AxesProps) {
  const { tensor, rowAxis, columnAxis, index } = slice;
  const fields = tensor.shape.flatMap((extent, axis) => {
    const shownAs = axis === rowAxis ? "row" : axis === columnAxis ? "column" : undefined;
    const needsField = shownAs ? form.value === "table" && extent > WINDOW : extent > 1;
    if (!needsField) return [];
    return (
      <NumberField
        key={axis}
        label={shownAs ? `From ${shownAs}` : `Axis ${axis}`}
        value={index[axis]!}
        most={extent - 1}
        onChange={(at) => choose({ index: index.with(axis, at) })}
      >
        <span class="help"> of {formatCount(extent)}</span>
      </NumberField>
    );
  });
  const hasMore = tensor.shape.length > 2;
  if (!hasMore && fields.length === 0) return null;
  return (
    <div class="run-controls" role="group" aria-label="Axes">
      {fields}
      {hasMore && <ShownAxes slice={slice} choose={choose} />}
    </div>
  );
}

interface Props {
  name: string;
  tensor: Tensor;
  unwrittenFrom?: number;
}

export function TensorView({ name, tensor, unwrittenFrom }: Props) {
  const [choice, setChoice] = useState<Choice>({ index: [] });
  const choose = (change: Partial<Choice>) => setChoice({ ...choice, ...change });
  const summary = useMemo(() => summarize(tensor.data.subarray(0, unwrittenFrom)), [tensor]);
  const slice = useMemo(() => new Slice(tensor, choice, unwrittenFrom), [tensor, choice]);
  if (tensor.data.length === 0) return <p class="help">It has no elements.</p>;

  function showInTable(index: number[]) {
    choose({ index });
    form.value = "table";
  }
  const isOne = tensor.data.length === 1;
  return (
    <>
      {!isOne && <Figures {...summary} />}
      {unwrittenFrom !== undefined && (
        <p class="help">
          Nothing has written the first element marked ?, and maybe those after it.
        </p>
      )}
      {!isOne && <Axes slice={slice} choose={choose} />}
      {form.value === "heat" && !isOne ? (
        <HeatMap slice={slice} name={name} summary={summary} onPick={showInTable} />
      ) : (
        <Table slice={slice} name={name} />
      )}
    </>
  );
}

/** Any value. Of a tuple, one field shows at a time. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { isTensor, type Value } from "relax-playground";
import { formatNumber, formatShape } from "../../../wasm/src/run/format";
import { FormPicker, TensorView } from "./TensorView";

interface Field {
  path: string;
  value: Value;
}

const fieldsOf = (value: Value, path = ""): Field[] =>
  Array.isArray(value) && value.length > 0
    ? value.flatMap((field, index) => fieldsOf(field, `${path}[${index}]`))
    : [{ path, value }];

function spell(value: Value): string {
  if (isTensor(value)) return `${formatShape(value.shape)} ${value.dtype}`;
  if (Array.isArray(value)) return "()";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object") return formatNumber(value);
  return "dims" in value ? `shape ${formatShape(value.dims)}` : value.object;
}

interface Props {
  name: string;
  value: Value;
  unwrittenFrom?: number;
  /** For the fields of a tuple that has names. The last is then shown first. */
  fieldNames?: string[];
  /** The start of the heading. */
  children: ComponentChildren;
}

export function ValueView({ name, value, unwrittenFrom, fieldNames, children }: Props) {
  const [chosen, choose] = useState<{ name: string; at: number }>();
  const fields = fieldsOf(value);
  const wanted = chosen?.name === name ? chosen.at : fieldNames ? Infinity : 0;
  const at = Math.min(wanted, fields.length - 1);
  const field = fields[at]!;
  const tensor = isTensor(field.value) ? field.value : undefined;
  return (
    <>
      <div class="run-controls run-heading">
        {children}
        {field.path && (
          <select
            aria-label="Field"
            value={at}
            onChange={({ currentTarget }) => choose({ name, at: currentTarget.selectedIndex })}
          >
            {fields.map(({ path }, index) => (
              <option value={index}>{fieldNames?.[index] ?? path}</option>
            ))}
          </select>
        )}
        <code>{spell(field.value)}</code>
        {tensor && tensor.data.length > 1 && <FormPicker />}
      </div>
      {tensor && (
        <TensorView
          key={tensor.shape.join()}
          name={name + field.path}
          tensor={tensor}
          unwrittenFrom={unwrittenFrom}
        />
      )}
    </>
  );
}

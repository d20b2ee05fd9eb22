import type { ComponentChildren } from "preact";

interface Props {
  label: string;
  value: number;
  most: number;
  onChange: (value: number) => void;
  children?: ComponentChildren;
}

/** A whole number from 0 up. What is being typed may not be one yet, and is left as it is. */
export function NumberField({ label, value, most, onChange, children }: Props) {
  function show(input: HTMLInputElement | null) {
    if (input && document.activeElement !== input) input.value = String(value);
  }
  return (
    <span class="run-field">
      <label>
        {label}{" "}
        <input
          ref={show}
          type="number"
          required
          min={0}
          max={most}
          onInput={({ currentTarget: input }) =>
            input.validity.valid && onChange(input.valueAsNumber)
          }
          onBlur={({ currentTarget }) => (currentTarget.value = String(value))}
        />
      </label>
      {children}
    </span>
  );
}

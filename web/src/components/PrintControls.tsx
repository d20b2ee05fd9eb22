import type { ComponentChildren } from "preact";
import { width, WIDTHS } from "../state/workspace";
import { DialectPicker } from "./Releases";

function WidthSlider() {
  return (
    <div class="width">
      <label for="width">Width</label>
      <input
        id="width"
        type="range"
        min={WIDTHS.least}
        max={WIDTHS.most}
        value={width.value}
        onInput={({ currentTarget }) => (width.value = currentTarget.valueAsNumber)}
      />
      <span aria-hidden="true">{width.value}</span>
    </div>
  );
}

interface Props {
  /** Width and Dialect act on Python alone. */
  isPython?: boolean;
  children?: ComponentChildren;
}

/** The foot of a view that prints programs. */
export function PrintControls({ isPython = true, children }: Props) {
  return (
    <div class={children ? "pane-foot" : "pane-foot secondary"}>
      {children}
      {isPython && <WidthSlider />}
      {isPython && <DialectPicker />}
    </div>
  );
}

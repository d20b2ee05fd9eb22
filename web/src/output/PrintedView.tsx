/** The printed program, in one of its forms. */
import { Mount } from "../components/Mount";
import { OutOfDate } from "../components/OutOfDate";
import { PrintControls } from "../components/PrintControls";
import { main, showView, view } from "../state/workspace";
import { type Form, FORMS } from "./forms";
import { describeGroup } from "./layout";
import { output } from "./output";

function ErrorsBanner() {
  if (!output.hasErrors.value || output.stale.value) return null;
  return (
    <p class="banner faults">
      <strong>The program has errors.</strong> This output may mend them or leave them out.
    </p>
  );
}

function Banner() {
  if (main.engine.failure.value) return <OutOfDate />;
  if (output.stale.value) {
    return (
      <OutOfDate>
        The program does not parse.{" "}
        <button class="link" onClick={output.showPartial}>
          Show what can be read
        </button>
      </OutOfDate>
    );
  }
  if (view.value === "tree") {
    return (
      <p class="banner">
        The IR itself.{" "}
        <button class="link" onClick={output.foldAll}>
          Fold all
        </button>{" "}
        <button class="link" onClick={output.unfoldAll}>
          Unfold all
        </button>
      </p>
    );
  }
  if (view.value !== "layout") return null;
  const group = output.groupAtCursor.value;
  return (
    <p class="banner" role="status">
      {group ? describeGroup(group) : "Boxed groups fit on a line; shaded ones broke. Click one."}
    </p>
  );
}

function FormPicker() {
  return (
    <select
      aria-label="Form"
      value={view.value}
      onChange={({ currentTarget }) => showView(currentTarget.value as Form)}
    >
      {Object.entries(FORMS).map(([form, title]) => (
        <option value={form}>{title}</option>
      ))}
    </select>
  );
}

export function PrintedView({ hidden }: { hidden: boolean }) {
  return (
    <div class={hidden ? "printed" : `printed ${view.value}`} hidden={hidden}>
      <Mount view={output.view} />
      <ErrorsBanner />
      <Banner />
      {!hidden && (
        <PrintControls isPython={view.value !== "tree"}>
          <FormPicker />
        </PrintControls>
      )}
    </div>
  );
}

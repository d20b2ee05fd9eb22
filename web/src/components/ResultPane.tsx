import { describeGroup } from "../output/layout";
import { output } from "../output/output";
import { main, type PageView, showView, view, width, WIDTHS } from "../state/workspace";
import { Mount } from "./Mount";
import { DiffView, GraphView } from "./parts";
import { DialectPicker } from "./Releases";
import { Tabs } from "./Tabs";

const VIEWS: Record<PageView, string> = {
  canonical: "Normalized",
  compact: "Compact",
  tree: "Tree",
  layout: "Layout",
  graph: "Graph",
  diff: "Diff",
};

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

function ErrorsBanner() {
  if (!output.hasErrors.value || output.stale.value) return null;
  return (
    <p class="banner faults">
      <strong>The program has errors.</strong> This output may mend them or leave them out.
    </p>
  );
}

function Banner() {
  if (output.stale.value || main.engine.failure.value) {
    return (
      <p class="banner stale">
        <strong>Out of date.</strong>{" "}
        {!main.engine.failure.value && (
          <>
            The program does not parse.{" "}
            <button class="link" onClick={output.showPartial}>
              Show what can be read
            </button>
          </>
        )}
      </p>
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

export function ResultPane() {
  const isText = view.value !== "graph" && view.value !== "diff";
  return (
    <div class="pane result">
      <div class="pane-head">
        <Tabs
          label="Views"
          controls="view"
          titles={VIEWS}
          selected={view.value}
          onSelect={showView}
        />
      </div>
      <div id="view" class="view" role="tabpanel" aria-labelledby={`view-${view.value}`}>
        <div class={`printed ${view.value}`} hidden={!isText}>
          <Mount view={output.view} />
          <ErrorsBanner />
          <Banner />
        </div>
        {view.value === "graph" && <GraphView />}
        {view.value === "diff" && <DiffView />}
      </div>
      <div class="pane-foot">
        <WidthSlider />
        <DialectPicker />
      </div>
    </div>
  );
}

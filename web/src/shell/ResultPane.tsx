import { useRef } from "preact/hooks";
import { type Form, isForm } from "../output/forms";
import { PrintedView } from "../output/PrintedView";
import { showView, view } from "../state/workspace";
import { Maximize } from "./Maximize";
import { DiffView, GraphView, PassesView, RunView } from "./parts";
import { Tabs } from "./Tabs";

const TITLES = { printed: "Printed", passes: "Passes", run: "Run", graph: "Graph", diff: "Diff" };

/** Each fills the pane, and brings the controls that act on it. */
const VIEWS = { passes: PassesView, run: RunView, graph: GraphView, diff: DiffView };

export function ResultPane() {
  const lastForm = useRef<Form>("canonical");
  if (isForm(view.value)) lastForm.current = view.value;
  const tab = isForm(view.value) ? "printed" : view.value;
  const View = tab !== "printed" && VIEWS[tab];
  return (
    <div class="pane result">
      <div class="pane-head">
        <Tabs
          label="Views"
          controls="view"
          titles={TITLES}
          selected={tab}
          onSelect={(next) => showView(next === "printed" ? lastForm.current : next)}
        />
        <Maximize pane="result" />
      </div>
      <div id="view" class="view" role="tabpanel" aria-label="Result">
        <PrintedView hidden={tab !== "printed"} />
        {View && <View />}
      </div>
    </div>
  );
}

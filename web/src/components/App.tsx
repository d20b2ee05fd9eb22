import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { output } from "../output/output";
import { codeShown, pane, presenting, showSidePanel, sidePanel } from "../state/ui";
import { generation, main, width } from "../state/workspace";
import { Bar, SIDE_PANELS } from "./Bar";
import { Inspector } from "./Inspector";
import { Notices } from "./Notices";
import { ErrorEntry, LessonPanel, ReferencePanel } from "./parts";
import { Problems } from "./Problems";
import { ProgramPane } from "./ProgramPane";
import { ResultPane } from "./ResultPane";
import { Splitter } from "./Splitter";
import { Tabs } from "./Tabs";

/** In pixels, at the size of a presentation. */
const PRESENTED = { column: 14.4, gutters: 100 };

/** Whether the source or the output is too wide for half of the screen. */
function needsFullWidth(): boolean {
  const room = (innerWidth / 2 - PRESENTED.gutters) / PRESENTED.column;
  for (const line of main.doc.peek().iterLines()) if (line.length > room) return true;
  return width.peek() > room;
}

function Editors() {
  // Decided when a program is opened, so that the panes hold still while it is edited.
  const stacked = useComputed(() => presenting.value && generation.value > 0 && needsFullWidth());
  const share = useSignal(50);
  return (
    <div
      class={stacked.value ? "editors stacked" : "editors"}
      style={{ "--share": `${share.value}%` }}
    >
      <ProgramPane />
      <Splitter share={share} />
      <ResultPane />
    </div>
  );
}

function SidePanel({ panel }: { panel: keyof typeof SIDE_PANELS }) {
  function close() {
    showSidePanel(null);
    document.getElementById(`${panel}-button`)?.focus();
  }
  return (
    <aside class="pane side" aria-labelledby="side-title">
      <div class="pane-head">
        <h2 id="side-title">{SIDE_PANELS[panel]}</h2>
        <button class="quiet" onClick={close}>
          Close
        </button>
      </div>
      <div class="side-body">{panel === "lessons" ? <LessonPanel /> : <ReferencePanel />}</div>
    </aside>
  );
}

function EntryDialog() {
  if (!codeShown.value) return null;
  const show = (dialog: HTMLDialogElement | null) =>
    void (dialog?.open === false && dialog.showModal());
  return (
    <dialog ref={show} aria-labelledby="entry-title" onClose={() => (codeShown.value = null)}>
      <div class="dialog-head">
        <h2 id="entry-title">
          <code>{codeShown.value}</code>
        </h2>
        <button onClick={({ currentTarget }) => currentTarget.closest("dialog")?.close()}>
          Close
        </button>
      </div>
      <ErrorEntry />
    </dialog>
  );
}

export function App() {
  useSignalEffect(() => {
    document.documentElement.classList.toggle("presenting", presenting.value);
    requestAnimationFrame(() => {
      main.view.dispatch({ scrollIntoView: true });
      output.followCursor();
    });
  });
  const side = sidePanel.value;
  const titles = { ...(side && { side: SIDE_PANELS[side] }), program: "Program", result: "Result" };
  return (
    <>
      <Bar />
      <main>
        <div class="pane-switch">
          <Tabs
            label="Panes"
            controls="panes"
            titles={titles}
            selected={pane.value}
            onSelect={(name) => (pane.value = name)}
          />
        </div>
        <div id="panes" class="panes" data-pane={pane.value}>
          {side && <SidePanel panel={side} />}
          <div class="desk">
            <Editors />
            <Notices />
            <div class="strip">
              <Problems />
              <Inspector />
            </div>
          </div>
        </div>
        <EntryDialog />
      </main>
    </>
  );
}

import { useSignalEffect } from "@preact/signals";
import { output } from "../output/output";
import { codeShown, pane, presenting, showSidePanel, sidePanel } from "../state/ui";
import { main } from "../state/workspace";
import { Bar, SIDE_PANELS } from "./Bar";
import { Desk } from "./Desk";
import { ErrorEntry, LessonPanel, ReferencePanel } from "./parts";
import { Tabs } from "./Tabs";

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
          <Desk />
        </div>
        <EntryDialog />
      </main>
    </>
  );
}

import { useSignal, useSignalEffect } from "@preact/signals";
import { currentFragment, pageAddress } from "../state/links";
import { embedded, presenting, showSidePanel, sidePanel } from "../state/ui";
import { DraftsMenu } from "./DraftsMenu";
import { ExamplesMenu, FileMenu, KeysMenu } from "./menus";
import { Share } from "./Share";

export const SIDE_PANELS = { lessons: "Lessons", operators: "Operators" };

function SideButton({ panel }: { panel: keyof typeof SIDE_PANELS }) {
  const shown = sidePanel.value === panel;
  return (
    <button
      id={`${panel}-button`}
      class={panel === "lessons" ? "quiet" : "quiet secondary"}
      aria-expanded={shown}
      onClick={() => showSidePanel(shown ? null : panel)}
    >
      {SIDE_PANELS[panel]}
    </button>
  );
}

/** An embed's way to the full page, with its present text. */
function OpenInFull() {
  const fragment = useSignal("");
  useSignalEffect(() => {
    let latest = true;
    void currentFragment().then((next) => latest && (fragment.value = next));
    return () => (latest = false);
  });
  return (
    <a href={pageAddress() + fragment.value} target="_blank" rel="noreferrer">
      Open in the playground
    </a>
  );
}

export function Bar() {
  return (
    <header class="bar">
      <h1>
        Relax Playground <span class="version secondary">{__VERSION__}</span>
      </h1>
      {embedded ? (
        <OpenInFull />
      ) : (
        <>
          <nav aria-label="Main">
            <ExamplesMenu />
            <SideButton panel="lessons" />
            <SideButton panel="operators" />
            <FileMenu />
            <DraftsMenu />
            <KeysMenu />
          </nav>
          <button
            class="quiet present"
            aria-pressed={presenting.value}
            onClick={() => (presenting.value = !presenting.value)}
          >
            Present
          </button>
          <Share />
        </>
      )}
    </header>
  );
}

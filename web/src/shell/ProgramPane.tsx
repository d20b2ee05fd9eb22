import { useComputed } from "@preact/signals";
import { Mount } from "../components/Mount";
import { Prose } from "../components/Prose";
import { caption, maximized } from "../state/ui";
import { main, other, showView, view } from "../state/workspace";
import { Maximize } from "./Maximize";
import { Members } from "./Members";
import { Modules } from "./Modules";
import { Sizes } from "./Sizes";

export function ProgramPane() {
  const comparing = view.value === "diff";
  const several = useComputed(() => (main.report.value?.outline.programs.length ?? 0) > 1).value;
  function toggleComparing() {
    maximized.value = null;
    showView(comparing ? "canonical" : "diff");
  }
  return (
    <div class="pane program">
      <div class="pane-head">
        {several && !comparing ? (
          <Modules />
        ) : (
          <>
            <p class="caption">
              <Prose text={caption.value || (comparing ? "First program" : "Your program")} />
            </p>
            <button class="quiet secondary" aria-pressed={comparing} onClick={toggleComparing}>
              Compare
            </button>
          </>
        )}
        <Members />
        <Maximize pane="program" />
      </div>
      <Mount view={main.view} />
      {comparing && (
        <>
          <div class="pane-head second">
            <p class="caption">Second program</p>
          </div>
          <Mount view={other.view} />
        </>
      )}
      <div class="pane-foot secondary">
        <Sizes />
        <span id="tab-help" class="help">
          <kbd>Esc</kbd> then <kbd>Tab</kbd> leaves the editor
        </span>
      </div>
    </div>
  );
}

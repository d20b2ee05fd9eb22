/** The two panes, the strip under them, and the rules between. */
import { useComputed, useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { isForm } from "../output/forms";
import { maximized, presenting } from "../state/ui";
import { generation, main, view, width } from "../state/workspace";
import { Inspector } from "./Inspector";
import { Notices } from "./Notices";
import { Problems } from "./Problems";
import { ProgramPane } from "./ProgramPane";
import { ResultPane } from "./ResultPane";
import { Splitter } from "./Splitter";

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
  const isWide = useComputed(() => presenting.value && generation.value > 0 && needsFullWidth());
  // The other views need height more than width.
  const stacked = isWide.value && isForm(view.value);
  const [left, top] = [useSignal<number | null>(null), useSignal<number | null>(null)];
  // At the size of a presentation, a list of steps and a diff need the whole screen.
  const presentsPasses = presenting.value && view.value === "passes";
  // A new document starts with its editor in sight.
  useLayoutEffect(() => {
    maximized.value = presentsPasses ? "result" : null;
  }, [presentsPasses, generation.value]);
  // Passes has two columns of its own.
  const leftShare = left.value ?? (view.value === "passes" ? 38 : 50);
  return (
    <div
      class={stacked ? "editors stacked" : "editors"}
      data-maximized={maximized.value}
      style={{ "--left-share": `${leftShare}%`, "--top-share": `${top.value ?? 55}%` }}
    >
      <ProgramPane />
      <Splitter label="Room for the program" orientation="vertical" share={left} />
      <Splitter label="Room for the program" orientation="horizontal" share={top} />
      <ResultPane />
    </div>
  );
}

export function Desk() {
  const above = useSignal<number | null>(null);
  const height = above.value === null ? undefined : `${100 - above.value}%`;
  return (
    <div class="desk">
      <Editors />
      <Notices />
      <Splitter label="Room above the strip" orientation="horizontal" share={above} most={95} />
      <div class={height ? "strip resized" : "strip"} style={{ height, maxHeight: height }}>
        <Problems />
        <Inspector />
      </div>
    </div>
  );
}

import type { Extension } from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";
import type { ReadonlySignal } from "@preact/signals";

/** A hairline after the last column. It is an element of its own, so moving it restyles no text. */
export function ruler(columns: ReadonlySignal<number>): Extension {
  return ViewPlugin.define((view) => {
    const line = Object.assign(document.createElement("div"), { className: "ruler" });
    view.scrollDOM.append(line);
    const place = {
      key: line,
      read: () => ({ left: view.contentDOM.offsetLeft, height: view.contentDOM.offsetHeight }),
      write({ left, height }: { left: number; height: number }) {
        line.style.left = `${left}px`;
        line.style.height = `${height}px`;
      },
    };
    return {
      update: ({ geometryChanged }) => geometryChanged && view.requestMeasure(place),
      destroy: columns.subscribe((value) => (line.style.width = `${value}ch`)),
    };
  });
}

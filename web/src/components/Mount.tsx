import type { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Shows an editor that outlives the component. */
export function Mount({ view }: { view: EditorView }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    box.current?.append(view.dom);
    view.requestMeasure();
  }, [view]);
  return <div class="editor" ref={box} />;
}

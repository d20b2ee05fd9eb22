import { useEffect, useRef } from "preact/hooks";
import { main, settings } from "../state/workspace";

/** In a log, a step is a module of the text, so each leads to the other. Gives the view's ref. */
export function useLogCursor(isLog: boolean, selected: number) {
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isLog) return;
    const { programAtCursor } = main;
    const program = main.freshReport()?.outline.programs[selected];
    if (program && programAtCursor.peek() !== selected) main.revealStart(program);
    let last = programAtCursor.peek();
    return programAtCursor.subscribe((now) => {
      // A click on a removed line leads into the module before, and is no choice of that step.
      const isFromHere = root.current?.contains(document.activeElement);
      if (now !== last && !isFromHere) settings.step.value = now;
      last = now;
    });
  }, [isLog, selected]);
  return root;
}

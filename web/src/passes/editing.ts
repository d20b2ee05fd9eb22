/** Changes to the list of passes. Row 0 is the input, so the pass of a row is one before it. */
import { batch } from "@preact/signals";
import { settings } from "../state/workspace";
import { toggled, withArguments } from "./list";
import type { Row } from "./worker/sequence";

export function setPasses(passes: string[], step: number | undefined): void {
  batch(() => {
    settings.passes.value = passes;
    settings.step.value = step;
  });
}

export function editorOf(rows: Row[]) {
  const texts = rows.slice(1).map(({ text }) => text);
  const change = (row: number, rewrite: (text: string) => string) =>
    row > 0 && setPasses(texts.with(row - 1, rewrite(texts[row - 1]!)), row);
  const canMove = (row: number, by: number) => row > 0 && row + by > 0 && row + by < rows.length;
  return {
    canMove,
    addAfter: (row: number, text: string) => setPasses(texts.toSpliced(row, 0, text), row + 1),
    toggle: (row: number) => change(row, toggled),
    setArguments: (row: number, given: string) => change(row, (text) => withArguments(text, given)),
    remove(row: number) {
      if (row > 0) setPasses(texts.toSpliced(row - 1, 1), Math.min(row, texts.length - 1));
    },
    move(row: number, by: number) {
      if (!canMove(row, by)) return;
      setPasses(texts.toSpliced(row - 1, 1).toSpliced(row - 1 + by, 0, texts[row - 1]!), row + by);
    },
  };
}

export type ListEditor = ReturnType<typeof editorOf>;

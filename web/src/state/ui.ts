/** What is on show. None of it is part of a draft or a link. */
import { signal } from "@preact/signals";

export const embedded = new URLSearchParams(location.search).has("embed");

export const presenting = signal(false);
export const sidePanel = signal<"lessons" | "operators" | null>(null);
/** The one pane that a narrow screen has room for. */
export const pane = signal<"side" | "program" | "result">("program");
/** The diagnostic code whose entry is open. */
export const codeShown = signal<string | null>(null);
export const operatorShown = signal<string | null>(null);
/** A line above the editor, which invites an edit. */
export const caption = signal("");

export function showSidePanel(panel: typeof sidePanel.value): void {
  sidePanel.value = panel;
  pane.value = panel ? "side" : "program";
}

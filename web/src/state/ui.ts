/** What is on show. None of it is part of a draft or a link. */
import { signal } from "@preact/signals";

export const embedded = new URLSearchParams(location.search).has("embed");

export const presenting = signal(false);
export const sidePanel = signal<"lessons" | "operators" | null>(null);
/** The one pane that a narrow screen has room for. */
export const pane = signal<"side" | "program" | "result">("program");
/** The pane that has a wide screen to itself. */
export const maximized = signal<"program" | "result" | null>(null);
/** The diagnostic code whose entry is open. */
export const codeShown = signal<string | null>(null);
export const operatorShown = signal<string | null>(null);
/** A line above the editor, which invites an edit. */
export const caption = signal("");

/** Brings a pane into sight, if it is not. */
export function showPane(name: "program" | "result"): void {
  pane.value = name;
  if (maximized.peek() !== name) maximized.value = null;
}

export function showSidePanel(panel: typeof sidePanel.value): void {
  sidePanel.value = panel;
  pane.value = panel ? "side" : "program";
}

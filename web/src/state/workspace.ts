/** The page's editors and settings. A new setting needs only its row in wasm/src/settings.ts. */
import { computed, signal } from "@preact/signals";
import { Program } from "../editor/program";
import { createSettings, Desk, type Workspace } from "./desk";

export { WIDTHS, type Workspace } from "./desk";
export type PageView = Workspace["view"];

/** A signal for each setting. */
export const settings = createSettings();
export const { width, dialect, release, view, sizes, lesson } = settings;
export const printStyle = computed(() => ({ width: width.value, dialect: dialect.value }));
/** Counts the documents that were opened. */
export const generation = signal(0);
const readSettings = computed(() => ({ sizes: sizes.value, release: release.value }));
export const main = new Program(
  "Source",
  readSettings,
  computed(() => generation.value > 0),
);
export const other = new Program(
  "Compared program",
  readSettings,
  computed(() => view.value === "diff"),
);
/** The editor that commands go to. */
export const activeProgram = computed(() =>
  view.value === "diff" && other.focusedAt.value > main.focusedAt.value ? other : main,
);

export const desk = new Desk(main, other, settings, generation);
export const snapshot = () => desk.snapshot();
export const showView = (next: PageView) => desk.showView(next);

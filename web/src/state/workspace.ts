/** All that a link or a draft restores. */
import { batch, computed, signal } from "@preact/signals";
import type { Dialect, View } from "relax-playground";
import { Program } from "../editor/program";
import type { Sizes } from "../engine/service";

export type PageView = View | "layout" | "graph" | "diff";

export interface Workspace {
  source: string;
  width: number;
  dialect: Dialect | "auto";
  view: PageView;
  sizes: Sizes;
  /** The second program of a comparison. */
  other?: string;
  lesson?: string;
}

export const WIDTHS = { least: 20, most: 200, usual: 100 };

export const width = signal(WIDTHS.usual);
export const dialect = signal<Workspace["dialect"]>("auto");
export const view = signal<PageView>("canonical");
export const sizes = signal<Sizes>({});
export const lesson = signal<string | undefined>(undefined);
/** Counts the times that the whole workspace was replaced. */
export const generation = signal(0);
export const main = new Program(
  "Source",
  sizes,
  computed(() => generation.value > 0),
);
export const other = new Program(
  "Compared program",
  sizes,
  computed(() => view.value === "diff"),
);
/** The editor that commands go to. */
export const activeProgram = computed(() =>
  view.value === "diff" && other.focusedAt.value > main.focusedAt.value ? other : main,
);

/** Reads every part of the workspace without copying any, so that an effect can follow them. */
export const parts = () => ({
  texts: [main.doc.value, other.doc.value],
  settings: [width.value, dialect.value, view.value, sizes.value, lesson.value],
});

export function snapshot(): Workspace {
  return {
    source: main.doc.value.toString(),
    width: width.value,
    dialect: dialect.value,
    view: view.value,
    sizes: sizes.value,
    other: other.doc.value.toString() || undefined,
    lesson: lesson.value,
  };
}

/** The width stays as it is unless one is given. Use `open`, which keeps what was there. */
export function replaceWorkspace(next: Partial<Workspace>): void {
  batch(() => {
    generation.value++;
    width.value = Math.min(Math.max(next.width ?? width.value, WIDTHS.least), WIDTHS.most);
    dialect.value = next.dialect ?? "auto";
    view.value = next.view ?? (next.other === undefined ? "canonical" : "diff");
    sizes.value = next.sizes ?? {};
    lesson.value = next.lesson;
    main.setText(next.source ?? "");
    other.setText(next.other ?? "");
  });
}

/** A comparison starts from a copy, which is equal until it is edited. */
export function showView(next: PageView): void {
  if (next === "diff" && other.doc.value.length === 0) other.setText(main.doc.value.toString());
  view.value = next;
}

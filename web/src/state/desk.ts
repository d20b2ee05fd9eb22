/** The texts and settings of the document that is open. */
import { batch, type Signal, signal } from "@preact/signals";
import { SETTINGS, type SettingValues } from "relax-playground/link";
import type { Editor } from "./editing";

/** All that a link or a draft restores. */
export interface Workspace extends SettingValues {
  source: string;
  /** The second program of a comparison. */
  other?: string;
}

type Name = keyof SettingValues;
type SettingSignals = { [Each in Name]: Signal<SettingValues[Each]> };

export const WIDTHS = { least: 20, most: 200, usual: SETTINGS.width.usual };

const NAMES = Object.keys(SETTINGS) as Name[];
const forEachSetting = <T>(make: (name: Name) => unknown) =>
  Object.fromEntries(NAMES.map((name) => [name, make(name)])) as T;

/** The settings that only one view shows. */
const SHOWN_IN: Partial<Record<Name, Workspace["view"]>> = {
  passes: "passes",
  step: "passes",
  member: "passes",
  entry: "run",
  inputs: "run",
};

export const createSettings = () =>
  forEachSetting<SettingSignals>((name) => signal(SETTINGS[name].usual));

/** Gives each absent or unusable setting its usual value, and the fields one order. */
export function completeWorkspace(given: Partial<Workspace>): Workspace {
  const values = forEachSetting<SettingValues>((name) =>
    SETTINGS[name].accepts(given[name]) ? given[name] : SETTINGS[name].usual,
  );
  values.width = Math.min(Math.max(values.width, WIDTHS.least), WIDTHS.most);
  if (given.view === undefined && given.other !== undefined) values.view = "diff";
  return { source: given.source ?? "", ...values, other: given.other || undefined };
}

export class Desk {
  constructor(
    readonly main: Editor,
    readonly other: Editor,
    readonly settings: SettingSignals,
    /** Counts the times that a workspace was shown. */
    readonly generation: Signal<number>,
  ) {}

  /** Reads every part without copying any, so that an effect can follow them. */
  parts(): unknown[] {
    const values = NAMES.map((name) => this.settings[name].value);
    return [this.generation.value, this.main.doc.value, this.other.doc.value, ...values];
  }

  snapshot(): Workspace {
    return {
      source: this.main.doc.value.toString(),
      ...forEachSetting<SettingValues>((name) => this.settings[name].value),
      other: this.other.doc.value.toString() || undefined,
    };
  }

  /** The width stays as it is unless one is given. Only `Documents` calls this. */
  show(given: Partial<Workspace>): void {
    const next = completeWorkspace({ width: this.settings.width.peek(), ...given });
    batch(() => {
      this.generation.value++;
      for (const name of NAMES) this.#set(name, next[name]);
      this.main.setText(next.source);
      this.other.setText(next.other ?? "");
    });
  }

  /** What belonged to the program that was here, and is out of sight, must not reach the next. */
  dropUnseen(): void {
    const view = this.settings.view.peek();
    if (view !== "diff") this.other.setText("");
    for (const name of NAMES) {
      if ((SHOWN_IN[name] ?? view) !== view) this.#set(name, SETTINGS[name].usual);
    }
  }

  /** Whether the second program is still the same as the first, and so holds no work. */
  otherIsCopy(): boolean {
    return this.other.doc.peek().eq(this.main.doc.peek());
  }

  /** A comparison starts from a copy, and one that ends as a copy leaves nothing behind. */
  showView(next: Workspace["view"]): void {
    const { main, other, settings } = this;
    batch(() => {
      if (next === "diff" && !other.doc.peek().length) other.setText(main.doc.peek().toString());
      if (next !== "diff" && this.otherIsCopy()) other.setText("");
      settings.view.value = next;
    });
  }

  #set(name: Name, value: unknown): void {
    (this.settings[name] as Signal<unknown>).value = value;
  }
}

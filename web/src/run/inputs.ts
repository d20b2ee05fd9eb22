/** The inputs that the user gave. Typed ones are settings; those from files live only in this tab. */
import { batch, effect, signal } from "@preact/signals";
import type { Input } from "relax-playground";
import type { RunJob } from "../engine/requests/running";
import { generation, main, release, settings, sizes } from "../state/workspace";

export interface FileInput {
  file: string;
  value: Input;
}

export const MOST_SEED = 2 ** 32 - 1;

export const fileInputs = signal<ReadonlyMap<string, FileInput>>(new Map());

effect(() => {
  if (generation.value > 0) fileInputs.value = new Map();
});

export const typedInput = (name: string) =>
  Object.hasOwn(settings.inputs.value, name) ? settings.inputs.value[name] : undefined;

/** An input that is given as `undefined` is made up again. */
export function setInputs(given: ReadonlyMap<string, string | FileInput | undefined>): void {
  const typed = new Map(Object.entries(settings.inputs.peek()));
  const files = new Map(fileInputs.peek());
  let changesFiles = false;
  for (const [name, input] of given) {
    typed.delete(name);
    if (files.delete(name) || typeof input === "object") changesFiles = true;
    if (typeof input === "string") typed.set(name, input);
    else if (input) files.set(name, input);
  }
  batch(() => {
    settings.inputs.value = Object.fromEntries(typed);
    if (changesFiles) fileInputs.value = files;
  });
}

export const setInput = (name: string, input?: string) => setInputs(new Map([[name, input]]));

/** A run of the first editor's text. `module` counts from 1. */
export const jobOf = (module?: number): RunJob => ({
  source: main.doc.value.toString(),
  release: release.value,
  module,
  entry: settings.entry.value,
  seed: settings.seed.value,
  sizes: sizes.value,
  inputs: settings.inputs.value,
});

/** Equal for two runs of one text if they give the same. */
export const jobParts = (): unknown[] => [
  release.value,
  settings.entry.value,
  settings.seed.value ?? 0,
  sizes.value,
  settings.inputs.value,
  fileInputs.value,
];

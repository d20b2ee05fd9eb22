/** Inputs from NumPy's files, and values saved as those. */
import type { Tensor, Value } from "relax-playground";
import {
  ArrayFileError,
  arraysOf,
  MAX_ARRAY_BYTES,
  readArrays,
  writeNpy,
  writeNpz,
} from "relax-playground/arrays";
import { inputFrom } from "../../../wasm/src/arrays/input";
import { dismissTopic, notify } from "../state/notices";
import { download } from "../state/saving";
import { generation } from "../state/workspace";
import { listNames, spellBytes } from "../words";
import { type FileInput, jobOf, setInputs } from "./inputs";
import { moduleAtCursor } from "./program-run";
import { quickEngine } from "./runs";

const TOPIC = "inputs";

async function read(file: File): Promise<Record<string, Tensor>> {
  if (file.size > MAX_ARRAY_BYTES) {
    throw new ArrayFileError(`it is larger than the limit of ${spellBytes(MAX_ARRAY_BYTES)}`);
  }
  return readArrays(new Uint8Array(await file.arrayBuffer()));
}

/** Arrays go to the inputs of their names. A lone one may go by its file's, or to a lone input. */
function assign(file: File, arrays: Record<string, Tensor>, names: string[]): [string, Tensor][] {
  const all = Object.entries(arrays);
  const named = all.filter(([name]) => names.includes(name));
  if (named.length > 0) return named;
  const stem = file.name.replace(/\.[^.]*$/, "");
  const name = names.length === 1 ? names[0] : names.find((each) => each === stem);
  if (all.length === 1 && name !== undefined) return [[name, all[0]![1]]];
  throw new ArrayFileError(
    names.length === 0
      ? "there is no program that takes inputs"
      : "no input has its name or that of an array in it. Drop it on an input, or use the File button beside one",
  );
}

/** Takes all of the files or none. A lone file goes to `input`, if that is given. */
export async function takeFiles(files: File[], input?: string): Promise<void> {
  const opened = generation.peek();
  const names = (await quickEngine().run("parameters", jobOf(moduleAtCursor.peek()))) ?? [];
  const given = new Map<string, FileInput>();
  const unused: string[] = [];
  for (const file of files) {
    try {
      const arrays = await read(file);
      if (input !== undefined && files.length === 1) {
        given.set(input, { file: file.name, value: inputFrom(arrays, input) });
        continue;
      }
      const taken = assign(file, arrays, names);
      for (const [name, value] of taken) given.set(name, { file: file.name, value });
      const all = Object.keys(arrays);
      if (taken.length < all.length) unused.push(...all.filter((name) => !names.includes(name)));
    } catch (error) {
      const why = error instanceof ArrayFileError ? error.message : "it could not be read";
      return notify({ topic: TOPIC, urgent: true, text: `${file.name} was not used: ${why}.` });
    }
  }
  if (generation.peek() !== opened) return;
  setInputs(given);
  if (unused.length === 0) return dismissTopic(TOPIC);
  const text = `Arrays that name no input were left out: ${listNames(unused)}.`;
  notify({ topic: TOPIC, lasting: true, text });
}

export function chooseFiles(input?: string): void {
  const chooser = Object.assign(document.createElement("input"), {
    type: "file",
    accept: ".npy,.npz",
    multiple: input === undefined,
  });
  chooser.onchange = () => void takeFiles([...(chooser.files ?? [])], input);
  chooser.click();
}

/** The file that a value is saved as: none if NumPy can hold no part of it. */
export function fileOf(name: string, value: Value): { name: string; save: () => void } | undefined {
  const arrays = arraysOf(value, name);
  const [first] = Object.values(arrays);
  if (!first) return undefined;
  const isTuple = Array.isArray(value);
  const file = `${name}.${isTuple ? "npz" : "npy"}`;
  const write = () => (isTuple ? writeNpz(arrays) : writeNpy(first));
  return { name: file, save: () => download(file, new Blob([write()])) };
}

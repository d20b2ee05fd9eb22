/** The settings of a document. A row of this table reaches links, embeds and drafts. */
import { DIALECTS, VIEWS } from "./options.js";

type Check<T> = (value: unknown) => value is T;

const isText = (value: unknown) => typeof value === "string";
const isAmount = (value: unknown): value is number => Number.isFinite(value) && Number(value) >= 0;
const isCount = (value: unknown): value is number => isAmount(value) && Number.isSafeInteger(value);
const isWidth = (value: unknown): value is number => isCount(value) && value > 0;
const isOneOf =
  <const T>(choices: readonly T[]) =>
  (value: unknown): value is T =>
    choices.includes(value as T);
const isTexts = (value: unknown): value is string[] => Array.isArray(value) && value.every(isText);
const isSeed = (value: unknown): value is number => isCount(value) && value < 2 ** 32;
const isByName =
  <T>(accepts: Check<T>) =>
  (value: unknown): value is Record<string, T> =>
    typeof value === "object" &&
    value !== null &&
    !Array.isArray(value) &&
    Object.entries(value).every(
      ([name, each]) => /^\p{ID_Continue}+$/u.test(name) && accepts(each),
    );

/** `usual` is the value that an absent field stands for. */
const setting = <T>(accepts: Check<T>, usual: NoInfer<T>) => ({ accepts, usual });
const optional = <T>(accepts: Check<T>) => setting<T | undefined>(accepts, undefined);

export const SETTINGS = {
  width: setting(isWidth, 100),
  dialect: setting(isOneOf(DIALECTS), "auto"),
  /** The TVM that the source is read as. */
  release: setting(isOneOf(DIALECTS), "auto"),
  view: setting(isOneOf([...VIEWS, "layout", "passes", "run", "graph", "diff"]), "canonical"),
  /** Values for symbolic dimensions, by name. */
  sizes: setting(isByName(isCount), {}),
  /** Each as `transform` takes it. One that is switched off is a comment: `# FuseOps`. */
  passes: setting(isTexts, []),
  /** The step on show, of the passes or of a pasted log. The input is 0; absent is the last. */
  step: optional(isCount),
  /** The one function or kernel that the step shows. */
  member: optional(isText),
  /** What the step shows in place of its diff. */
  stepView: optional(isOneOf(["text"])),
  /** The function or kernel that runs. */
  entry: optional(isText),
  /** For made-up inputs. */
  seed: optional(isSeed),
  /** Typed inputs, by the name of their parameter. Each is a Python literal. */
  inputs: setting(isByName(isText), {}),
  tolerance: optional(isAmount),
  lesson: optional(isText),
};

export type SettingValues = { [Name in keyof typeof SETTINGS]: (typeof SETTINGS)[Name]["usual"] };

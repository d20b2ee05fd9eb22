/** What the view asks the worker: the rows, the step on show, a search, and the values. */
import { useEffect, useState } from "preact/hooks";
import { useAnswer } from "../components/use-answer";
import type { Answer } from "../engine/engine";
import type { StepValues } from "../engine/requests/stepping";
import { generation, main, printStyle, settings } from "../state/workspace";
import type { Row } from "./worker/sequence";

export interface Steps extends NonNullable<Answer<"steps">> {
  /** The setting that they are the steps of. */
  passes: string[];
  /** Whether they are those of the present text and passes, so that the worker can say more. */
  isFresh: boolean;
}

const pending = (text: string): Row => ({
  text,
  ran: false,
  changed: false,
  touched: [],
  facts: [],
});

/** While the program has errors, the last steps of the same document stay. */
export function useSteps(): Steps | undefined {
  const [passes, opened] = [settings.passes.value, generation.value];
  const revision = main.revision.value;
  const found = useAnswer(async () => {
    const answer = await main.engine.ask("steps", passes);
    return answer ? { ...answer, passes, revision, opened } : undefined;
  }, [revision, passes]);
  const last = found?.opened === opened ? found : undefined;
  if (last?.passes === passes) return { ...last, isFresh: last.revision === revision };
  if (!last && main.report.value?.ok !== false) return undefined;
  // An edit of the list shows at once, so that the next key acts on it.
  const rows = ["Input", ...passes].map((text, index) =>
    last?.rows[index]?.text === text ? last.rows[index] : pending(text),
  );
  return { kind: "pipeline", rows, sizes: last?.sizes ?? {}, passes, isFresh: false };
}

/** The worker's answer, with a key for the choice of step, member and form. */
export type ShownStep = Answer<"step"> & { key: string; isFresh: boolean };

export function useShownStep(
  { rows, passes, isFresh }: Steps,
  row: number,
  member?: string,
): ShownStep | undefined {
  const choice = { row, member, whole: settings.stepView.value === "text" };
  const options = printStyle.value;
  const key = JSON.stringify(choice);
  const found = useAnswer(async () => {
    const answer = isFresh ? await main.engine.ask("step", passes, choice, options) : undefined;
    return answer && { ...answer, key, rows };
  }, [rows, isFresh, key, options]);
  return found && { ...found, isFresh: isFresh && found.rows === rows && found.key === key };
}

/** The rows that have `needle` in their name, or that add or remove it in the program. */
export function useSearch(
  { rows, passes, isFresh }: Steps,
  needle: string,
): (row: number) => boolean {
  const changing = useAnswer(
    async () => (isFresh && needle ? main.engine.ask("stepsChanging", passes, needle) : undefined),
    [rows, isFresh, needle],
  );
  return (row) =>
    rows[row]!.text.toLowerCase().includes(needle.toLowerCase()) || !!changing?.includes(row);
}

type Values = (StepValues | undefined)[];

/** One request for each step, so that checking never waits long. */
export function useValues({ rows, passes, isFresh }: Steps): Values {
  const [known, setKnown] = useState<{ rows: Row[]; key: string; values: Values }>();
  const options = {
    seed: settings.seed.value,
    entry: settings.entry.value,
    inputs: settings.inputs.value,
  };
  const key = JSON.stringify(options);
  useEffect(() => {
    if (!isFresh) return;
    let isWanted = true;
    async function compareAll() {
      const found: Values = [];
      for (const [row, { changed }] of rows.entries()) {
        const last = found.at(-1);
        const isKnown = row === 0 || (last && (!changed || last.verdict === "costly"));
        found.push(isKnown ? last : await main.engine.ask("stepValues", passes, row, options));
        // An edit drops the request at once, and ends this effect only after the next frame.
        if (!isWanted || (row > 0 && !found[row])) return;
      }
      setKnown({ rows, key, values: found });
    }
    void compareAll();
    return () => void (isWanted = false);
  }, [rows, isFresh, key]);
  return isFresh && known?.rows === rows && known.key === key ? known.values : [];
}

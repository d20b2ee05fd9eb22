/** The rows of the list, and whether each step keeps the values. */
import { useEffect, useState } from "preact/hooks";
import { useAnswer } from "../components/use-answer";
import type { Answer } from "../engine/engine";
import type { StepValues } from "../engine/requests/stepping";
import { generation, main, settings } from "../state/workspace";
import { logToShow } from "./logs";
import type { Row } from "./worker/sequence";

export interface Steps extends Answer<"steps"> {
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
  const report = main.freshReport();
  const log = report && logToShow(report.outline, passes);
  const found = useAnswer(async () => {
    if (!report || !(report.ok || log)) return undefined;
    const answer = await main.engine.ask("steps", passes);
    return answer && { ...answer, passes, report, opened };
  }, [report, passes]);
  const last = found?.opened === opened ? found : undefined;
  if (last?.passes === passes) return { ...last, isFresh: last.report === report };
  if (!last && main.report.value?.ok !== false) return undefined;
  // An edit of the list shows at once, so that the next key acts on it.
  const rows = ["Input", ...passes].map((text, index) =>
    last?.rows[index]?.text === text ? last.rows[index] : pending(text),
  );
  return { kind: "pipeline", rows, sizes: last?.sizes ?? {}, passes, isFresh: false };
}

/** One request for each step, so that checking never waits long. */
export function useValues({ rows, passes, isFresh }: Steps): (StepValues | undefined)[] {
  const [values, setValues] = useState<(StepValues | undefined)[]>([]);
  const options = {
    seed: settings.seed.value,
    entry: settings.entry.value,
    inputs: settings.inputs.value,
  };
  useEffect(() => {
    if (!isFresh) return;
    let isWanted = true;
    async function compareAll() {
      const found: typeof values = [];
      for (const [row, { changed }] of rows.entries()) {
        const last = found.at(-1);
        const isKnown = row === 0 || (last && (!changed || last.verdict === "costly"));
        found.push(isKnown ? last : await main.engine.ask("stepValues", passes, row, options));
        if (!isWanted) return;
      }
      setValues(found);
    }
    void compareAll();
    return () => {
      isWanted = false;
      setValues([]);
    };
  }, [rows, isFresh, JSON.stringify(options)]);
  return values;
}

/** What a costly run would take, its button, and then its progress. */
import type { Engine } from "../engine/engine";
import type { Plan } from "../engine/requests/running";
import { spellBytes } from "../words";
import { spellCost, spellSeconds } from "./figures";
import { LONG } from "./limits";
import { isSameTask, type Runs } from "./runs";

/** An estimate can fall short, and then the bar no longer claims to know. */
function Progress({ engine, plan }: { engine: Engine; plan: Plan }) {
  const share = engine.progress.value / plan.cost.seconds;
  if (!plan.isWhole || !(share < 1)) return <progress key="unknown" aria-label="Progress" />;
  return <progress aria-label="Progress" value={share} />;
}

function refusalOf({ cost }: Plan): string | undefined {
  if (cost.peakBytes > LONG.maxBytes) return spellBytes(LONG.maxBytes);
  if (cost.seconds > LONG.maxSeconds) return spellSeconds(LONG.maxSeconds);
  return undefined;
}

function priceOf(plan: Plan): string {
  const { cost, isWhole } = plan;
  const price = isWhole
    ? `This takes ${spellCost(cost)}: about ${spellSeconds(cost.seconds)}.`
    : `This takes more than the ${spellCost(cost)} that can be foreseen.`;
  const limit = refusalOf(plan);
  return limit ? `${price} The page's limit is ${limit}, so choose smaller sizes.` : price;
}

export function LongRun<Result>({ runs, action }: { runs: Runs<Result>; action: string }) {
  const [planned, done, long] = [runs.planned.value, runs.done.value, runs.long.value];
  const plan = long?.plan ?? (isSameTask(done?.task, planned?.task) ? undefined : planned?.plan);
  const failure = runs.failure.value;
  return (
    <>
      {failure && (
        <p class="run-fault" role="alert">
          The run stopped ({failure}).
        </p>
      )}
      {plan && (
        <div class="long-run">
          <p role="status">{long ? "Running…" : priceOf(plan)}</p>
          {long && <Progress {...long} />}
          {/* One button, so that the focus stays on it. */}
          {!refusalOf(plan) && (
            <button
              key="button"
              class={long ? undefined : "primary"}
              onClick={() => void (long ? runs.cancel() : runs.start())}
            >
              {long ? "Cancel" : action}
            </button>
          )}
        </div>
      )}
    </>
  );
}

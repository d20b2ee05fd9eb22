/** Storages against time: a row for each storage, with its tensors, under the bytes that are held. */
import { signal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import type { Life, MemoryPlan, Span } from "relax-playground";
import type { Sizes } from "../engine/session";
import { count, spellBytes } from "../words";

/** Of more storages than this, the largest are drawn. The figures count them all. */
const MOST_ROWS = 40;

/** All of a plan that the chart shows. */
const DRAWN = ["function", "calls", "storages", "tensors", "first", "last", "bytes"];

/** On a phone, the chart would leave no room for the diff. */
const isOpen = signal(innerWidth >= 700);

const sizeOf = ({ bytes }: Life) => (bytes === undefined ? "size unknown" : spellBytes(bytes));

function bytesHeld({ calls, storages }: MemoryPlan): number[] {
  const change = new Array<number>(calls.length + 2).fill(0);
  for (const { first, last, bytes = 0 } of storages) {
    change[first]! += bytes;
    change[last + 1]! -= bytes;
  }
  let held = 0;
  return change.slice(0, -1).map((bytes) => (held += bytes));
}

interface ChartProps {
  plan: MemoryPlan;
  held: number[];
  peak: number;
  /** With the index of the storage, and of the tensor in it. */
  onPick: (storage: number, tensor: number) => void;
}

function Chart({ plan, held, peak, onPick }: ChartProps) {
  const { calls, storages } = plan;
  const largest = new Set(
    storages.toSorted((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0)).slice(0, MOST_ROWS),
  );
  const percent = (moments: number) => `${(100 * moments) / held.length}%`;
  const across = ({ first, last }: Life) => ({
    left: percent(first),
    width: percent(last + 1 - first),
  });
  const hasRoomForName = ({ first, last }: Life) => last + 1 - first > held.length / 25;
  const top = (bytes: number) => 1 - bytes / (peak || 1);
  const outline = held.map((bytes, moment) => `V${top(bytes)}H${moment + 1}`).join("");
  const peakAt = held.indexOf(peak);
  const label = `Storages against time. The peak is at ${calls[peakAt] ?? "the return"}.`;
  return (
    <div class="chart" role="img" aria-label={label}>
      <span class="peak">peak {spellBytes(peak)}</span>
      <svg viewBox={`0 0 ${held.length} 1`} preserveAspectRatio="none">
        <path class="held" d={`M0 1${outline}V1`} />
        <path class="ceiling" d={`M0 0H${held.length}M${peakAt + 0.5} 0V1`} />
      </svg>
      {storages
        .filter((storage) => largest.has(storage))
        .map((storage) => (
          <>
            <span>{sizeOf(storage)}</span>
            <div class="lane">
              <div class="storage" style={across(storage)} />
              {storage.tensors.map((tensor, index) => (
                <div
                  class="tensor"
                  style={across(tensor)}
                  title={`The result of ${calls[tensor.first] ?? plan.function}: ${sizeOf(tensor)}`}
                  onClick={() => onPick(storages.indexOf(storage), index)}
                >
                  {hasRoomForName(tensor) && calls[tensor.first]}
                </div>
              ))}
            </div>
          </>
        ))}
      <span>{storages.length > MOST_ROWS && `and ${storages.length - MOST_ROWS} more`}</span>
      <p class="axis">
        <span>time: {count(calls.length, "call")} →</span> <span>return</span>
      </p>
    </div>
  );
}

interface Props {
  plan: MemoryPlan;
  sizes: Sizes;
  onPick: (source: Span) => void;
}

export function MemoryPicture({ plan, sizes, onPick }: Props) {
  const { storages } = plan;
  const held = useMemo(() => bytesHeld(plan), [plan]);
  const peak = held.reduce((most, bytes) => Math.max(most, bytes));
  const pick = useRef<ChartProps["onPick"]>(null);
  pick.current = (storage, tensor) => onPick(storages[storage]!.tensors[tensor]!.source);
  // Most edits only move the sources of the tensors, and a model's chart is slow to draw.
  const picture = useMemo(() => JSON.stringify(plan, DRAWN), [plan]);
  const chart = useMemo(
    () => <Chart {...{ plan, held, peak }} onPick={(...place) => pick.current?.(...place)} />,
    [picture],
  );
  const tensors = storages.reduce((sum, storage) => sum + storage.tensors.length, 0);
  const isExact = storages.every(({ bytes }) => bytes !== undefined);
  const given = Object.entries(sizes).map(([name, size]) => `${name} = ${size}`);
  return (
    <details
      class="memory"
      open={isOpen.value}
      onToggle={({ currentTarget }) => (isOpen.value = currentTarget.open)}
    >
      <summary>
        <strong>
          Peak {!isExact && "at least "}
          {spellBytes(peak)}.
        </strong>{" "}
        {count(tensors, "tensor")} in {count(storages.length, "storage")}{" "}
        <span class="help">
          in <code>{plan.function}</code>
          {given.length > 0 && `, with ${given.slice(0, 4).join(", ")}`}
        </span>
      </summary>
      {chart}
    </details>
  );
}

/** Figures of a run, in words. */
import type { Plan } from "../engine/requests/running";
import { formatCount, spellBytes } from "../words";

const ROUGHLY = new Intl.NumberFormat("en", { notation: "compact", compactDisplay: "long" });

export function spellCost({ operations, peakBytes }: Plan["cost"]): string {
  const isRounded = operations >= 1e6 && Number.isSafeInteger(operations);
  const number = isRounded ? ROUGHLY.format(operations) : formatCount(operations);
  return `${number} operation${operations === 1 ? "" : "s"} and ${spellBytes(peakBytes)} of memory`;
}

export function spellSeconds(seconds: number): string {
  const [size, unit] =
    seconds < 120 ? [1, "second"] : seconds < 7200 ? [60, "minute"] : [3600, "hour"];
  const format = new Intl.NumberFormat("en", { style: "unit", unit, unitDisplay: "long" });
  return format.format(Math.ceil(seconds / size));
}

/** As in "1 given, 2 made up from seed 0, with n = 4". */
export function spellInputs({ inputs, sizes }: Plan, seed = 0): string {
  const madeUp = inputs.filter((input) => input.madeUp).length;
  const given = inputs.length - madeUp;
  const symbols = Object.entries(sizes).map(([name, size]) => `${name} = ${size}`);
  const parts = [
    given > 0 && `${given} given`,
    madeUp > 0 && `${madeUp} made up from seed ${seed}`,
    symbols.length > 0 && `with ${symbols.join(", ")}`,
  ];
  return parts.filter(Boolean).join(", ") || "none";
}

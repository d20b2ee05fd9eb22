import { type Signal, useSignal } from "@preact/signals";

const AXES = {
  vertical: { start: "left", size: "width", steps: { ArrowLeft: -5, ArrowRight: 5 } },
  horizontal: { start: "top", size: "height", steps: { ArrowUp: -5, ArrowDown: 5 } },
} as const;

interface Props {
  label: string;
  /** Of the rule itself. */
  orientation: keyof typeof AXES;
  /** The part of the room that is before the rule, in percent; null leaves it to the layout. */
  share: Signal<number | null>;
  most?: number;
}

const LEAST = 20;

/** The rule between two panes. Enter or a double click puts it back. */
export function Splitter({ label, orientation, share, most = 80 }: Props) {
  const { start, size, steps } = AXES[orientation];
  const measured = useSignal(50);
  const set = (value: number) => (share.value = Math.round(Math.min(Math.max(value, LEAST), most)));

  function shareAt(rule: HTMLElement, position: number): number {
    const room = rule.parentElement!.getBoundingClientRect();
    return (100 * (position - room[start])) / room[size];
  }

  function measure(rule: HTMLElement): number {
    const box = rule.getBoundingClientRect();
    return (measured.value = Math.round(shareAt(rule, box[start] + box[size] / 2)));
  }

  function drag(event: PointerEvent & { currentTarget: HTMLElement }) {
    const { currentTarget, pointerId, clientX, clientY } = event;
    if (currentTarget.hasPointerCapture(pointerId))
      set(shareAt(currentTarget, start === "left" ? clientX : clientY));
  }

  function press({ key, currentTarget }: KeyboardEvent & { currentTarget: HTMLElement }) {
    const step = (steps as Record<string, number>)[key];
    if (step) set((share.value ?? measure(currentTarget)) + step);
    if (key === "Enter") share.value = null;
  }

  return (
    <div
      class={`splitter ${orientation}`}
      role="separator"
      aria-label={label}
      aria-orientation={orientation}
      aria-valuemin={LEAST}
      aria-valuemax={most}
      aria-valuenow={share.value ?? Math.min(measured.value, most)}
      tabIndex={0}
      onFocus={({ currentTarget }) => measure(currentTarget)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onKeyDown={press}
      onDblClick={() => (share.value = null)}
    />
  );
}

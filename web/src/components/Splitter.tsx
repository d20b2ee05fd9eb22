import type { Signal } from "@preact/signals";

const LEAST = 20;
const MOST = 80;
const STEPS: Record<string, number> = { ArrowLeft: -5, ArrowRight: 5 };

/** The rule between two panes. `share` is the left one's part of the room, in percent. */
export function Splitter({ share }: { share: Signal<number> }) {
  const set = (value: number) => (share.value = Math.round(Math.min(Math.max(value, LEAST), MOST)));

  function drag({
    currentTarget,
    pointerId,
    clientX,
  }: PointerEvent & { currentTarget: HTMLElement }) {
    const room = currentTarget.parentElement?.getBoundingClientRect();
    if (room && currentTarget.hasPointerCapture(pointerId))
      set((100 * (clientX - room.left)) / room.width);
  }

  return (
    <div
      class="splitter"
      role="separator"
      aria-label="Room for the program"
      aria-orientation="vertical"
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      aria-valuenow={share.value}
      tabIndex={0}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onKeyDown={({ key }) => set(share.value + (STEPS[key] ?? 0))}
    />
  );
}

import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";

interface Props {
  title: string;
  /** Drawn only while the menu is open. */
  children: (close: () => void) => ComponentChildren;
}

/** A button in the bar, and the panel that it opens. The browser handles Escape and focus. */
export function Menu({ title, children }: Props) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const [left, setLeft] = useState<number>();
  return (
    <>
      <button ref={button} class="quiet secondary" popovertarget={id}>
        {title}
      </button>
      <div
        ref={panel}
        id={id}
        class="popover"
        popover="auto"
        style={{ "--left": `${left ?? 0}px` }}
        onBeforeToggle={({ newState }) =>
          setLeft(newState === "open" ? button.current?.getBoundingClientRect().left : undefined)
        }
      >
        {left !== undefined && children(() => panel.current?.hidePopover())}
      </div>
    </>
  );
}

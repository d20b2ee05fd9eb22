import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";

interface Props {
  title: string;
  buttonClass?: string;
  panelClass?: string;
  /** Drawn only while the menu is open. */
  children: (close: () => void) => ComponentChildren;
}

/** A button, and the panel that it opens. The browser handles Escape and focus. */
export function Menu({ title, buttonClass = "quiet secondary", panelClass = "", children }: Props) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const [anchor, setAnchor] = useState<DOMRect>();
  const close = () => void panel.current?.togglePopover(false);
  // Before 18.3, iOS does not close a popover at a tap outside it.
  useEffect(() => {
    function closeIfOutside({ target }: Event) {
      if (![button, panel].some(({ current }) => current?.contains(target as Node))) close();
    }
    document.addEventListener("pointerdown", closeIfOutside);
    return () => document.removeEventListener("pointerdown", closeIfOutside);
  }, []);
  return (
    <>
      <button ref={button} class={buttonClass} popovertarget={id}>
        {title}
      </button>
      <div
        ref={panel}
        id={id}
        class={`popover ${panelClass}`}
        popover="auto"
        style={{ "--left": `${anchor?.left ?? 0}px`, "--top": `${anchor?.bottom ?? 0}px` }}
        onBeforeToggle={({ newState }) =>
          setAnchor(newState === "open" ? button.current?.getBoundingClientRect() : undefined)
        }
        onToggle={() => panel.current?.querySelector<HTMLElement>("[autofocus]")?.focus()}
      >
        {anchor && children(close)}
      </div>
    </>
  );
}

interface ItemProps {
  title: string;
  detail?: string;
  disabled?: boolean;
  children?: ComponentChildren;
  close: () => void;
  run: () => unknown;
}

export function Item({ title, detail, disabled, children, close, run }: ItemProps) {
  function choose() {
    close();
    run();
  }
  return (
    <button class="item" disabled={disabled} onClick={choose}>
      <span>{title}</span> {detail && <span class="help">{detail}</span>} {children}
    </button>
  );
}

import type { ComponentChildren } from "preact";

/** Under a view that still shows an earlier text. The children say why. */
export function OutOfDate({ children }: { children?: ComponentChildren }) {
  return (
    <p class="banner stale">
      <strong>Out of date.</strong> {children}
    </p>
  );
}

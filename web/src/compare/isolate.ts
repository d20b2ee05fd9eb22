import type { Span } from "relax-playground";

/**
 * One program of a text. Only the other programs are cut, so the constants and imports that it
 * needs stay. `shift` is how far it has moved up.
 */
export function isolate(text: string, programs: Span[], kept: number) {
  const others = programs.toSpliced(kept, 1);
  const pieces = others.map(({ from }, index) => text.slice(others[index - 1]?.to ?? 0, from));
  return {
    source: pieces.join("") + text.slice(others.at(-1)?.to ?? 0),
    shift: programs.slice(0, kept).reduce((sum, { from, to }) => sum + to - from, 0),
  };
}

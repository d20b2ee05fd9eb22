/** Where the bindings of a diff stand, in their source and in the diff. */
import type { Span } from "relax-playground";
import { spanAt, touches } from "../engine/spans";

interface Binding {
  source: Span;
  output: Span;
}

/** Four offsets for each. As objects, a model's thousands would be slow to leave the worker. */
export type Bindings = Int32Array;

export function pack(bindings: Binding[]): Bindings {
  const packed = new Int32Array(4 * bindings.length);
  bindings.forEach(({ source, output }, index) =>
    packed.set([source.from, source.to, output.from, output.to], 4 * index),
  );
  return packed;
}

/** Those at an offset of the source, or of the diff. */
export function bindingsAt(packed: Bindings, text: keyof Binding, offset: number): Binding[] {
  const span = (at: number) => ({ from: packed[at]!, to: packed[at + 1]! });
  const found: Binding[] = [];
  for (let at = 0; at < packed.length; at += 4) {
    const binding = { source: span(at), output: span(at + 2) };
    if (touches(binding[text], spanAt(offset))) found.push(binding);
  }
  return found;
}

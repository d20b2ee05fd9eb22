import type { Input, Tensor } from "../run/types.js";

/** What a file gives an input: its only array, or the one of that name, or else the tuple of all. */
export function inputFrom(arrays: Record<string, Tensor>, name: string): Input {
  const all = Object.values(arrays);
  return all.length === 1 ? all[0]! : Object.hasOwn(arrays, name) ? arrays[name]! : all;
}

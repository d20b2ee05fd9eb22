import { createRelax } from "./relax.js";
import type { Relax } from "./types.js";

export { InternalError, OutOfMemoryError } from "./engine.js";
export { isTensor, summarize } from "./run/elements.js";
export type * from "./types.js";

export interface LoadOptions {
  /** The core's address or its bytes; by default, `relax.wasm` beside this module. */
  wasm?: URL | BufferSource;
}

async function read(url: URL): Promise<BufferSource> {
  // Not an import, which bundlers for the browser would try to follow.
  if (url.protocol === "file:") return process.getBuiltinModule("node:fs").readFileSync(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Could not load ${url.href}: HTTP ${response.status}.`);
  return response.arrayBuffer();
}

/** Compiles the core. Every method of the result is synchronous. */
export async function load(options: LoadOptions = {}): Promise<Relax> {
  const { wasm = new URL("./relax.wasm", import.meta.url) } = options;
  return createRelax(await WebAssembly.compile(wasm instanceof URL ? await read(wasm) : wasm));
}

/* global mergeInto, LibraryManager */
// Tells Emscripten's linker which imports to leave open. wasm/src/instance.ts has their bodies.
mergeInto(LibraryManager.library, { lack_memory: () => {}, report_progress: () => {} });

/** Imports a module of the page that needs no browser, compiled so that Node can run it. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import ts from "typescript";

const source = new URL("../../web/src/", import.meta.url);
// Test files run side by side, so each process has a copy of its own.
const copy = `../../build/web/${process.env.JEST_WORKER_ID ?? 0}/`;
const target = new URL(`${copy}web/src/`, import.meta.url);
const compilerOptions = { module: "ESNext", target: "ES2022" };
const RELATIVE_IMPORT = /from "(\.[^"]*?)(?:\.js)?"/g;

function compile(from, to) {
  const { outputText } = ts.transpileModule(readFileSync(from, "utf8"), { compilerOptions });
  for (const [, path] of outputText.matchAll(RELATIVE_IMPORT)) {
    compile(new URL(`${path}.ts`, from), new URL(`${path}.js`, to));
  }
  mkdirSync(new URL(".", to), { recursive: true });
  writeFileSync(to, outputText.replace(RELATIVE_IMPORT, 'from "$1.js"'));
}

/** `path` is from web/src, without an extension. */
export function importFromPage(path) {
  const compiled = new URL(`${path}.js`, target);
  compile(new URL(`${path}.ts`, source), compiled);
  return import(compiled.href);
}

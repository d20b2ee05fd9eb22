/** The page's operator examples, compiled so that Node can import them. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import ts from "typescript";

const source = new URL("../../web/src/reference/", import.meta.url);
// Test files run side by side, so each process has a copy of its own.
const worker = process.env.JEST_WORKER_ID ?? 0;
const target = new URL(`../../build/reference/${worker}/`, import.meta.url);
const compilerOptions = { module: "ESNext", target: "ES2022" };

mkdirSync(new URL("examples/", target), { recursive: true });
for (const name of ["example", "examples/tensor", "examples/other"]) {
  const text = readFileSync(new URL(`${name}.ts`, source), "utf8");
  writeFileSync(
    new URL(`${name}.js`, target),
    ts.transpileModule(text, { compilerOptions }).outputText,
  );
}

export const { examples, exampleFor, expandExample } = await import(
  new URL("example.js", target).href
);

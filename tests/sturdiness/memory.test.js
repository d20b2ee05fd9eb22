import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load, OutOfMemoryError } from "relax-playground";
import { FAULTY, relaxFunction, VALID, WAYS_TO_GROW } from "../support/programs.js";
import { ROOT } from "../support/run.js";

/** The core with its most memory lowered from 65,536 pages (4 GiB) to 384 (24 MiB). */
function loadCramped() {
  const wasm = readFileSync(join(ROOT, "wasm/dist/relax.wasm"));
  // The memory section: one memory, with a maximum; two bytes of least pages, and three of most.
  const declaration = /(?<=0101[89a-f].[0-7].)808004/.exec(wasm.toString("hex"));
  wasm.write("808300", declaration.index / 2, "hex");
  return load({ wasm });
}

const relax = await loadCramped();
const expected = relax.analyze(VALID);
const outOfMemory = [expect.objectContaining({ severity: "error", code: "out-of-memory" })];

describe.each([
  ["to be copied in", " ".repeat(30 << 20)],
  ["to be checked", WAYS_TO_GROW.bindings(300_000)],
])("a text too large %s", (_, huge) => {
  test("is an error result, and the next call works", () => {
    expect(relax.analyze(huge)).toEqual({
      ok: false,
      text: "",
      release: null,
      diagnostics: outOfMemory,
    });
    expect(relax.analyze(VALID)).toEqual(expected);
  });

  test("is an error of a comparison", () => {
    expect(relax.compare(VALID, huge)).toMatchObject({ equal: false, errors: { b: outOfMemory } });
    expect(() => relax.align(VALID, huge)).toThrow(OutOfMemoryError);
    expect(relax.compare(VALID, VALID).equal).toBe(true);
  });

  test("opens as an analysis of nothing, and leaves the others working", () => {
    const earlier = relax.open(VALID);
    const failed = relax.open(huge);
    expect([failed.ok, failed.diagnostics, failed.hints()]).toEqual([false, outOfMemory, []]);
    expect(earlier.print().text).toBe(expected.text);
    failed.close();
    earlier.close();
  });
});

test("analyses give their memory back", () => {
  const padding = `# ${"é".repeat(10_000)}\n`;
  for (let round = 0; round < 1500; round++) {
    expect(relax.analyze(padding + VALID).ok).toBe(true);
    expect(relax.compare(padding + VALID, padding + FAULTY).errors.a).toEqual([]);
    const analysis = relax.open(padding + VALID, { sizes: { n: round } });
    expect(analysis.ok).toBe(true);
    analysis.close();
  }
});

test("a query that is asked again takes no more memory", () => {
  const source = relaxFunction(`${"x = R.exp(x)\n".repeat(100)}return x`);
  const analysis = relax.open(source);
  const offset = source.lastIndexOf("x =");
  for (let round = 0; round < 3000; round++) {
    expect(analysis.print({ width: 20 + (round % 100) }).diagnostics).toEqual([]);
    expect(analysis.hover(offset)).not.toBeNull();
    expect(analysis.graph(offset)).not.toBeNull();
  }
  analysis.close();
});

test("10,000 runs take no more memory, faults and changing sizes included", () => {
  const source = relaxFunction(
    "return R.take(R.exp(x), i)",
    'x: R.Tensor(("n",), "float32"), i: R.Tensor((1,), "int64")',
  );
  const analysis = relax.open(source);
  for (let round = 0; round < 10_000; round++) {
    const options = { sizes: { n: 1000 + round }, inputs: { i: round % 2 ? "-5" : "5" } };
    const { diagnostics } = round % 10 ? analysis.run(options) : relax.run(source, options);
    expect(diagnostics.map(({ code }) => code)).toEqual(round % 2 ? ["run-index"] : []);
  }
  analysis.close();
});

test("a run that the machine cannot hold says so, within its own limit", () => {
  const source = relaxFunction("return x", 'x: R.Tensor((10000000,), "float32")');
  expect(relax.run(source).diagnostics).toMatchObject([
    { code: "run-memory-limit", message: expect.stringContaining("this machine") },
  ]);
});

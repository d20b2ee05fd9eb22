/** The comparison of reading and printing, as far as it can be tested without TVM. */
import { load } from "relax-playground";
import { programGenerator } from "./generate.js";
import { verdictOf } from "./verdict.js";

const relax = await load();
const generate = programGenerator(relax.operators());
const programs = Array.from({ length: 1500 }, (_, index) => generate(7, index));

test("a seed gives the same programs, and they use every operator", () => {
  expect(generate(7, 1200)).toEqual(programs[1200]);
  expect(generate(8, 1200)).not.toEqual(programs[1200]);
  const used = new Set(programs.flatMap(({ operators }) => operators));
  expect(relax.operators().filter(({ name }) => !used.has(name))).toEqual([]);
});

test("random programs are well spelled, and what is printed prints to itself", () => {
  let accepted = 0;
  for (const { source } of programs) {
    const { ok, text, diagnostics } = relax.analyze(source);
    expect(diagnostics.filter(({ code }) => /syntax|undefined-name/.test(code))).toEqual([]);
    if (ok) expect(relax.analyze(text).text).toBe(text);
    accepted += ok;
  }
  expect(accepted).toBeGreaterThan(programs.length / 2);
  expect(accepted).toBeLessThan(programs.length);
});

describe("a verdict", () => {
  const program = (call) => ({
    source: `@R.function\ndef main(x: R.Tensor(("n",), "int8")):\n    y0 = ${call}\n    return y0\n`,
    operators: ["R.concat"],
  });
  const printed = (extent) => ({
    text: `def main():\n    n = T.int64()\n    y0: R.Tensor((${extent},), dtype="int8") = R.concat((x, x), axis=0)\n    return y0\n`,
  });

  test.each([
    ["R.concat((x, x))", printed("2 * (n + 1) - 2"), "both accept"],
    ["R.concat((x, x))", printed("n * n"), "prints differ"],
    ["R.concat((x, x))", { error: "no", line: 3 }, "only TVM rejects"],
    ["R.concat((x, x), 1)", printed("n"), "only we reject"],
    ["R.concat((x, x), 1)", { error: "no", line: 3 }, "both reject"],
    ["R.sort(x, 1)", printed("n"), "proved wrong"],
    ["R.sort(x, 1)", { error: "no", line: 3 }, "wrongly marked beyond TVM"],
  ])("on %s against %j is: %s", (call, tvm, kind) => {
    expect(verdictOf(relax, program(call), tvm).kind).toBe(kind);
  });
});

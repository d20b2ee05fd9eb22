/** A long tuple is matched once for all the calls that pass it. Its verdicts are a short one's. */
import { python } from "../printing/print.js";
import { relax } from "./expectations.js";

const tensor = (extent) => `R.Tensor((${extent},), "int8")`;

/** The result of the second of two like calls, or the fault of each. */
function outcome(count, { field, last = field, other, found, argument }) {
  const tuple = (usual, end) => `R.Tuple(${`${usual}, `.repeat(count)}${end})`;
  const source = python`
    @I.ir_module
    class Module:
        @R.function
        def f(t: ${tuple(tensor(field), tensor(last))}, u: ${tensor(other)}):
            return (t[0], u)
        @R.function
        def main(t: ${tuple(found[0], found.at(-1))}, u: ${tensor(argument)}):
            _ = Module.f(t, u)
            y = Module.f(t, u)
            return y
  `;
  const analysis = relax.open(source);
  const result = analysis.hover(source.indexOf("y = "))?.structInfo;
  analysis.close();
  return analysis.ok ? result : analysis.diagnostics.map(({ code }) => code);
}

const FAULTS = ["call-argument", "call-argument"];
const pair = (a, b) => `R.Tuple(${a}, ${b})`.replaceAll('"int8"', 'dtype="int8"');
const FOURS = [tensor(4)];

test.each([
  [
    "its symbols reach the result",
    { other: '"n * 2"', found: FOURS, argument: 8 },
    pair(tensor(4), tensor(8)),
  ],
  ["they bind another argument", { other: '"n * 2"', found: FOURS, argument: 9 }, FAULTS],
  ["its last field is wrong", { other: 8, found: [tensor(4), tensor(5)], argument: 8 }, FAULTS],
  [
    "it uses another argument's symbol",
    { last: '"m + 1"', other: '"m"', found: FOURS, argument: 3 },
    pair(tensor(4), tensor(3)),
  ],
  [
    "it contradicts that symbol",
    { last: '"m + 1"', other: '"m"', found: FOURS, argument: 7 },
    FAULTS,
  ],
  [
    "only the other argument has an extent",
    { other: '"n"', found: ['R.Tensor(ndim=1, dtype="int8")'], argument: 3 },
    pair(tensor(3), tensor(3)),
  ],
])("%s", (_, parts, expected) => {
  for (const count of [2, 100])
    expect(outcome(count, { field: '"n"', ...parts })).toEqual(expected);
});

test("each call of an operator on a faulty tuple has the fault", () => {
  const source = python`
    @R.function
    def main(t: R.Tuple(${`${tensor(2)}, `.repeat(100)}R.Tensor((2,), "bool"))):
        a = R.concat(t)
        b = R.concat(t)
        return (a, b)
  `;
  const [first, second] = relax.analyze(source).diagnostics;
  expect(first.code).toBe("dtype-mismatch");
  expect(second).toMatchObject({
    code: first.code,
    message: first.message,
    range: { start: { line: 4 } },
  });
});

test("an operator's result depends on its attributes as well", () => {
  const source = python`
    @R.function
    def main(t: R.Tuple(${'R.Tensor((2, 3), "int8"), '.repeat(100)})):
        return (R.concat(t, axis=0), R.concat(t, axis=1), R.concat(t, axis=0), R.stack(t, axis=0))
  `;
  const shapes = relax.analyze(source).text.match(/(?<=gv\d*: R.Tensor\()\(.*?\)/g);
  expect(shapes).toEqual(["(200, 3)", "(2, 300)", "(200, 3)", "(100, 2, 3)"]);
});

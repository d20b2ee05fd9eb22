/** Each input runs in a process of its own, so that a hang fails the test and does not stall jest. */
import { load } from "relax-playground";
import { lines, relaxFunction, VALID, WAYS_TO_GROW } from "../support/programs.js";
import { succeed } from "../support/run.js";

const HANG_MS = 60_000;
const { sourceBytes, nesting } = (await load()).limits();

function answerTo(input) {
  const script = "tests/sturdiness/ask-everything.js";
  const { trapped, ...answer } = JSON.parse(
    succeed(process.execPath, [script], { input, timeout: HANG_MS }),
  );
  expect(trapped).toBe(false);
  return answer;
}

const VALID_ANSWER = { ok: true, errors: [] };
const returning = (expression, parameters) =>
  relaxFunction(`y = ${expression}\nreturn y`, parameters);
const wrap = (count, before, inner, after) => before.repeat(count) + inner + after.repeat(count);
const chain = (count, step, first = "x") =>
  relaxFunction(
    `v0 = ${first}\n${lines(count, (i) => `v${i + 1} = ${step(`v${i}`)}`)}\nreturn v${count}`,
  );
const ifs = (count) =>
  count ? `if c:\n${ifs(count - 1).replace(/^/gm, " ")}\nelse:\n y = x` : "y = x";
const WITH_CONDITION = 'x: R.Tensor((2,), "float32"), c: R.Tensor((), "bool")';
const withDimension = (dimension) =>
  relaxFunction(`n = T.int64()\ny = R.zeros((${dimension},), "int8")\nreturn y`);

const NESTINGS = {
  parentheses: (n) => returning(wrap(n, "(", "x", ")")),
  calls: (n) => returning(wrap(n, "R.exp(", "x", ")")),
  tuples: (n) => returning(wrap(n, "(", "x", ",)")),
  "tuple annotations": (n) => returning("x", `x: ${wrap(n, "R.Tuple(", "R.Object", ")")}`),
  branches: (n) => relaxFunction(`${ifs(n)}\nreturn y`, WITH_CONDITION),
};

describe.each(Object.entries(NESTINGS))("nested %s", (_, nest) => {
  test("are read to 200 levels", () => expect(answerTo(nest(200))).toEqual(VALID_ANSWER));

  test("are refused past the limit, which is named", () => {
    const [{ code, message }] = answerTo(nest(2 * nesting)).errors;
    expect([code, message]).toEqual(["limit-exceeded", expect.stringContaining(String(nesting))]);
  });
});

test("a text at the size limit is read", () => {
  expect(sourceBytes).toBeGreaterThanOrEqual(64 << 20);
  expect(answerTo(`${VALID}#`.padEnd(sourceBytes, "-"))).toEqual(VALID_ANSWER);
});

test.each([
  ["by one byte", () => `${VALID}#`.padEnd(sourceBytes + 1, "-")],
  ["only in UTF-8", () => `${VALID}#${"😀".repeat(sourceBytes / 4)}`],
])("a text that passes the size limit %s is refused", (_, source) => {
  expect(answerTo(source()).errors).toMatchObject([
    { code: "limit-exceeded", message: expect.stringContaining(`${sourceBytes >> 20} MiB`) },
  ]);
});

test.each(Object.keys(WAYS_TO_GROW))("30,000 %s are read", (way) => {
  expect(answerTo(WAYS_TO_GROW[way](30_000)).ok).toBe(way !== "errors");
});

const symbols = Array.from({ length: 60 }, (_, i) => `s${i}`);

test.each(
  Object.entries({
    "a tuple that doubles on each line": chain(200, (v) => `(${v}, ${v})`),
    "a tuple that deepens on each line": chain(20_000, (v) => `(${v},)`),
    "a dimension that doubles on each line": chain(200, (v) => `R.concat((${v}, ${v}))`),
    "a dimension that squares on each line": chain(
      200,
      (v) => `R.flatten(R.outer(${v}, ${v}))`,
      "R.flatten(x)",
    ),
    "a module constant that doubles on each line": `A0 = R.Object\n${lines(200, (i) => `A${i + 1} = R.Tuple(A${i}, A${i})`)}\n${returning("x", "x: A200")}`,
    "a product of many sums": returning(
      "R.flatten(R.nn.pad(x, [" + "1, ".repeat(120) + "]))",
      `x: R.Tensor((${symbols.map((name) => `"${name}"`).join(", ")}), "float32")`,
    ),
    "a product of many sums, written out": returning(
      "R.flatten(z)",
      `x: R.Shape([${symbols.map((name) => `"${name}"`).join(", ")}]), z: R.Tensor(("${symbols.map((name) => `(${name} + 1)`).join(" * ")}", 2), "float32")`,
    ),
    "100,000 additions of tensors": returning(`x${" + x".repeat(100_000)}`),
    "100,000 additions in a dimension": withDimension(`n${" + n".repeat(100_000)}`),
    "100,000 negations": returning(`${"-".repeat(100_000)}x`),
    "100,000 opening brackets": returning("(".repeat(100_000)),
    "a long elif chain": relaxFunction(
      `if c:\n y = x\n${"elif c:\n y = x\n".repeat(20_000)}else:\n y = x\nreturn y`,
      WITH_CONDITION,
    ),
    "a split into a billion parts": returning("R.split(x, 1000000000)"),
    "a rank of a billion": returning(
      "R.permute_dims(R.sum(x, [0], True))",
      'x: R.Tensor(dtype="float32", ndim=1000000000)',
    ),
  }),
)("%s is answered, or refused by a limit", (_, source) => {
  const { ok, errors } = answerTo(source);
  expect(ok || errors[0]).toEqual(ok || expect.objectContaining({ code: "limit-exceeded" }));
});

test.each([
  "1 // 0",
  "n // 0",
  "n % 0",
  "9223372036854775807 + 1",
  "4294967296 * 4294967296",
  "9".repeat(5000),
])("the dimension %# has no value, which is an error on its line", (dimension) => {
  expect(answerTo(withDimension(dimension)).errors).toMatchObject([
    { range: { start: { line: 4 } } },
  ]);
});

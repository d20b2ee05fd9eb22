/** Kernels that are long, deep or grow with each line. Each is read in a process of its own. */
import { lines } from "../support/programs.js";
import { succeed } from "../support/run.js";

function answerTo(body) {
  const input = `@T.prim_func(s_tir=True)\ndef k(A: T.Buffer((4,), "int32"), n: T.int32):\n${body.replace(/^/gm, " ")}\n`;
  const script = "tests/sturdiness/ask-everything.js";
  const { trapped, ...answer } = JSON.parse(
    succeed(process.execPath, [script], { input, timeout: 60_000 }),
  );
  expect(trapped).toBe(false);
  return answer;
}

const MANY = 10_000;
const wrap = (count, before, after) => `${before.repeat(count)}A[0]${after.repeat(count)}`;
const doubling = (first, step) =>
  `v0 = ${first}\n${lines(200, (i) => `v${i + 1} = ${step(`v${i}`)}`)}\nT.call_extern("int32", "f", v200)`;

test.each(
  Object.entries({
    stores: lines(MANY, (i) => `A[${i % 4}] = n + ${i}`),
    lets: lines(MANY, (i) => `v${i}: T.let = n + ${i}\nA[0] = v${i}`),
    loops: lines(MANY, () => "for i in range(4):\n A[i] = i"),
    views: lines(MANY, (i) => `v${i} = A[0:2]\nv${i}[0] = 1`),
    intrinsics: lines(MANY, () => "A[0] = T.tvm_warp_shuffle(0, A[1], n, 32, 32)"),
  }),
)("many %s are read", (_, body) => expect(answerTo(body)).toEqual({ ok: true, errors: [] }));

test.each(
  Object.entries({
    "an alias that doubles": doubling("T.meta_var(n)", (v) => `T.meta_var(${v} + ${v})`),
    "a tuple that doubles in depth": doubling("(n,)", (v) => `(${v}, ${v})`),
    "a tuple that doubles in length": doubling("(n,)", (v) => `${v} + ${v}`),
    "a string that doubles": doubling('"text"', (v) => `${v} + ${v}`),
    "an alias that deepens": `v = T.meta_var(n)\n${lines(MANY, () => "v = T.meta_var(v + n)")}\nA[0] = v`,
    "nested magnitudes": `A[0] = ${wrap(100, "T.abs(", ")")}`,
    "nested divisors": `A[0] = ${wrap(100, "T.ceildiv(n, ", ")")}`,
    "nested chains of comparisons": `A[0] = ${wrap(60, "T.int32(0 < ", " < n)")}`,
    "nested opaque choices": `A[0] = ${wrap(100, "(", " if T.vscale() else n)")}`,
    "nested methods": `A[0] = ${wrap(60, "n.astype(", ".kind)")}`,
    "a grid of many loops": `for i in T.grid(${"1, ".repeat(MANY)}):\n A[0] = 0`,
    "attributes without end": `${lines(MANY, () => 'T.attr({"a": 1})')}\nA[0] = 0`,
    "a kernel's attributes, one by one": `${lines(MANY, (i) => `T.func_attr({"a${i}": 1})`)}\nA[0] = 0`,
  }),
)("%s is answered, or refused by a limit", (_, body) => {
  const { ok, errors } = answerTo(body);
  expect(ok || errors[0]).toEqual(ok || expect.objectContaining({ code: "limit-exceeded" }));
});

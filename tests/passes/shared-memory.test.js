/** Passes keep the values of programs in which two names hold the same memory. */
import { impure, kernel, main, module, define, relax, valueOf, vector } from "../run/support.js";

const V = vector(4);
const BUMP = kernel(
  "bump",
  'A: T.Buffer((4,), "float32")',
  "for i in range(4):",
  "    A[i] = A[i] + T.float32(1)",
);
const bump = (name) => `R.call_tir_inplace(Module.bump, (${name},), [0], out_sinfo=${V})`;
const helper = (name, result) =>
  define(`@R.function(private=True)\ndef ${name}(p: ${V}) -> ${V}`, `return ${result}`);

function expectSameValues(source, passes) {
  const { ok, text } = relax.transform(source, passes);
  expect(ok).toBe(true);
  expect(valueOf(text)).toEqual(valueOf(source));
}

describe.each([
  ["a function", [helper("f", bump("p"))], ["c = Module.f(a)"]],
  [
    "a function's callee",
    [helper("f", "Module.g(p)"), helper("g", bump("p"))],
    ["c = Module.f(a)"],
  ],
  [
    "a call on what a function hands back",
    [helper("f", "p")],
    ["h = Module.f(a)", `c = ${bump("h")}`],
  ],
  [
    "a local function",
    [],
    [define(`@R.function\ndef f(p: ${V})`, `return ${bump("p")}`), "c = f(a)"],
  ],
])("a tensor that %s overwrites", (_, helpers, lines) => {
  test("is not merged with its twin", () => {
    const body = ["a = R.exp(x)", "b = R.exp(x)", ...lines, "return R.add(b, c)"];
    expectSameValues(module(BUMP, ...helpers, main(`x: ${V}`, ...body)), [
      "EliminateCommonSubexpr",
    ]);
  });
});

test.each([
  [["b = a", "R.memory.kill_tensor(a)", "return R.abs(b)"]],
  [["b = a", "R.memory.kill_tensor(b)", "return R.abs(a)"]],
  [["b = a", "c = b", "R.memory.kill_tensor(a)", "return c"]],
  [["t = (a, x)", "R.memory.kill_tensor(a)", "return R.abs(t[0])"]],
  [["b = Module.same(a)", "R.memory.kill_tensor(a)", "return R.abs(b)"]],
])("an alias outlives a release in %j", (lines) => {
  const source = module(helper("same", "p"), impure(`x: ${V}`, "a = R.exp(x)", ...lines));
  expectSameValues(source, ["CanonicalizeBindings"]);
  expectSameValues(source, ["InlinePrivateFunctions"]);
});

test("memory that a packed function returns a view of is not used again", () => {
  const view = `R.call_pure_packed("vm.builtin.reshape", a, R.shape([4]), sinfo_args=${V})`;
  const lines = ["a = R.exp(x)", `b = ${view}`, "c = R.tanh(R.abs(x))", "return R.add(b, c)"];
  expectSameValues(main(`x: ${V}`, ...lines), ["cpu"]);
});

test.each([
  ["through a function", "a", "Module.f(a)"],
  ["under another name", "h", bump("a")],
])("a read is not fused past a write %s", (_, read, write) => {
  const lines = [
    "a = R.exp(x)",
    "h = Module.same(a)",
    `b = R.abs(${read})`,
    `c = ${write}`,
    "d = R.add(b, R.cumsum(c))",
    "R.output(d)",
  ];
  const body = main(`x: ${V}`, define("with R.dataflow()", ...lines), "return d");
  expectSameValues(module(BUMP, helper("f", bump("p")), helper("same", "p"), body), ["zero"]);
});

test.each(["DeadCodeElimination", "FoldConstant"])(
  "%s keeps an unread call of a function that overwrites a tensor which is read later",
  (pass) => {
    const body = ["a = R.exp(x)", "unread = Module.f(a)", "return R.abs(a)"];
    expectSameValues(module(BUMP, helper("f", bump("p")), main(`x: ${V}`, ...body)), [pass]);
  },
);

import { readFileSync } from "node:fs";
import { load } from "relax-playground";
import { readLesson, tour } from "../support/tour.js";
import { importFromPage } from "../support/web-module.js";

const relax = await load();
const { judge } = await importFromPage("lessons/judge");

const named = (name) => tour.find((lesson) => lesson.name === name);
const solves = (lesson, changes) => judge(relax, lesson, { ...lesson.solution, ...changes }).solved;

/** The lesson's solution, with each pair of `edits` as a replacement in it. */
function edited(name, edits) {
  let { source } = named(name).solution;
  for (let at = 0; at < edits.length; at += 2) {
    const next = source.replaceAll(edits[at], edits[at + 1]);
    expect(next).not.toBe(source);
    source = next;
  }
  return source;
}

test("no two lessons share a name", () => {
  expect(tour.length).toBeGreaterThanOrEqual(23);
  expect(new Set(tour.map(({ name }) => name)).size).toBe(tour.length);
});

test("the names under which progress and drafts were stored still open", () => {
  const published = `first-tensor struct-info shape-errors symbolic-shapes shape-arithmetic
    normal-form dataflow-blocks tuples match-cast branches purity call-tir views pretty-printing
    structural-equality`.split(/\s+/);
  expect(published.filter((name) => !named(name))).toEqual([]);
});

describe.each(tour)("$name", (lesson) => {
  const { start, solution } = lesson;

  test("its start parses, and does not solve it", () => {
    const analysis = relax.open(start.source);
    expect(analysis.outline().hasSyntaxErrors).toBe(false);
    analysis.close();
    expect(judge(relax, lesson, start).solved).toBe(false);
  });

  test("its solution meets every goal, with no diagnostic", () => {
    const codes = relax.analyze(solution.source).diagnostics.map(({ code }) => code);
    expect(codes).toEqual(lesson.name === "dead-code" ? ["unused-binding"] : []);
    const goals = lesson.goals.map(() => ({ met: true }));
    expect(judge(relax, lesson, solution)).toEqual({ wellFormed: true, goals, solved: true });
  });

  test.each(["canonical", "compact"])("so does the solution's %s form", (view) => {
    const isAboutNesting = view === "compact" && lesson.name === "normal-form";
    const source = relax.analyze(solution.source, { view }).text;
    expect(solves(lesson, { source })).toBe(!isAboutNesting);
  });

  test("deleting the body, or everything, does not solve it", () => {
    const [, head, indent, parameter] = /^([^]*^( *)def main\(\s*(\w+)[^]*?\):\n)/m.exec(
      solution.source,
    );
    const source = `${head}${indent}    return ${parameter}\n`;
    expect(relax.analyze(source).ok).toBe(true);
    expect(solves(lesson, { source })).toBe(false);
    expect(solves(lesson, { source: "", other: "" })).toBe(false);
  });
});

test.each([
  ["first-tensor", "    z = R.nn.relu(y)\n    return z", "    return R.nn.relu(x + x)"],
  ["first-tensor", "z", "y", "main", "other"],
  ["struct-info", "axis=1", "axis=[-1]"],
  ["struct-info", "R.sum(scores, axis=1)", "R.sum(R.permute_dims(scores), axis=0)"],
  ["shape-errors", "(w)", "(w, axes=[1, 0])"],
  ["shape-errors", "(w)", "(x)", "R.matmul(x, wt)", "R.permute_dims(R.matmul(w, wt))"],
  ["symbolic-shapes", '"n"', '"batch"'],
  ["shape-arithmetic", "(n * 2, 32)", "(-1, 32)"],
  ["shape-arithmetic", "(n * 2, 32)", "(n * 2, -1)"],
  ["shape-arithmetic", "(n * 2, 32)", "R.shape([2 * n, 4 * 8])"],
  ["shape-arithmetic", "n * 2", "n + n"],
  ["normal-form", "R.add(product, x)", "product + x", "total", "lv"],
  ["dataflow-blocks", "R.output(h, a)", "g = h\n        R.output(a, g)", "(a, h)", "(g, a)"],
  ["tuples", "narrow = parts[0]\n    wide = parts[1]", "narrow, wide = parts"],
  ["tuples", "(wide, narrow)", "parts[1], narrow"],
  ["match-cast", "m = ", "count = ", "(m,)", "(count,)"],
  ["match-cast", "m = ", "n = ", "(m,)", "(n,)", '"n"', '"m"'],
  ["branches", "(x, x), axis=1", "[x, x], axis=-1"],
  [
    "purity",
    "(pure=False)",
    "",
    "    with",
    '    R.func_attr({"relax.force_pure": True})\n    with',
  ],
  ["call-tir", "cls.row_sum", "Module.row_sum", "(x,)", "x", "out_sinfo", "out_ty"],
  ["views", "relative_byte_offset=32", "relative_byte_offset=R.prim_value(4 * 8)"],
  ["views", "shape=", "", "dtype=", "", "relative_byte_offset=", ""],
  ["structural-equality", "R.subtract(x, e)", "x - e"],
  ["first-tensor", "R.nn.relu(y)", 'R.maximum(y, R.const(0, "float32"))'],
  ["running", "R.divide(e, total)", "R.exp(gaps - R.log(total))"],
  ["writing-a-kernel", "i, j in T.grid(2, 4)", "j, i in T.grid(4, 2)"],
  ["reductions", /T.min_value\([^)]*\)/g, "a[r, 0]"],
  [
    "out-of-bounds",
    /if i > 0:[^]*= a\[i\]\n/g,
    "out[i] = a[i] - T.if_then_else(i > 0, a[i - 1], T.float32(0))\n",
  ],
  ["limits-of-fusion", "R.multiply(a, a)", "R.square(a)"],
  ["constant-folding", "R.multiply(c, ratio)", "ratio * c"],
  [
    "memory-planning",
    /a = R.exp[^]*/g,
    "return R.sum(R.cos(x)) + R.sum(R.abs(x)) + R.sum(R.exp(x))\n",
  ],
])("%s accepts another solution: %j to %j", (name, ...edits) => {
  expect(solves(named(name), { source: edited(name, edits) })).toBe(true);
});

const WRONG_ANSWERS = [
  ["first-tensor", "return z", "return y"],
  ["first-tensor", "R.nn.relu(y)", "R.nn.relu(x)"],
  ["struct-info", "(4, 10)", "(10, 4)", "axis=1", "axis=0"],
  ["shape-errors", "(3, 4)", "(4, 3)", "R.permute_dims(w)", "w"],
  ["symbolic-shapes", '("n", 10)', '("m", 10)'],
  ["symbolic-shapes", '("n", 10)', "(1, 10)"],
  ["shape-arithmetic", "(n * 2, 32)", "(n, 64)"],
  ["normal-form", "    y = R.exp(total)\n    return y", "    return R.exp(total)"],
  ["dataflow-blocks", "R.add(a, h)", "R.add(a, a)"],
  ["tuples", "(wide, narrow)", "(narrow, wide)"],
  ["match-cast", "m = ", "n = ", "(m,)", "(n,)"],
  ["branches", "axis=1", "axis=0"],
  ["purity", '    R.print(y, format="y = {}")\n', ""],
  ["call-tir", "return y", "return R.sum(x, axis=1)"],
  ["views", "relative_byte_offset=32,", "# R.prim_value(32)"],
  ["views", "offset=32", "offset=16"],
  ["struct-info", "R.sum(scores, axis=1)", "R.strided_slice(R.sum(scores, axis=0), [0], [0], [4])"],
  ["shape-errors", '    b: R.Tensor((3,), "float32"),\n', "", "(h, b)", "(h, h)"],
  ["shape-errors", "(h, b)", "(h, h)"],
  ["symbolic-shapes", "(h, skip)", "(h, h)"],
  ["shape-arithmetic", "axis=0", "axis=1"],
  ["tuples", "[2]", "[4]", "(wide, narrow)", "(narrow, wide)"],
  ["match-cast", "R.exp(v)", "R.exp(v) + v"],
  ["branches", "(x, x)", "(x, R.zeros_like(x))"],
  ["branches", "R.matmul(x, w)", "R.matmul(x + x, w)"],
  ["purity", "return y", "return y + y"],
  ["call-tir", "out[i] + a[i, j]", "a[i, j]"],
  ["pretty-printing", "R.add", "R.subtract"],
  ["structural-equality", "axis=1", "axis=0"],
  ["running", "R.max(x, axis=1, keepdims=True)", "R.max(x)"],
  ["running", "R.max(x, axis=1, keepdims=True)", 'R.const(100, "float32")'],
  ["running", "R.divide(e, total)", "R.nn.softmax(x)"],
  ["writing-a-kernel", "bias[j]", "bias[i]"],
  ["writing-a-kernel", "a[i, j] + bias[j]", "a[i, j]", "return y", "return R.nn.relu(x + b)"],
  ["reductions", /T.min_value\([^)]*\)/g, "T.float32(0)"],
  ["reductions", /T.min_value\([^)]*\)/g, "T.float32(-1000)"],
  ["reductions", "T.max(out[r], a[r, c])", "a[r, c]"],
  ["out-of-bounds", "range(6)", "range(1, 6)"],
  ["out-of-bounds", "= a[i]\n", "= a[i] - a[5]\n"],
  ["legalization", "R.nn.relu", "R.exp"],
  ["fusion", "R.add(h, b)", "h"],
  ["limits-of-fusion", "R.output(y)", "R.output(h, a, y)"],
  ["limits-of-fusion", "R.multiply(a, a)", "a"],
  ["constant-folding", "(nine, five)", "(five, nine)"],
  ["constant-folding", "(nine, five)", "(c, five)", "(c, ratio)", "(ratio, nine)"],
  ["dead-code", "(private=True)", ""],
  ["dead-code", "        e = Module.energy(y)\n", ""],
  ["memory-planning", "sa + sb + sc", "sa + sb"],
  ["memory-planning", "        sa = R.sum(a)\n", "", "sa +", "R.sum(a) +"],
];

test("every lesson is tried with a wrong answer", () => {
  const tried = new Set(WRONG_ANSWERS.map(([name]) => name));
  expect(tour.map(({ name }) => name).filter((name) => !tried.has(name))).toEqual([]);
});

test.each(WRONG_ANSWERS)("%s refuses a well-formed near miss: %j to %j", (name, ...edits) => {
  const source = edited(name, edits);
  expect(relax.analyze(source).ok).toBe(true);
  expect(solves(named(name), { source })).toBe(false);
});

test.each([
  ["legalization", []],
  ["legalization", ['LegalizeOps(skip_ops=["relax.add"])']],
  ["legalization", ["NoSuchPass"]],
  ["fusion", ["LegalizeOps", "AnnotateTIROpPattern", "FuseOps"]],
  ["fusion", ["LegalizeOps", "FuseOps", "AnnotateTIROpPattern", "FuseTIR"]],
])("%s refuses the passes %j", (name, passes) => {
  expect(solves(named(name), { passes })).toBe(false);
});

test.each(["limits-of-fusion", "memory-planning"])(
  "%s is not solved by dropping passes",
  (name) => {
    expect(solves(named(name), { source: named(name).start.source, passes: [] })).toBe(false);
  },
);

test.each([
  ["branches", ["(x, x)", "(x, R.ones_like(x))"], /`result\[0, \d\]` was 1(\.0)?, and should be/],
  ["out-of-bounds", ["range(6)", "range(1, 6)"], /A trial run stopped: .*`out\[0\]`/],
  [
    "writing-a-kernel",
    [
      "for i, j",
      "while out[0, 0] == out[0, 0]:\n            out[0, 0] = a[0, 0]\n        for i, j",
      "        while",
      "        out[0, 0] = a[0, 0]\n        while",
    ],
    /A trial run stopped/,
  ],
])("%s says why the values are wrong", (name, edits, reason) => {
  const { goals } = judge(relax, named(name), { source: edited(name, edits) });
  expect(goals.at(-1).reason).toMatch(reason);
});

test("the widths that solve pretty-printing start where its hint says", () => {
  const at = (width) => solves(named("pretty-printing"), { width });
  expect([67, 68, 75, 200].map(at)).toEqual([false, true, true, false]);
});

test("copying the first program over the second does not solve structural equality", () => {
  const lesson = named("structural-equality");
  const { source } = lesson.start;
  expect(solves(lesson, { source, other: source })).toBe(false);
});

describe("a lesson's file", () => {
  const manual = readFileSync(new URL("../../docs/lessons.md", import.meta.url), "utf8");
  const [, sample] = /^````markdown\n([^]*?)^````/m.exec(manual);

  test("may be the manual's sample, saved on Windows", () => {
    const lesson = readLesson("16-sample.md", `\ufeff${sample.replaceAll("\n", "\r\n")}`);
    expect(lesson).toEqual(readLesson("sample.md", sample));
    expect(judge(relax, lesson, lesson.start).solved).toBe(false);
    expect(solves(lesson, {})).toBe(true);
  });

  test.each([
    ["## Hint", "## Clue", /no `## Hint`/],
    ["## Hint", "## Notes\n## Hint", /`## Notes` is not a section/],
    ["`values", "`worth", /is not a rule/],
    [/ `values.*/, "", /does not end in a rule/],
    ["```python", "```python view=chart", /`view=chart` is not a setting/],
    [/^# .*/, "", /no `# Title`/],
  ])("is refused with %s changed to %j", (from, to, message) => {
    expect(() => readLesson("sample.md", sample.replace(from, to))).toThrow(message);
  });
});

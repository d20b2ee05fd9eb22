import { applied, ask, at, relax } from "./cursor.js";

const kernel = (statement) => `@T.prim_func(s_tir=True)
def blur(a: T.handle, B: T.Buffer((8, 4), "float16"), scale: T.float32):
    n = T.int64()
    A = T.match_buffer(a, (n, 32))
    for i, j in T.grid(8, 4):
        with T.sblock("B"):
            vi, vj = T.axis.remap("SR", [i, j])
            ${statement}
    for k in range(n):
        A[k, 0] = 0
`;
const STORE = "B[vi, vj] = A[0, vi * 4 + vj] * scale";
const marked = (text, after) => text.replace(after, `${after}‸`);
const hovered = (text) =>
  at(text, ({ analysis, offset, text: textOf }) => {
    const hover = analysis.hover(offset);
    return hover && { ...hover, text: textOf(hover) };
  });

describe("hover", () => {
  test.each([
    ["vi * 4 +", "vi * 4 + vj", "T.int32", { low: "0", high: "31" }],
    ["B[v", "vi", "T.int32", { low: "0", high: "7" }],
    ["for i, j", "j", "T.int32", { low: "0", high: "3" }],
    ["A[k", "k", "T.int64", { low: "0", high: "n - 1" }],
    ["range(n", "n", "T.int64", undefined],
    ["] * sc", "scale", "T.float32", undefined],
    ["] = A", "A", 'T.Buffer((n, 32), "float32")', undefined],
    ["vj] * ", "scale", "T.float32", undefined],
  ])("after `%s` is on %s", (after, text, structInfo, range) => {
    const hover = hovered(marked(kernel(STORE), after));
    expect([hover.text, hover.structInfo, hover.range]).toEqual([text, structInfo, range]);
  });

  test("narrows a range by its guard", () => {
    const source = kernel("B[vi, vj] = T.if_then_else(2 <= vi, A[0, vi -‸ 2], 0)");
    expect(hovered(source).range).toEqual({ low: "0", high: "5" });
  });

  test("says what an axis and a `T.` name are", () => {
    expect(hovered(marked(kernel(STORE), "vi, v")).summary).toContain("reduces");
    expect(hovered(marked(kernel(STORE), "T.axis.re")).summary).toContain("`S` is spatial");
  });
});

describe("completion", () => {
  test.each([
    ["B[vi, vj] = ‸", ["vi", "vj", "A", "B", "n", "scale", "T"], ["k", "R"]],
    ["B[vi, v‸", ["vi", "vj"], ["k"]],
    ["B[vi, vj] = T.‸", ["exp", "if_then_else", "float32", "sblock"], ["block", "vi"]],
    ["vk = T.axis.‸", ["spatial", "remap"], ["exp"]],
    ['C = T.sblock_alloc_buffer((4,), "float32", ‸', ["scope="], ["dtype="]],
    ['B[vi, vj] = T.Cast("‸', ["float16"], ["vi"]],
  ])("of %s", (statement, offered, absent) => {
    const labels = ask("complete", kernel(statement)).items.map(({ label }) => label);
    expect(labels).toEqual(expect.arrayContaining(offered));
    expect(labels.filter((label) => absent.includes(label))).toEqual([]);
  });

  test("leaves out the names of a loop that has ended", () => {
    const { items } = ask("complete", marked(kernel(STORE), "A[k, 0] = "));
    const names = items.filter(({ kind }) => kind === "variable").map(({ label }) => label);
    expect(names).toEqual(["k", "A", "n", "scale", "B", "a"]);
  });
});

describe("references and rename", () => {
  const source = kernel(STORE);

  test.each([
    ["B[v", "vi", "row"],
    ["] = A", "A", "image"],
    ["range(n", "n", "rows"],
    ["A[k", "k", "i"],
  ])("after `%s`, %s becomes %s everywhere", (after, old, name) => {
    const everywhere = new RegExp(`\\b${old}\\b`, "g");
    const { occurrences } = ask("references", marked(source, after));
    expect(occurrences).toHaveLength(source.match(everywhere).length);
    const renamed = applied(source, ask("rename", marked(source, after), name).edits);
    expect(renamed).toBe(source.replace(everywhere, name));
    expect(relax.compare(source, renamed).equal).toBe(true);
  });

  test.each([
    ["B[v", "vj"],
    ["A[k", "n"],
    ["] = A", "B"],
    ["B[v", "range"],
    ["B[v", "T"],
  ])("after `%s`, the name %s is refused", (after, name) => {
    expect(ask("rename", marked(source, after), name).refusal).toContain(`\`${name}\``);
  });

  test("a kernel's call of another follows its name", () => {
    const module = (name) => `@I.ir_module
class Module:
    @T.prim_func
    def outer(A: T.Buffer((4,), "float32")):
        Module.${name}(A.data)

    @T.prim_func
    def ${name}(p: T.handle("float32")):
        T.evaluate(0)
`;
    const { edits } = ask("rename", marked(module("inner"), "def inn"), "fill");
    expect(applied(module("inner"), edits)).toBe(module("fill"));
  });
});

test("a kernel that nothing calls takes sizes", () => {
  const source = kernel(STORE);
  expect(at(source, ({ analysis }) => analysis.outline().symbols)).toEqual(["n"]);
  const sized = at(source, ({ analysis }) => analysis.print().text, { sizes: { n: 5 } });
  expect(sized).toContain("range(T.int64(5))");
});

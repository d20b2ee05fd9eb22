import { print, python, relax } from "../printing/print.js";

const MATMUL = python`
  @T.prim_func(s_tir=True)
  def matmul(a: T.handle, B: T.Buffer((8, 4)), c: T.handle):
      n = T.int64()
      A = T.match_buffer(a, [n, 8], dtype="float32")
      C = T.match_buffer(c, (n, 4))
      for i in T.serial(0, n):
          for j, k in T.grid(4, 8):  # all at once
              with T.sblock("C"):
                  vi = T.axis.S(n, i)
                  vj = T.axis.spatial(4, j)
                  vk = T.axis.reduce(8, k)
                  with T.init():
                      C[vi, vj] = 0
                  # the product
                  C[vi, vj] += A[vi, vk] * B[vk, vj]
`;

test("an element stays an element in a loop whose extent is not known", () => {
  const source = `N = size()\n${MATMUL.replace("T.grid(4, 8)", "T.grid(N, 8)").replace("spatial(4", "spatial(N")}`;
  expect(print(source)).toContain("T.writes(C[vi, vj])");
});

test.each([
  ["T.reads(A[N:16])"],
  ["for j in range(N, 16):", "    A[j] = 0"],
  ['with T.sblock("b", no_realize=True):', "    with T.init():", "        A[0] = 0"],
  ['with T.sblock("b", no_realize=True):', "    B = T.match_buffer(A[0:4], (4,))", "    B[0] = 0"],
  ["size(i)", "vi = T.axis.spatial(16, i)"],
  ["n: T.let[size.type] = size(i)"],
  ["B, C = T.alloc_buffer((4,)), T.alloc_buffer((4,))", "B[0] = C[0]"],
])("what is not checked stays as it was written: %s", (...lines) => {
  const body = lines.map((line) => `            ${line}\n`).join("");
  const source = python`
    from sizes import N, size
    @T.prim_func(s_tir=True)
    def f(A: T.Buffer((16,), "int32")):
        for i in range(16):
            with T.sblock("a"):
  `;
  expect(print(source + body)).toContain(body);
});

test("a constant condition keeps its dtype, so that its `if` is read again", () => {
  const source = python`
    @T.prim_func(s_tir=True)
    def f(A: T.Buffer((4,), "int32")):
        if T.likely(4):
            A[0] = 1
  `;
  expect(print(source)).toContain("if T.int32(4):");
});

test("a parameter of unknown type keeps its name when an earlier annotation uses it", () => {
  const source = python`
    @T.prim_func(s_tir=True)
    def f(b: T.Buffer(a.shape, a.dtype), a: T.void):
        T.evaluate(a)
  `;
  expect(print(source)).toBe(source);
});

test("the canonical form is TVM's, with the comments", () => {
  expect(print(MATMUL)).toBe(python`
    @T.prim_func(s_tir=True)
    def matmul(a: T.handle, B: T.Buffer((8, 4), "float32"), c: T.handle):
        n = T.int64()
        A = T.match_buffer(a, (n, 8))
        C = T.match_buffer(c, (n, 4))
        # with T.sblock("root"):
        for i, j, k in T.grid(n, 4, 8):  # all at once
            with T.sblock("C"):
                vi, vj, vk = T.axis.remap("SSR", [i, j, k])
                T.reads(A[vi, vk], B[vk, vj])
                T.writes(C[vi, vj])
                with T.init():
                    C[vi, vj] = T.float32(0.0)
                # the product
                C[vi, vj] = C[vi, vj] + A[vi, vk] * B[vk, vj]
  `);
});

/** The lines of the printed body, where `A` and `B` are 64 by 64 and `I1` holds integers. */
function bodyOf(body, options) {
  const source = `@T.prim_func(s_tir=True)
def f(A: T.Buffer((64, 64)), I1: T.Buffer((64,), "int32"), n: T.int32, B: T.Buffer((64, 64))):
${body.replace(/^/gm, "    ")}
`;
  const printed = print(source, { width: 200, dialect: "0.25", ...options });
  if (options?.view !== "tree") expect(relax.compare(source, printed).difference).toBeUndefined();
  return printed
    .split("\n")
    .slice(2, -1)
    .filter((line) => !line.includes("# with"))
    .map((line) => line.slice(4))
    .join("\n");
}

describe("inferred regions", () => {
  const regionsOf = (body) =>
    bodyOf(`for v in range(4):\n    with T.sblock("outer"):\n${body.replace(/^/gm, "        ")}`)
      .match(/T\.(reads|writes)\(.*/g)
      .slice(0, 2)
      .join(" ");

  test.each([
    ["B[v, 0] = A[v, 1] + A[v + 2, 1]", "T.reads(A[v:v + 3, 1]) T.writes(B[v, 0])"],
    [
      "for i in range(8):\n    B[v * 8 + i, i // 2] = 0.0",
      "T.reads() T.writes(B[v * 8:v * 8 + 8, 0:4])",
    ],
    ["for i in range(8):\n    B[7 - i, (i + 6) % 4] = 0.0", "T.reads() T.writes(B[0:8, 0:4])"],
    ["for i in range(8):\n    if 2 < i:\n        B[i, 0] = 0.0", "T.reads() T.writes(B[3:8, 0])"],
    ["B[v, 0] = A[v * 4, 0] + A[v * 4, 2]", "T.reads(A[v * 4, 0:3]) T.writes(B[v, 0])"],
    ["B[v, 0] = A[I1[v], 0]", "T.reads(A[I1[v], 0], I1[v]) T.writes(B[v, 0])"],
    ["for i in range(8):\n    B[I1[i], 0] = 0.0", "T.reads(I1[0:8]) T.writes(B[0:64, 0])"],
    ["x: T.let = v + 1\nB[x, 0] = 0.0", "T.reads() T.writes(B[v + 1, 0])"],
    ["x = v + 1\nB[x, 0] = 0.0", "T.reads() T.writes(B[0:64, 0])"],
    ["C = T.sblock_alloc_buffer((1,))\nC[0] = A[v, 0]", "T.reads(A[v, 0]) T.writes()"],
    ["V = T.match_buffer(B[v, 8:16], (8,))\nV[1] = 0.0", "T.reads() T.writes(B[v, 9])"],
    [
      'for i in range(8):\n    with T.sblock("inner"):\n        w = T.axis.spatial(32, v * 8 + i)\n        B[w, 0] = A[0, w]',
      "T.reads(A[0, v * 8:v * 8 + 8]) T.writes(B[v * 8:v * 8 + 8, 0])",
    ],
  ])("of %j", (body, regions) => {
    expect(regionsOf(body)).toBe(regions);
  });

  test("are left out where an opaque call takes a whole buffer", () => {
    const body =
      'for v in range(4):\n    with T.sblock("b"):\n        T.call_extern("int32", "f", B.data)';
    expect(bodyOf(body)).toBe(body);
  });
});

test.each([
  ["for i in range(4):\n    for j in range(i):\n        B[i, j] = T.float32(1.0)"],
  ["for i in range(((n + 1) // 2 * 2 + 3) // 4):\n    T.evaluate(i)"],
  ["def twice(x):\n    return x * 2\nI1[0] = twice(n)"],
  ["for i in range(n, n + 4, 2):\n    T.evaluate(i)"],
  ['for i in T.serial(4, annotations={"a": [1, "b"], "z": True}):\n    T.evaluate(0)'],
  ['for i in T.thread_binding(4, thread="threadIdx.x"):\n    T.evaluate(0)'],
  ['x = T.launch_thread("threadIdx.x", 4)\nT.evaluate(x)'],
  ['with T.launch_thread("threadIdx.x", 4) as x:\n    T.evaluate(x)\nT.evaluate(1)'],
  ["if n < 0:\n    T.evaluate(0)\nelif n < 1:\n    T.evaluate(1)\nelse:\n    T.evaluate(2)"],
  ["x: T.int32 = n\nwhile x > 0:\n    x = x - 1"],
  ['assert n > 0, ("ValueError", ["too few"])'],
  ["T.evaluate(n - (n - 1) * (n + 2) // -3)"],
  ["T.evaluate(T.Add(n, 0) + T.FloorMod(0, 2) + T.Div(n, 2))"],
  ["T.evaluate((n < 1) == (n < 2) and not (n < 3 or n < 4))"],
  ['B[0, 0] = T.max(T.float32("-inf"), T.Cast("float32", n) * T.float32(1e-05))'],
  ["B[0, 0:8:2] = T.Broadcast(T.float32(0.0), 4)"],
  [
    'C = T.alloc_shared((4,), "int8")\nD = T.decl_buffer((2,), "int16", data=C.data, scope="shared")',
  ],
  ['T.ptx.commit_group(T.tvm_access_ptr(T.type_annotation("float32"), A.data, 0, n * 2, 1))'],
])("%j prints as itself", (body) => {
  expect(bodyOf(body)).toBe(body);
});

test("no name hides another, or one that the text relies on", () => {
  expect(
    bodyOf("for range in T.serial(4):\n    for n in T.parallel(n):\n        I1[range] = n"),
  ).toBe("for range_1 in range(4):\n    for n_1 in T.parallel(n):\n        I1[range_1] = n_1");
});

test("what 0.27 spells in another way is printed so", () => {
  const body = 'x = 1.0\nwith T.sblock("b"):\n    B[0, 0:4] = A[0, 0:4] + x';
  expect(bodyOf(body, { dialect: "0.27" })).toContain("T.reads(A[0, 0:4], x.source[0])");
  expect(bodyOf(body, { dialect: "0.27" })).toContain("= A[0, T.Ramp(0, 1, 4)]");
  expect(
    bodyOf('B[0, 0] = T.call_pure_extern("float32", "f", A[0, 0:4])', { dialect: "0.27" }),
  ).toContain("A[0, T.Ramp(0, 1, 4)]");
  const intrinsic = MATMUL.replace("C[vi, vj] = 0", "T.ptx.mma.legacy(vi)");
  expect(print(intrinsic, { dialect: "0.27" })).toContain("T.ptx_legacy.mma(vi)");
  expect(bodyOf(body, { dialect: "auto" })).toContain("T.reads(A[0, 0:4], x)");
});

test("a docstring becomes comments, and a size keeps its own", () => {
  const source = MATMUL.replace(
    "    n = T.int64()",
    '    """Two\n\n    lines."""\n    n = T.int64()  # rows',
  );
  expect(print(source)).toContain(
    "):\n    # Two\n    # lines.\n    n = T.int64()  # rows\n    A =",
  );
  expect(
    bodyOf('"Short."\nfor i in range(2):\n    with T.sblock("b"):\n        B[i, 0] = 0.0'),
  ).toMatch(/^# Short\.\nfor/);
});

test("a size variable stays one where the release has them", () => {
  const source = MATMUL.replace("T.int64()", "T.int64(is_size_var=True)");
  expect(print(source)).toContain("n = T.int64(is_size_var=True)");
  expect(print(source, { dialect: "0.26" })).toContain("n = T.int64()");
});

test("Compact keeps only the regions that would not be inferred", () => {
  const compact = (source) => print(source, { view: "compact" }).match(/T\.(reads|writes).*|root/g);
  const canonical = print(MATMUL);
  expect(compact(canonical)).toBe(null);
  expect(compact(canonical.replace("T.writes(C[vi, vj])", "T.writes(C[vi, 0:4])"))).toEqual([
    "T.writes(C[vi, 0:4])",
  ]);
});

test("Tree shows each node with its dtype", () => {
  const source = python`
    @T.prim_func
    def f(A: T.Buffer((4,), "int8")):
        for i in T.parallel(4):
            A[i] = A[0] + T.int8(1)
  `;
  expect(print(source, { view: "tree" }).split("\n").slice(1).join("\n"))
    .toBe(`    param = Buffer A: int8
        extent = IntImm 4: int32
    body = For parallel i: int32
        min = IntImm 0: int32
        extent = IntImm 4: int32
        body = BufferStore A
            index = Var i: int32
            value = Add: int8
                BufferLoad A: int8
                    IntImm 0: int32
                IntImm 1: int8
`);
});

test.each(["canonical", "compact"])("the source map of the %s view reaches inside", (view) => {
  const analysis = relax.open(MATMUL);
  const { text } = analysis.print({ view });
  const pairs = analysis
    .sourceMap({ view })
    .map(({ output, source }) => [
      text.slice(output.from, output.to),
      MATMUL.slice(source.from, source.to),
    ]);
  analysis.close();
  expect(pairs).toContainEqual(["B[vk, vj]", "B[vk, vj]"]);
  expect(pairs).toContainEqual(["C[vi, vj] = T.float32(0.0)", "C[vi, vj] = 0"]);
});

/** Which release reads a spelling was found by trying it in TVM 0.25, 0.26 and 0.27. */
import { python } from "../printing/print.js";
import { relaxFunction } from "../support/programs.js";
import { applyFix, relax } from "./expectations.js";

const RELEASES = ["0.25", "0.26", "0.27"];
const T = 'R.Tensor((4, 4), "float32")';
const binding = (value, parameters = `x: ${T}`) =>
  relaxFunction(`y = ${value}\nreturn y`, parameters);
const withKernel = (parameters, body, call = "x", decorator = "(s_tir=True)") => python`
  @I.ir_module
  class Module:
      @T.prim_func${decorator}
      def copy(${parameters}):
          ${body.replaceAll("\n", "\n          ")}
      @R.function
      def main(x: ${T}):
          return ${call}
`;
const BUFFERS = 'a: T.Buffer((4, 4), "float32"), b: T.Buffer((4, 4), "float32")';
const COPY = "for i, j in T.grid(4, 4):\n    b[i, j] = a[i, j]";
const copying = (call) => withKernel(BUFFERS, COPY, call);
const inBlock = (word, decorator) =>
  withKernel(BUFFERS, `with T.${word}("one"):\n    b[0, 0] = a[0, 0]`, "x", decorator);

function releaseOf(source, options) {
  const analysis = relax.open(source, options);
  const release = analysis.release();
  analysis.close();
  return release;
}

const remarksOf = (source, options) =>
  relax.analyze(source, options).diagnostics.filter(({ code }) => code !== "unused-binding");

/** Each has the releases that read it, and whether a fix brings it to the others. */
const SPELLINGS = {
  "out_sinfo=": [binding(`R.call_dps_packed("f", (x,), out_sinfo=${T})`), ["0.25"], true],
  "out_ty=": [binding(`R.call_dps_packed("f", (x,), out_ty=${T})`), ["0.26", "0.27"], true],
  "sinfo_args=": [binding(`R.call_pure_packed("f", x, sinfo_args=${T})`), ["0.25"], true],
  "a cast's ty=": [binding(`R.match_cast(x, ty=${T})`), ["0.26", "0.27"], true],
  '"void"': [binding('R.matmul(x, x, out_dtype="void")'), ["0.25"], true],
  "R.Any, repeated": [binding("x", "x: R.Tuple(R.Any), z: R.Tuple(R.Any)"), ["0.26", "0.27"], true],
  "T.int64": [binding("x", "x: T.int64"), ["0.26", "0.27"], true],
  "a bare index": [binding("R.take(x, 1, axis=0)"), ["0.26", "0.27"], true],
  "R.Prim(value=)": [binding("x", "x: R.Prim(value=4)"), ["0.25"], false],
  "an attribute that came": [
    binding(
      "R.image.affine_grid(x, (2, 2), align_corners=False)",
      'x: R.Tensor((1, 2, 3), "float32")',
    ),
    ["0.26", "0.27"],
    false,
  ],
  "an attribute that went": [
    binding("R.layout_transform(x, lambda i, j: (j, i), axis_separators=[1])"),
    ["0.25"],
    false,
  ],
  TypeVar: [`n = TypeVar("n")\n${binding("x", "x: R.Tensor((n,))")}`, ["0.27"], false],
  "a quoted extent": [withKernel('a: T.Buffer(("n",))', "a[0] = a[1]"), ["0.26", "0.27"], false],
  "type_args=": [binding(`R.call_pure_packed("f", x, type_args=${T})`), [], true],
  "a kernel by string": [binding(`R.call_tir("f", (x,), ${T})`), [], true],
  "a bare Tensor": [binding("x", 'x: Tensor((4,), "int8")'), [], true],
  "square brackets": [binding("x", 'x: R.Tensor[(4,), "int8"]'), [], true],
  "a bare kernel": [copying(`R.call_tir(copy, (x,), ${T})`), [], true],
  "a shape and a dtype": [
    copying('R.call_tir(Module.copy, (x,), (4, 4), dtype="float32")'),
    [],
    true,
  ],
  "T.block": [inBlock("block"), [], true],
  "blocks without s_tir": [inBlock("sblock", ""), [], true],
};

describe.each(Object.entries(SPELLINGS))("%s", (_, [source, readBy, hasFix]) => {
  test("is read by Auto, with a remark if no release reads it", () => {
    const remarks = remarksOf(source).map(({ code }) => code);
    expect(remarks).toEqual(readBy.length ? [] : ["rejected-spelling"]);
    expect(releaseOf(source).version).toBe(readBy[0] ?? "0.25");
  });

  test.each(RELEASES)("has the verdict of TVM %s", (release) => {
    const errors = remarksOf(source, { release }).filter(({ severity }) => severity === "error");
    expect(errors.map(({ code }) => code)).toEqual(
      readBy.includes(release) ? [] : ["wrong-release"],
    );
    for (const { fix } of errors) {
      expect(Boolean(fix)).toBe(hasFix);
      if (!fix) continue;
      const fixed = applyFix(source, fix);
      expect(remarksOf(fixed, { release })).toEqual([]);
      expect(relax.compare(source, fixed).equal).toBe(true);
    }
  });
});

test.each([
  ["a docstring", relaxFunction('"""Copies."""\nreturn x')],
  ["an unpacked call", relaxFunction("a, b = R.split(x, 2, axis=1)\nreturn (a, b)")],
  [
    "a bare result of an in-place call",
    binding('R.call_inplace_packed("f", x, inplace_indices=[0], ty_args=(R.Any,))', "x: R.Any"),
  ],
  [
    "a quoted extent that is declared again",
    withKernel('a: T.Buffer(("n",))', "n = T.int64()\na[0] = a[n - 1]"),
  ],
  ["a dtype inside a Tuple", binding("x", "x: R.Tuple(T.int64)")],
])("%s matters only to a chosen release", (_, source) => {
  expect(remarksOf(source)).toEqual([]);
  expect(remarksOf(source, { release: "0.26" })).toMatchObject([{ code: "wrong-release" }]);
});

describe("Auto", () => {
  test("points to its evidence", () => {
    expect(releaseOf(binding("x", "x: R.Any"))).toMatchObject({
      reason: "spelling",
      evidence: { start: { line: 2, column: 15 } },
    });
    expect(releaseOf(binding("x"), { release: "0.27" })).toEqual({
      version: "0.27",
      reason: "chosen",
    });
    expect(releaseOf("Only prose.")).toBeNull();
  });

  test.each([
    ["a default that is written out", binding("R.matmul(x, x, out_dtype=None)")],
    ["R.Object", binding("x", "x: R.Object")],
    ["a TypeVar that the program does not use", `K = TypeVar("K")\n${binding("x")}`],
    ["a variable named like a spelling", binding("Shape", "Shape: R.Tensor")],
    [
      "a variable named like a kernel",
      copying("x").replace("return x", "copy = x\n        return copy"),
    ],
  ])("takes %s for no evidence", (_, source) => {
    expect(releaseOf(source)).toEqual({ version: "0.25", reason: "open" });
    expect(remarksOf(source)).toEqual([]);
  });

  test.each([
    ["a bare number beside a scalar", binding("R.add(n, 1)", 'n: R.Prim("int64")')],
    ["a scalar that is a dimension", binding("x", 'n: R.Prim("int64"), x: R.Tensor(("n",))')],
    [
      "a grid in three dimensions",
      binding("R.image.affine_grid(x, (2, 2, 2))", 'x: R.Tensor((1, 3, 4), "float32")'),
    ],
  ])("takes the release under which %s is valid", (_, source) => {
    expect(remarksOf(source)).toEqual([]);
    expect(releaseOf(source)).toEqual({ version: "0.26", reason: "validity" });
    expect(relax.analyze(source, { release: "0.25" }).ok).toBe(false);
  });

  test("keeps the faults and the references of one reading only", () => {
    const source = relaxFunction("y = R.add(x, 1)\nreturn (y, x, nothing)", 'x: R.Prim("int64")');
    const analysis = relax.open(source);
    expect(analysis.diagnostics.map(({ code }) => code)).toEqual(["undefined-name"]);
    expect(analysis.references(source.indexOf("x, 1")).occurrences).toHaveLength(3);
    analysis.close();
  });

  test.each([
    ["a list that is too long", relaxFunction("t = [0] * 10**9\nreturn x")],
    ["an operator that is not called", `f = R.exp\n${binding("f")}`],
    [
      "unreadable metadata",
      `metadata = tvm.ir.load_json("{")\n${binding('metadata["relax.expr.Constant"][0]')}`,
    ],
  ])("does not lose the error for %s by reading again", (_, source) => {
    expect(relax.analyze(source).ok).toBe(false);
  });

  test("goes by the most spellings, and remarks on the others", () => {
    const source = binding(`R.call_dps_packed("f", (x,), out_sinfo=${T})`, "x: R.Any, z: R.Any");
    expect(releaseOf(source).version).toBe("0.26");
    expect(remarksOf(source)).toMatchObject([
      { code: "rejected-spelling", fix: { edits: [{ insert: "out_ty" }] } },
    ]);
  });

  test("decides for each program of a paste", () => {
    const analysis = relax.open(`${binding("x", "x: R.Any")}\n${binding("x")}`);
    const versions = analysis.outline().programs.map(({ release }) => release.version);
    expect(versions).toEqual(["0.26", "0.25"]);
    analysis.close();
  });
});

describe("a text that tells nothing is printed for all", () => {
  test.each([
    [binding("R.matmul(x, x)"), "R.matmul(x, x, out_dtype=None)"],
    [binding("R.zeros_like(x)"), "R.zeros_like(x, dtype=None)"],
    [binding("R.prim_value(1)"), 'y: R.Prim("int64") = R.prim_value(1)'],
    [binding("R.layout_transform(x, lambda i, j: (j, i))"), "pad_value=None)"],
    [copying(`R.call_tir(Module.copy, (x,), ${T})`), "R.call_tir(cls.copy, (x,), R.Tensor("],
    [copying(`R.call_tir_inplace(Module.copy, (x, x), [1], ${T})`), "(x, x), [1], R.Tensor("],
  ])("%#", (source, part) => {
    const { text } = relax.analyze(source, { width: Infinity });
    expect(text).toContain(part);
    expect(relax.analyze(text, { width: Infinity }).text).toBe(text);
    for (const release of RELEASES) expect(remarksOf(text, { release })).toEqual([]);
  });

  test("unless a release is asked for", () => {
    for (const options of [{ dialect: "0.25" }, { release: "0.25" }])
      expect(relax.analyze(binding("R.matmul(x, x)"), options).text).toContain('out_dtype="void"');
  });

  test("or there is no such form", () => {
    const source = python`
      @I.ir_module
      class Module:
          @R.function
          def two():
              return R.prim_value(2)
          @R.function
          def main():
              return Module.two()
    `;
    expect(relax.analyze(source).text).toContain("gv: R.Prim(value=2) = cls.two()");
  });
});

test.each([
  [
    "0.25",
    'R.call_inplace_packed("f", x, inplace_indices=[0], sinfo_args=R.Object)',
    "(R.Object(),)",
  ],
  ["0.27", 'R.call_pure_packed("f", x, sinfo_args=R.Prim("int64"))', 'ty_args=(R.Prim("int64"),)'],
])("declared results are printed as TVM %s reads them", (dialect, call, part) => {
  expect(relax.analyze(binding(call, "x: R.Object"), { dialect }).text).toContain(part);
});

test.each([
  ["sinfo_args", "R.prim_value(0)"],
  ["ty_args", "0"],
])("an allocation is read as TVM prints it, with %s", (keyword, device) => {
  const operands = `R.shape([4, 4]), R.dtype("float32"), ${device}, R.str("global")`;
  const source = binding(`R.builtin.alloc_tensor(${operands}, ${keyword}=(${T},))`);
  expect(remarksOf(source)).toEqual([]);
  expect(relax.compare(source, binding(`R.builtin.alloc_tensor(${operands})`)).equal).toBe(true);
  expect(relax.analyze(source).text).not.toContain(keyword);
});

test("purity passes up a chain of old functions of any length, and round a cycle", () => {
  const member = (name, body) => relaxFunction(`y = ${body}\nreturn y`, "x: Object", name);
  const members = [
    ...Array.from({ length: 40 }, (_, i) => member(`f${i}`, `f${i + 1}(x)`)),
    member("f40", 'R.call_packed("log", f20(x), type_args=Object)'),
    member("idle", "x"),
  ];
  const source = `@I.ir_module\nclass Module:\n${members.join("").replace(/^(?=.)/gm, "    ")}`;
  const { ok, text } = relax.analyze(source);
  expect(ok).toBe(true);
  expect(text.match(/pure=False/g)).toHaveLength(41);
  expect(relax.analyze(text).ok).toBe(true);
});

test("an unknown release is refused", () => {
  expect(() => relax.analyze("", { release: "0.24" })).toThrow(RangeError);
});

describe("the fixes of an older kernel", () => {
  const kernel = (block, statement) => `@T.prim_func
def f(A: T.Buffer((4,))):
    T.func_attr({"tir.noalias": True})
    Y = T.alloc_buffer((4,))
    for i in range(4):
        with T.${block}("b"):
            vi = T.axis.spatial(4, i)
            ${statement}
            A[vi] = Y[vi]
`;

  test.each(["block", "sblock"])("with T.%s keep its meaning, in any order", (block) => {
    const source = kernel(block, "Y[vi] = 1");
    for (const pick of [0, -1]) {
      let text = source;
      while (remarksOf(text).length) {
        text = applyFix(text, remarksOf(text).at(pick).fix);
        expect(relax.compare(source, text).equal).toBe(true);
      }
      expect(text).toContain('"tirx.noalias"');
    }
  });

  test("leave T.block where a let would become a variable", () => {
    const remarks = remarksOf(kernel("block", "one = 1; Y[vi] = one"));
    expect(remarks.map(({ fix }) => Boolean(fix))).toEqual([true, false]);
  });
});

test.each([0, -1])("the fixes of the 2022 course's external call keep it valid (%d)", (pick) => {
  const source = binding('R.call_tir("env.relu", (x,), (2, 4), dtype="float32")');
  let text = source;
  while (remarksOf(text).length) {
    const fixes = remarksOf(text).flatMap(({ fix }) => fix ?? []);
    text = applyFix(text, fixes.at(pick));
    expect(relax.compare(source, text).equal).toBe(true);
  }
  expect(text).toContain("R.call_dps_packed");
});

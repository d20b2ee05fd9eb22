import { relaxFunction } from "../support/programs.js";
import { print, python, relax } from "./print.js";

const OLD = python`
  @tvm.script.ir_module
  class Module:
      @T.prim_func
      def fill(a: T.Buffer[(4,), "int8"], b: T.handle, m: T.int64):
          T.func_attr({"tir.noalias": True})
          # with T.block("root"):
          B = T.match_buffer(b, (m,), "int8")
          C = T.alloc_buffer((4,), "int8")
          with T.block("fill"):
              B[0] = a[0]

      @R.function
      def main(x: R.Tensor((4,), "int8"), s: R.Shape(["n", "n * 2"]), o: R.Object):
          n = T.int64()
          y = R.call_tir(Module.fill, (x,), R.Tensor((n,), "int8"), tir_vars=R.shape([n]))
          return o
`;

test("an old kernel gets the names of 0.25", () => {
  expect(print(OLD)).toContain(python`
    class Module:
        @T.prim_func(s_tir=True)
        def fill(a: T.Buffer((4,), "int8"), b: T.handle, m: T.int64):
            T.func_attr({"tirx.noalias": True})
            B = T.match_buffer(b, (m,), "int8")
            # with T.sblock("root"):
            C = T.sblock_alloc_buffer((4,), "int8")
            with T.sblock("fill"):
  `);
});

test("for 0.26 a kernel's scalars move before its outputs", () => {
  const text = print(OLD, { dialect: "0.26" });
  expect(text).toContain('def fill(a: T.Buffer((4,), "int8"), m: T.int64, b: T.handle):');
  expect(text).toContain('R.call_tir(cls.fill, (x, n), out_ty=R.Tensor((n,), dtype="int8"))');
  expect(text).toContain('s: R.Shape(["n", "n * 2"]), o: R.Any');
});

test("for 0.27 a signature's symbols are TypeVars", () => {
  const text = print(OLD, { dialect: "0.27" });
  expect(text).toMatch(/^n = TypeVar\("n"\)\n\n@I.ir_module/);
  expect(text).toContain('s: R.Shape([n, "n * 2"])');
  expect(text).not.toContain("T.int64()");
  expect(print(text)).toBe(text);
});

test("a symbol that a body declares keeps clear of another function's TypeVar", () => {
  const source = python`
    @I.ir_module
    class Module:
        @R.function
        def a(x: R.Tensor):
            n = T.int64()
            y = R.match_cast(x, R.Tensor((n,)))
            return y
        @R.function
        def b(x: R.Tensor(("n",))):
            return x
  `;
  expect(print(source, { dialect: "0.27" })).toContain("n_1 = T.int64()");
});

describe("buffers with symbolic dimensions", () => {
  const moduleWith = (parameters, above = "") => python`
    ${above}
    @I.ir_module
    class Module:
        @T.prim_func
        def kernel(${parameters}):
            T.evaluate(0)
        @R.function
        def main():
            return R.tuple()
  `;
  const quoted = moduleWith('A: T.Buffer(("n", "n * 2"))', "# 0.26");
  const typeVar = moduleWith('A: T.Buffer((n, "n * 2"))', 'n = TypeVar("n")');
  const matched = (dtype, two) =>
    `(A_handle: T.handle):\n        n = T.${dtype}()\n        A = T.match_buffer(A_handle, (n, n * ${two}))\n`;

  test.each(["0.25", "0.26", "0.27"])(
    "are matched in the body for %s, with the dtype that they had",
    (dialect) => {
      expect(print(quoted, { dialect })).toContain(matched("int32", "2"));
      expect(print(typeVar, { dialect })).toContain(matched("int64", "T.int64(2)"));
    },
  );
});

test("a scalar that is a dimension has one name after 0.25, and two in it", () => {
  const newer = relaxFunction("w: T.int64 = n + 1\nreturn x", "n: T.int64, x: R.Tensor((n,))");
  expect(print(newer)).toBe(python`
    @R.function
    def main(n: T.int64, x: R.Tensor((n,))) -> R.Tensor((n,)):
        w: T.int64 = n + 1
        return x
  `);
  expect(print(newer, { dialect: "0.25" })).toBe(python`
    @R.function
    def main(n_1: R.Prim(value="n"), x: R.Tensor(("n",))) -> R.Tensor(("n",)):
        n = T.int64()
        w: R.Prim(value=n + 1) = R.prim_value(n + 1)
        return x
  `);
});

test("what a dialect cannot say is reported in place", () => {
  const source = relaxFunction("return size", "size: R.Prim(value=4)");
  const unspelled = (dialect) =>
    relax.analyze(source, { dialect }).diagnostics.filter(({ code }) => code === "no-spelling");
  expect(unspelled("0.25")).toEqual([]);
  expect(unspelled("0.26")).toMatchObject([{ range: { start: { line: 2, column: 10 } } }]);
});

test.each([
  ...["R", "T", "I"].map((name) => [
    `a lone function ${name} that names itself`,
    `@R.function\ndef ${name}(x: R.Tensor) -> R.Object:\n    y = cls.${name}\n    return y\n`,
  ]),
])("%s is printed so that it reads back", (_, source) => {
  const text = print(source);
  expect(relax.analyze(text).ok).toBe(true);
  expect(print(text)).toBe(text);
});

test.each(["R.prim_value(1)", "R.tuple(x)"])(
  "%s in place of a function stays spelled out",
  (value) => {
    const source = python`
    @R.function(pure=False)
    def f(x: R.Any):
        return R.call_builtin_with_ctx(${value}, (x,), ty_args=R.Any())
  `;
    expect(print(source)).toContain(`R.call_builtin_with_ctx(${value}, `);
  },
);

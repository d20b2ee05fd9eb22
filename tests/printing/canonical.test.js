import { lines, relaxFunction } from "../support/programs.js";
import { print, python, relax } from "./print.js";

const bodyOf = (source, options) =>
  print(source, options)
    .split("\n")
    .slice(2, -1)
    .map((line) => line.trim());

const valueOf = (value) =>
  bodyOf(relaxFunction(`y = ${value}\nreturn x`, "x: R.Object"), { width: 200 })[0].split(" = ")[1];

test("a module has TVM's imports, order and declarations", () => {
  const source = python`
    @I.ir_module
    class Net:
        @R.function
        def main(x: R.Tensor(("n",), "int8")):
            R.func_attr({"b": 1, "a": [True, None]})
            return Net.twice(x)
        @R.function(private=True)
        def twice(x: R.Tensor) -> R.Tensor:
            return x + x
        outside = R.ExternFunc("outside")
        I.module_attrs({"version": 2})
  `;
  expect(relax.analyze(source).text).toBe(python`
    # from tvm.script import ir as I
    # from tvm.script import tirx as T
    # from tvm.tirx.layout import Axis
    # from tvm.script import relax as R

    @I.ir_module
    class Net:
        I.module_attrs({"version": 2})

        outside = R.ExternFunc("outside")

        @R.function(private=True)
        def twice(x: R.Tensor) -> R.Tensor:
            gv: R.Tensor = R.add(x, x)
            return gv

        @R.function
        def main(x: R.Tensor(("n",), dtype="int8")) -> R.Tensor:
            n = T.int64()
            R.func_attr({"a": [True, None], "b": 1})
            cls = Net
            gv: R.Tensor = cls.twice(x)
            return gv
  `);
});

describe("the outermost bracket breaks first", () => {
  const source = relaxFunction("y = R.sum(x, [0, 1])\nreturn x", "x: R.Tensor(ndim=3)");
  const binding = (width) => print(source, { width }).match(/^ {4}y:[^]*\n(?= {4}return)/m)[0];

  test.each([
    [63, "    y: R.Tensor(ndim=1) = R.sum(x, axis=[0, 1], keepdims=False)\n"],
    [62, "    y: R.Tensor(ndim=1) = R.sum(\n        x, axis=[0, 1], keepdims=False\n    )\n"],
    [
      37,
      "    y: R.Tensor(ndim=1) = R.sum(\n        x,\n        axis=[0, 1],\n        keepdims=False,\n    )\n",
    ],
  ])("at width %i", (width, expected) => expect(binding(width)).toBe(expected));

  test("and the annotation stays whole while it can", () => {
    expect(binding(31)).toMatch(/^ {4}y: R.Tensor\(ndim=1\) = \(\n {8}R.sum\(\n/);
    expect(binding(26)).toMatch(/^ {4}y: R.Tensor\(\n {8}ndim=1\n {4}\) = R.sum\(\n/);
  });
});

test("width counts columns", () => {
  const fits = (name) =>
    print(relaxFunction(`return R.tuple()`, `${name}: R.Object`), { width: 36 }).includes(
      "Object)",
    );
  expect(["abcd", "abcde", "éééé", "张量", "张量a"].map(fits)).toEqual([
    true,
    false,
    true,
    true,
    false,
  ]);
});

test.each([
  ['R.const(0.10000000000000001, "float32")', 'R.const(0.1, "float32")'],
  ['R.const(1e-7, "float64")', 'R.const(1e-07, "float64")'],
  ['R.const(float("-inf"), "float16")', 'R.const(float("-inf"), "float16")'],
  ['R.const([[1, 2]], "uint8")', 'R.const([[1, 2]], "uint8")'],
  ["R.prim_value(T.int32(3))", "R.prim_value(T.int32(3))"],
  ["R.prim_value(T.bool(True))", "R.prim_value(T.bool(True))"],
  ["R.str('a\\tb\\x1b\\\\')", 'R.str("a\\tb\\x1b\\\\")'],
  ["(x,)", "(x,)"],
])("%s is printed as %s", (value, expected) => expect(valueOf(value)).toBe(expected));

test("a tuple is spelled `R.tuple` where TVM does not convert Python's own", () => {
  const body = "y = f((x, (x,)))\nz = R.match_cast((x,), R.Tuple(R.Object))\nreturn x";
  const text = print(relaxFunction(body, "x: R.Object, f: R.Callable((R.Object,), R.Object)"));
  expect(text).toContain("f(R.tuple(x, R.tuple(x)))");
  expect(text).toContain("R.match_cast(R.tuple(x), ");
});

test("names that clash get a suffix, and branches may share one", () => {
  const body = python`
    x = x
    x_1 = x
    float = x_1
    if c:
        t = float
        r = t
    else:
        t = x
        r = t
    return r
  `;
  const source = relaxFunction(body, 'x: R.Object, c: R.Prim("bool")');
  const names = bodyOf(source).flatMap((line) => line.match(/^\w+(?=: )/) ?? []);
  expect(names).toEqual(["x_1", "x_1_1", "float_1", "t", "r", "t", "r"]);
});

test("one name can be bound very often", () => {
  const source = relaxFunction(`${lines(50_000, () => "x = x")}\nreturn x`, "x: R.Object");
  expect(relax.analyze(source).text).toMatch(/return x_50000\n$/);
});

test("comments stay with their statements, also when functions change places", () => {
  const source = python`
    @I.ir_module
    class Module:
        # about main
        @R.function
        def main(x: R.Tensor(("n",))):  # signature
            n = T.int64()  # batch
            with R.dataflow():  # pure
                # above
                y = R.exp(  # inside
                    R.abs(x)
                )  # after
                R.output(y)
                # end of the block
            return y
            # end of main

        # about first
        @R.function
        def first(x: R.Object):
            return x
  `;
  expect(print(source)).toBe(python`
    @I.ir_module
    class Module:
        # about first
        @R.function
        def first(x: R.Object) -> R.Object:
            return x

        # about main
        @R.function
        def main(x: R.Tensor(("n",))) -> R.Tensor(("n",)):  # signature
            n = T.int64()  # batch
            with R.dataflow():  # pure
                # above
                lv: R.Tensor((n,)) = R.abs(x)
                # inside
                y: R.Tensor((n,)) = R.exp(lv)  # after
                R.output(y)
                # end of the block
            return y
            # end of main
  `);
});

test("comments at odd indentation settle in one print", () => {
  const source = python`
    @I.ir_module
    class Module:
        I.module_attrs({"a": 1})
            # deeper
        @R.function
        def main(x: R.Object):
            return x
    # at the margin
            # inside again
  `;
  expect(print(source).match(/#.*/g)).toEqual(["# deeper", "# at the margin", "# inside again"]);
});

test("what could not be read stands as written, without an annotation", () => {
  const source = relaxFunction("y = R.add(x,   oops)\nz = R.exp(x)\nreturn z", "x: R.Tensor");
  const { ok, text } = relax.analyze(source);
  expect(ok).toBe(false);
  expect(text).toContain("    y = R.add(x,   oops)\n    z: R.Tensor = R.exp(x)\n");
});

test("a lone function names its absent module, and omitted constants are noted", () => {
  const body =
    'y = R.call_tir(cls.k, (metadata["relax.expr.Constant"][3],), R.Tensor((2,), "int8"))';
  const text = print(relaxFunction(`${body}\nreturn y`), { width: 200 });
  expect(text).toContain('R.call_tir(Module.k, (metadata["relax.expr.Constant"][3],), ');
  expect(text).toMatch(/\n\n# Metadata omitted\..*\n$/);
});

test("output that explodes is refused, and the Compact view still shows the program", () => {
  const body = `t = (x, x)\n${lines(12, () => "t = (t, t)")}\n${lines(200, () => "u = t")}`;
  const source = relaxFunction(`${body}\nreturn x`);
  const { ok, text, diagnostics } = relax.analyze(source);
  expect({ ok, text }).toEqual({ ok: false, text: "" });
  expect(diagnostics.map(({ code }) => code)).toContain("limit-exceeded");
  expect(relax.analyze(source, { view: "compact" }).ok).toBe(true);
});

import { python, relax } from "../printing/print.js";

const warningsOf = (source) => {
  const { ok, diagnostics } = relax.analyze(source);
  expect(ok).toBe(true);
  return diagnostics.filter(({ severity }) => severity === "warning").map(({ message }) => message);
};

describe("a reduction", () => {
  const sum = ({ before = "", init = "", update = "B[0] = B[0] + A[vk]" }) => python`
    @T.prim_func(s_tir=True)
    def f(A: T.Buffer((8,), "float32"), B: T.Buffer((1,), "float32")):
        ${before}
        for k in range(8):
            with T.sblock("sum"):
                vk = T.axis.reduce(8, k)
                ${init}
                ${update}
  `;

  test("is warned of if nothing gave its output a first value", () => {
    expect(warningsOf(sum({}))).toEqual([
      "this reduction has no `T.init`, and nothing wrote `B` before it",
    ]);
  });

  test.each([
    { init: "with T.init(): B[0] = 0.0" },
    { init: "if vk == 0: B[0] = 0.0" },
    { before: "B[0] = 0.0" },
    { before: 'T.call_extern("int32", "clear", B.data)' },
    { update: "B[0] = T.if_then_else(vk == 0, 0.0, B[0]) + A[vk]" },
    { update: "B[0] = A[vk]" },
  ])("is not warned of with %j", (parts) => {
    expect(warningsOf(sum(parts))).toEqual([]);
  });
});

describe("an output", () => {
  const kernel = (body) => python`
    @T.prim_func(s_tir=True)
    def f(A: T.Buffer((8,)), B: T.Buffer((8,)), C: T.Buffer((8,))):
        ${body}
  `;
  const called = (body) => `@I.ir_module
class Module:
${kernel(body).replace(/^(?=.)/gm, "    ")}
    @R.function
    def main(x: R.Tensor((8,), "float32")):
        return R.call_tir(Module.f, (x,), [R.Tensor((8,), "float32"), R.Tensor((8,), "float32")])
`;
  const unwritten = (...names) => names.map((name) => `the output \`${name}\` is never written`);

  test("is what a call declares", () => {
    expect(warningsOf(called("C[0] = B[0]"))).toEqual(unwritten("B"));
    expect(warningsOf(called("A[0] = 0.0"))).toEqual(unwritten("B", "C"));
  });

  test("comes last, and is not read, where nothing calls the kernel", () => {
    expect(warningsOf(kernel("B[0] = A[0]"))).toEqual(unwritten("C"));
    expect(warningsOf(kernel("C[0] = A[0]"))).toEqual([]);
    expect(warningsOf(kernel("A[0] = B[0] + C[0]"))).toEqual([]);
  });

  test.each([
    'T.call_extern("int32", "fill", C.data)',
    "D = T.decl_buffer((8,), data=C.data); D[0] = 0.0",
    'with T.sblock("b"): V = T.match_buffer(C[0:4], (4,)); V[0] = 0.0',
  ])("counts as written by %s", (body) => {
    expect(warningsOf(kernel(body))).toEqual([]);
  });
});

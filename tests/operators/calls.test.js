/** Calls of kernels, functions and external functions, and operators on DTensors. */
import { analyzeCall, relax, rows } from "./rules.js";

const vector = (extent, dtype = "float32") => `R.Tensor((${extent},), "${dtype}")`;

const MEMBERS = `
    I.module_global_infos({"mesh": [R.device_mesh((2, 2), I.Range(0, 4)), R.device_mesh((2,), I.Range(4, 6))]})

    @T.prim_func
    def add(a: T.handle, b: T.handle, c: T.handle):
        n = T.int64()
        A = T.match_buffer(a, (n,))
        B = T.match_buffer(b, (n,))
        C = T.match_buffer(c, (n,))
        T.evaluate(0)

    @T.prim_func
    def head(A: T.Buffer((4,)), b: T.handle, k: T.int64):
        B = T.match_buffer(b, (k,))
        T.evaluate(0)

    @T.prim_func
    def clear(A: T.Buffer((4,))):
        T.evaluate(0)

    @R.function
    def twice(a: ${vector('"n"')}, b: ${vector('"n"')}):
        return R.concat((a, b))
`;
const VECTORS = `x: ${vector(4)}, z: ${vector(5)}, u: ${vector('"m"')}`;

function inModule(parameters, call, dialect = "0.25") {
  const main = `    @R.function\n    def main(${parameters}):\n        cls = Module\n        y = ${call}\n        return y\n`;
  const source = `@I.ir_module\nclass Module:${MEMBERS}\n${main}`;
  const { text, diagnostics } = relax.analyze(source, { width: 1000, dialect });
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const verdict = errors.map((e) => `${e.beyondTvm ? "beyond " : ""}${e.code}`).join(", ");
  return { text, errors, verdict: verdict || "accepted", line: /^ +(y\b.*)$/m.exec(text)?.[1] };
}

describe("a call is matched against its callee", () => {
  test.each(
    rows(`
    R.call_tir(cls.add, (x, x), ${vector(4)}) | accepted
    R.call_tir(cls.add, (x, u), ${vector(4)}) | accepted
    R.call_tir(cls.add, (u, x), ${vector(4)}) | kernel-output
    R.call_tir(cls.add, (x, x), ${vector(4, "int8")}) | kernel-output
    R.call_tir(cls.add, (x, x), R.Tensor(ndim=1)) | kernel-output
    R.call_tir(cls.add, x, ${vector(4)}) | call-arity
    R.call_tir(cls.head, z, ${vector(2)}, [2]) | call-argument
    R.call_tir(cls.head, x, ${vector(2)}, [2]) | accepted
    R.call_tir(cls.add, (x, z), ${vector(4)}) | beyond call-argument
    R.call_tir(cls.head, x, ${vector(2)}, [3]) | beyond call-argument
    R.call_tir(cls.twice, x, ${vector(4)}) | beyond bad-callee
    R.call_tir(x, x, ${vector(4)}) | bad-callee
    R.call_tir_inplace(cls.clear, x, 0, ${vector(4)}) | accepted
    R.call_tir_inplace(cls.clear, x, -1, ${vector(4)}) | in-place-mismatch
    R.call_tir_inplace(cls.clear, x, 0, ${vector(5)}) | in-place-mismatch
    R.call_inplace_packed("f", x, z, inplace_indices=[1], sinfo_args=${vector(4)}) | in-place-mismatch
    cls.twice(x, u) | accepted
    cls.twice(x) | call-arity
    cls.twice(x, (x,)) | call-argument
    cls.twice(x, z) | beyond call-argument
    cls.twice(x, b=x) | unknown-keyword
    x(x) | bad-callee`),
  )("%s: %s", (call, verdict) => {
    expect(inModule(VECTORS, call).verdict).toBe(verdict);
  });

  test("the result has the callee's variables bound", () => {
    expect(inModule(VECTORS, "cls.twice(x, x)").line).toContain("y: R.Tensor((8,)");
  });

  test("a clash names both values and points to both places", () => {
    const [error] = inModule(VECTORS, `R.call_tir(cls.add, (x, z), ${vector(4)})`).errors;
    expect(error.message).toMatch(/^`z` does not fit parameter `B` of `add`.* 4 .* 5 /);
    expect(error.related).toHaveLength(2);
  });
});

describe("spellings", () => {
  const FOUR = 'R.Tensor((4,), dtype="float32")';

  test.each(
    rows(`
    R.call_tir(add, (x, x), (4,), dtype="float32") | R.call_tir(cls.add, (x, x), out_sinfo=${FOUR})
    R.call_tir("f", x, ((4,), (4,)), "float32") | R.call_dps_packed("f", (x,), out_sinfo=[${FOUR}, ${FOUR}])
    R.call_pure_packed("f", x, type_args=${FOUR}) | R.call_pure_packed("f", x, sinfo_args=(${FOUR},))
    R.call_pure_packed("f", x) | R.call_pure_packed("f", x, sinfo_args=())
    R.call_py_func(R.str("f"), (x, x), sinfo_args=(${FOUR},)) | R.call_py_func(R.str("f"), x, x, out_sinfo=${FOUR})
    R.nn.pad(x, [1, 1], 2.0, "constant") | R.nn.pad(x, pad_width=[1, 1], pad_value=2.0, pad_mode="constant")
    R.nn.pad(x, R.const(2, "int32"), pad_width=[1, 1]) | R.nn.pad(x, pad_width=[1, 1], pad_value=2.0, pad_mode="constant")
    R.grad.no_grad((x, z)) | R.grad.no_grad(R.tuple(x, z))
    R.ccl.allgather(x, R.prim_value(2)) | R.ccl.allgather(x, num_workers=2, in_group=True)
    R.hint_on_device(x, R.device(dev_type=2, dev_id=1)) | R.hint_on_device(x, R.device(device_type=2, index=1), "global")`),
  )("%s is read, and printed for 0.25", (call, printed) => {
    expect(inModule(VECTORS, call).line.replace(/^.*? = /, "")).toBe(printed);
  });

  test("from 0.26 a kernel's scalars come before its outputs", () => {
    const { text, line } = inModule(VECTORS, `R.call_tir(cls.head, x, ${vector(2)}, [2])`, "0.26");
    expect(line).toContain("R.call_tir(cls.head, (x, 2), out_ty=");
    expect(text).toMatch(/def head\(A: [^\n]*, k: T.int64, b: T.handle\)/);
    expect(relax.analyze(text).ok).toBe(true);
  });

  test("the values of an assertion are printed as the list that TVM reads", () => {
    const { source } = analyzeCall("c: bool[]", '!R.assert_op(c, c, c, format="{} {}")');
    expect(relax.analyze(source).text).toContain('R.assert_op(c, [c, c], format=R.str("{} {}"))');
  });

  test("a tuple that is printed stays one value", () => {
    const { source } = analyzeCall("c: bool[]", "!R.print(R.tuple(c, c))");
    expect(relax.analyze(source).text).toContain("R.print(R.tuple(c, c), format=");
  });

  test("an inspection is printed as its sugar", () => {
    expect(analyzeCall("x: R.Tensor", "x.dtype.bits").printed).toBe("x.dtype.bits");
  });

  test("a grid that a release would read otherwise is reported", () => {
    const call = ["x: f32[1, 3, 8, 8]; g: f32[1, 5, 6, 2]", "R.image.grid_sample(x, g)"];
    expect(analyzeCall(...call, "0.25").diagnostics).toEqual([]);
    const printed = relax.analyze(analyzeCall(...call).source, { dialect: "0.26" });
    expect(printed.diagnostics.map(({ code }) => code)).toEqual(["no-spelling"]);
  });
});

test("a view's message gives both sizes", () => {
  const { errors } = analyzeCall("x: f32[16]", "R.memory.view(x, (32,))");
  expect(errors[0].message).toBe("the view needs 128 bytes, but `x` has only 64");
});

describe("operators place their results on the mesh", () => {
  const on = (shape, placement, mesh = 0) =>
    `R.DTensor(${shape}, "float32", "mesh[${mesh}]", "${placement}")`;
  const parameters = [
    `a: ${on("(4, 6)", "S[0], S[1]")}`,
    `b: ${on("(6, 8)", "R, S[1]")}`,
    `c: ${on("(4, 6)", "R, S[0]")}`,
    `d: ${on("(6,)", "R", 1)}`,
    `t: ${vector(6)}`,
  ].join(", ");

  test.each(
    rows(`
    R.exp(a) | S[0], S[1]
    R.matmul(a, b) | S[0], S[1]
    R.permute_dims(a) | S[1], S[0]
    R.sum(a, axis=0) | R, S[0]
    R.nn.softmax(a) | S[0], R
    R.reshape(b, (2, 3, 8)) | R, S[2]
    R.ccl.allreduce(a) | R, R
    R.dist.redistribute_replica_to_shard(d, 2, 0) | S[0]
    R.add(a, c) | distributed-operand
    R.add(a, d) | distributed-operand
    R.add(a, t) | distributed-operand
    R.flatten(a) | distributed-operand
    R.dist.annotate_sharding(t, "mesh[1]", "S[1]") | beyond distributed-operand`),
  )("%s: %s", (call, expected) => {
    const { errors, verdict, line } = inModule(parameters, call);
    expect(errors.length ? verdict : /"([^"]*)"\) = /.exec(line)[1]).toBe(expected);
  });
});

test("a view whose size comes from a Shape is held to its tensor", () => {
  const source = `@R.function
def main(x: R.Tensor((0,), "float32"), s: R.Shape(["n"])):
    n = T.int64()
    return R.memory.view(x, R.shape([n]), relative_byte_offset=8)
`;
  expect(relax.analyze(source).diagnostics).toMatchObject([{ code: "view-out-of-bounds" }]);
});

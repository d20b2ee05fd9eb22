import { load } from "relax-playground";
import { lines } from "../support/programs.js";
import { BUMP_KERNEL, dataflow, def, helper, impure, local, moduleOf, N, V } from "./programs.js";

const relax = await load();
const errorsOf = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error");

/** The printed result, which reads back, and the remarks as "binding: message". */
function apply(source, pass) {
  const pipeline = relax.pipeline(source, [pass], { verify: true });
  expect(errorsOf(pipeline)).toEqual([]);
  const { text } = pipeline.step().print({ width: 300 });
  const remarks = pipeline
    .step()
    .remarks()
    .map((r) => `${r.binding ?? r.member}: ${r.message}`);
  const { changed } = pipeline.steps[1];
  pipeline.close();
  expect(errorsOf(relax.analyze(text))).toEqual([]);
  return { text, remarks, changed };
}

function expectResult(source, pass, expected) {
  const result = apply(source, pass);
  expect(relax.compare(result.text, expected).message).toBe("The programs are structurally equal.");
  return result;
}

function expectSameValues(source, pass) {
  const result = apply(source, pass);
  const [before, after] = [source, result.text].map((text) => relax.run(text, { entry: "main" }));
  expect([errorsOf(before), errorsOf(after)]).toEqual([[], []]);
  expect(after.value).toEqual(before.value);
  return result;
}

function expectUnchanged(source, pass, remark) {
  expect(apply(source, pass)).toMatchObject({ changed: false, remarks: remark ? [remark] : [] });
}

const failure = (source, pass) => errorsOf(relax.transform(source, [pass]))[0];
const CONDITION = `x: ${V}, c: R.Tensor((), "bool")`;
const bump = (name) => `R.call_tir_inplace(Module.bump, (${name},), [0], out_sinfo=${V})`;

describe("CanonicalizeBindings", () => {
  const PASS = "CanonicalizeBindings";

  test("removes aliases, known fields and casts that learn nothing", () => {
    const body = `a = x\nt = (a, a)\nb = t[1]\nc = R.match_cast(b, ${V})\nd = R.exp(c)\nreturn d`;
    const { remarks } = expectResult(def(body), PASS, def("t = (x, x)\nd = R.exp(x)\nreturn d"));
    expect(remarks).toEqual([
      "a: removed: it only renames `x`",
      "b: removed: this field is `x`",
      "c: removed: the cast learns nothing about `x`",
    ]);
  });

  test("keeps the name of an output, and no output that is not needed", () => {
    const before = dataflow("a = R.exp(x)\nb = R.abs(a)\nout = b\nR.output(a, out)");
    const after = dataflow("a = R.exp(x)\nout = R.abs(a)\nR.output(out)");
    const { text } = expectResult(def(`${before}\nreturn out`), PASS, def(`${after}\nreturn out`));
    expect(text).toContain("R.output(out)");
  });

  test("writes a symbol for another that a cast equates with it, within the branch alone", () => {
    const body = `m = T.int64()\nif c:\n    y = R.match_cast(x, R.Tensor((m,), "float32"))\n    z = R.reshape(y, (m,))\nelse:\n    z = x\nreturn z`;
    const { text } = expectSameValues(def(body, `x: ${N}, c: R.Tensor((), "bool")`), PASS);
    expect(text).toContain("R.reshape(x, R.shape([n]))");
  });

  test("keeps a field whose kind only a cast has shown", () => {
    const body = `t = (x,)\nu = R.match_cast(t, R.Tuple(${V}))\ny = u[0]\nz = R.exp(y)\nreturn z`;
    expectUnchanged(
      def(body, "x: R.Object"),
      PASS,
      "y: kept: more is known of it than of the variable that it stands for",
    );
  });

  test("reports casts that cannot both hold", () => {
    const cast = (size) => `R.match_cast(x, R.Tensor((${size},), "float32"))`;
    const source = def(
      `n = T.int64()\na = R.match_cast(y, R.Tensor((n,), "float32"))\nb = R.match_cast(z, R.Tensor((n,), "float32"))\nc = ${cast("n")}\nreturn (a, b, c)`,
      `x: ${N}, y: ${V}, z: R.Tensor((5,), "float32")`,
    );
    expect(failure(source, PASS)).toMatchObject({
      code: "revealed-fault",
      range: { start: { line: 5 } },
    });
  });

  test("refuses tuples that double at each binding", () => {
    const body = `t0 = x\n${lines(60, (i) => `o${i}: R.Object = t${i}\nt${i + 1} = (o${i}, o${i})`)}\nreturn t60`;
    expect(failure(def(body), PASS).code).toBe("limit-exceeded");
  });
});

describe("EliminateCommonSubexpr", () => {
  const PASS = "EliminateCommonSubexpr";

  test("follows a chain of repeats, and compares attributes and constants by value", () => {
    const chain = (a, b) =>
      `${a} = R.add(x, R.const(1.0, "float32"))\n${b} = R.sum(${a}, axis=[0])`;
    const last = "e = R.sum(a, axis=[0], keepdims=True)";
    expectResult(
      def(`${chain("a", "b")}\n${chain("c", "d")}\n${last}\nreturn (b, d, e)`),
      PASS,
      def(`${chain("a", "b")}\nc = a\nd = b\n${last}\nreturn (b, b, e)`),
    );
  });

  test("reuses nothing from a branch, or from a block that has ended", () => {
    const branches = "if c:\n    a = R.exp(x)\nelse:\n    a = R.abs(x)";
    const block = dataflow("b = R.exp(x)\nd = R.add(a, b)\nR.output(d)");
    expectUnchanged(def(`${branches}\n${block}\ne = R.exp(x)\nreturn (d, e)`, CONDITION), PASS);
  });

  test("merges two `if`s that differ only in names", () => {
    const choice = (name, inner) =>
      `if c:\n    ${inner} = R.exp(x)\n    ${name} = R.abs(${inner})\nelse:\n    ${name} = x`;
    const { text } = apply(
      def(`${choice("a", "p")}\n${choice("b", "q")}\nreturn (a, b)`, CONDITION),
      PASS,
    );
    expect(text).toContain("return (a, a)");
  });

  test.each([
    ["an effect", `R.call_packed("f", x, sinfo_args=${V})`, PASS, "`f` has an effect"],
    [
      "an allocation",
      'R.builtin.alloc_tensor(R.shape([4]), "float32", 0)',
      PASS,
      "each allocation gives memory of its own",
    ],
    ["a tuple under call_only", "(x, x)", `${PASS}(True)`, "it is no call, and `call_only` is set"],
  ])("keeps %s", (_, value, pass, reason) => {
    const source = impure(`a = ${value}\nb = ${value}\nreturn (a, b)`);
    expectUnchanged(source, pass, `b: kept, though it repeats \`a\`: ${reason}`);
  });

  test("keeps a repeat of what is overwritten in between", () => {
    const body = `y = R.abs(x)\na = R.exp(y)\nz = ${bump("y")}\nb = R.exp(y)\nreturn (a, b, z)`;
    expect(expectSameValues(moduleOf(BUMP_KERNEL, def(body)), PASS).changed).toBe(false);
  });
});

describe("DeadCodeElimination", () => {
  const PASS = "DeadCodeElimination";

  test("removes chains, and keeps effects and casts", () => {
    const kept = `c = R.match_cast(x, ${V})\nd = R.call_packed("f", x, sinfo_args=${V})\nreturn x`;
    const { remarks } = expectResult(
      impure(`a = R.exp(x)\nb = R.abs(a)\n${kept}`),
      PASS,
      impure(kept),
    );
    expect(remarks).toEqual([
      "a: removed: only dead code reads it",
      "b: removed: nothing reads it",
      "c: kept: it checks its value, or gives symbolic variables theirs",
      "d: kept: `f` has an effect",
    ]);
  });

  test("removes the members that only dead code calls, unless they are entries", () => {
    const f = helper("f", "return R.exp(x)", undefined, V);
    const source = moduleOf(BUMP_KERNEL, f, def("a = Module.f(x)\nreturn x"));
    expectResult(source, PASS, moduleOf(def("return x")));
    expectResult(source, `${PASS}(["f"])`, moduleOf(f, def("return x")));
    expect(failure(source, `${PASS}(["mian"])`).help).toBe("Did you mean `main`?");
  });

  test("keeps a kernel that a kernel calls", () => {
    const caller = `@T.prim_func(s_tir=True)\ndef outer(A: T.Buffer((4,), "float32")):\n    Module.bump(A.data)\n`;
    expect(apply(moduleOf(BUMP_KERNEL, caller), PASS).changed).toBe(false);
  });

  test("keeps an in-place call on a tensor that is read later", () => {
    const source = moduleOf(BUMP_KERNEL, def(`y = R.abs(x)\nz = ${bump("y")}\nreturn y`));
    expectUnchanged(source, PASS, "z: kept: `bump` overwrites a tensor that is read later");
  });

  test("trusts what a function that was not pasted is used as", () => {
    expectUnchanged(def("return R.exp(absent(x))"), PASS);
  });

  test("keeps a lone function that is private", () => {
    expectUnchanged(helper("f", "return x"), PASS);
  });
});

describe("BindSymbolicVars", () => {
  const two = moduleOf(
    def("return R.concat((x, x))", `x: ${N}`),
    def("return x", `x: ${N}`, "other"),
  );

  test("infers shapes again, in every function or in one", () => {
    const [main, other] = [def("return R.concat((x, x))"), def("return x", undefined, "other")];
    expectResult(two, 'BindSymbolicVars({"n": 4})', moduleOf(main, other));
    expectResult(
      two,
      'BindSymbolicVars({"n": 4}, "main")',
      moduleOf(main, def("return x", `x: ${N}`, "other")),
    );
  });

  test.each([
    ['{"nn": 4}', "the module has no symbolic variable of that name"],
    ['{"n": -1}', "cannot give `n` the value -1, as it is a dimension"],
    ['{"n": 4}, "third"', "the module has no function of that name"],
  ])("refuses %s", (written, message) => {
    expect(failure(two, `BindSymbolicVars(${written})`).message).toContain(message);
  });

  test("reports a call that the value makes wrong, on its line", () => {
    const source = def("y = R.add(x, z)\nreturn y", `x: ${N}, z: ${V}`);
    expect(failure(source, 'BindSymbolicVars({"n": 5})')).toMatchObject({
      message: expect.stringMatching(/^in `BindSymbolicVars`, /),
      range: { start: { line: 3 } },
    });
  });
});

describe("ConvertToDataflow", () => {
  const source = impure("a = R.exp(x)\nb = R.abs(a)\nR.print(b)\nc = R.exp(b)\nreturn c");
  const first = dataflow("a = R.exp(x)\nb = R.abs(a)\nR.output(b)");

  test("leaves out effects, and runs shorter than min_size", () => {
    const { remarks } = expectResult(
      source,
      "ConvertToDataflow",
      impure(`${first}\nR.print(b)\nc = R.exp(b)\nreturn c`),
    );
    expect(remarks.map((remark) => remark.replace(/^\w+: /, ""))).toEqual([
      "starts a dataflow block of 2 bindings",
      "stays outside: `R.print` has an effect",
      "stays outside: a lone pure binding is less than `min_size` asks for",
    ]);
    const second = dataflow("c = R.exp(b)\nR.output(c)");
    expectResult(
      source,
      "ConvertToDataflow(min_size=1)",
      impure(`${first}\nR.print(b)\n${second}\nreturn c`),
    );
  });
});

describe("DecomposeOpsForInference", () => {
  const PASS = "DecomposeOpsForInference";
  const norm = (training) =>
    def(
      `v = R.exp(w)\ny = R.nn.batch_norm(x, w, w, w, v, axis=-1, training=${training})\nreturn y[0]`,
      `x: R.Tensor((2, 3, 4), "float32"), w: ${V}`,
    );

  test("keeps the values of batch_norm at inference, and warns of training", () => {
    const { text } = apply(norm("False"), PASS);
    expect(text).not.toContain("batch_norm");
    const [before, after] = [norm("False"), text].map((source) => relax.run(source).value.data);
    before.forEach((element, i) => expect(after[i]).toBeCloseTo(element, 4));
    expect(apply(norm("True"), PASS).remarks[0]).toContain("so the values change");
  });

  test("keeps a cast that holds the call", () => {
    const body = `a = T.int64()\ns = R.match_cast(R.tensor_to_shape(R.const([6], "int64")), R.Shape([a]))\nreturn R.zeros((a,), "float32")`;
    expect(expectSameValues(def(body), PASS).text).toContain("vm.builtin.tensor_to_shape");
  });
});

describe("InlinePrivateFunctions", () => {
  const PASS = "InlinePrivateFunctions";
  const twice = helper("f", "n = T.int64()\nreturn R.reshape(R.concat((x, x)), (2, n))", `x: ${N}`);

  test("gives the callee's symbols the caller's dimensions", () => {
    const source = moduleOf(twice, def("return Module.f(x)"));
    expectResult(source, PASS, moduleOf(def("return R.reshape(R.concat((x, x)), (2, 4))")));
  });

  test("casts an argument whose dimensions are not known, with new symbols each time", () => {
    const body =
      "u = R.unique(x)\na = Module.f(u)\nb = Module.f(R.unique(R.concat((x, R.abs(x)))))\nreturn (a, b)";
    const { text } = expectSameValues(moduleOf(twice, def(body)), PASS);
    expect(text.match(/R\.match_cast/g)).toHaveLength(2);
  });

  test("splits a dataflow block for a callee that has an `if`", () => {
    const f = helper("f", "if c:\n    y = R.exp(x)\nelse:\n    y = x\nreturn y", CONDITION, V);
    const body = dataflow("a = R.abs(x)\nb = Module.f(a, c)\nd = R.add(a, b)\nR.output(d)");
    expectSameValues(moduleOf(f, def(`${body}\nreturn d`, CONDITION)), PASS);
  });

  test("leaves recursion, functions that are passed on, and effects that were forced pure", () => {
    const source = moduleOf(
      helper("even", "return Module.odd(x)", undefined, V),
      helper("odd", "return Module.even(x)", undefined, V),
      helper("given", "return R.exp(x)", undefined, V),
      helper("loud", 'R.func_attr({"relax.force_pure": True})\nR.print(x)\nreturn x', undefined, V),
      def("a = Module.even(x)\nb = Module.loud(x)\nreturn (a, b, Module.given)"),
    );
    expect(apply(source, PASS)).toMatchObject({
      changed: false,
      remarks: expect.arrayContaining([
        "a: not inlined: `even` is recursive",
        "b: not inlined: `loud` calls `R.print` under `relax.force_pure`, which its caller lacks",
        "given: kept: it is still named where it could not be inlined",
      ]),
    });
  });

  test.each([
    ["calls that double at each level", 60, (f) => `${f}(${f}(x))`, "more bindings than the limit"],
    ["a very long chain of calls", 3000, (f) => `${f}(x)`, "more deeply than the limit"],
  ])("refuses %s", (_, count, call, message) => {
    const levels = Array.from({ length: count }, (__, i) =>
      helper(`f${i + 1}`, `return ${call(`Module.f${i}`)}`, undefined, V),
    );
    const source = moduleOf(
      helper("f0", "return R.exp(x)", undefined, V),
      ...levels,
      def(`return Module.f${count}(x)`),
    );
    expect(failure(source, PASS)).toMatchObject({
      code: "limit-exceeded",
      message: expect.stringContaining(message),
    });
  });
});

describe("LambdaLift", () => {
  const PASS = "LambdaLift";
  const shift = local("f", `a: ${V}`, V, "return R.add(a, x)");

  test("a function that captures nothing becomes a member", () => {
    const source = def(`${local("f", `a: ${V}`, V, "return R.exp(a)")}\nreturn f(x)`);
    const lifted = helper("main_f", "return R.exp(a)", `a: ${V}`, V);
    expectResult(source, PASS, moduleOf(lifted, def("return Module.main_f(x)")));
  });

  test("one that captures becomes a closure", () => {
    const { text, remarks } = expectSameValues(def(`${shift}\nreturn f(x)`), PASS);
    expect(text).toMatch(/R\.make_closure\(cls\.main_f, \(x,\)\)[^]*R\.invoke_pure_closure/);
    expect(remarks).toEqual(["f: became the member `main_f`, and a closure that holds `x`"]);
  });

  test("an impure closure is invoked as one", () => {
    const loud = local("f", `a: ${V}`, V, "R.print(x)\nreturn a", "(pure=False)");
    expect(apply(impure(`${loud}\nreturn f(x)`), PASS).text).toContain("R.invoke_closure");
  });

  test("a closure that is passed on can still be called", () => {
    const applies = helper(
      "apply",
      "return g(x)",
      `g: R.Callable((${V},), ${V}, True), x: ${V}`,
      V,
    );
    expectSameValues(moduleOf(applies, def(`${shift}\nreturn Module.apply(f, x)`)), PASS);
  });

  test("a symbol that no parameter defines is captured too", () => {
    const f = local(
      "f",
      `a: ${V}`,
      'R.Tensor(ndim=2, dtype="float32")',
      "return R.broadcast_to(a, (n, 4))",
    );
    expectSameValues(def(`n = T.int64()\n${f}\nreturn f(y)`, `x: ${N}, y: ${V}`), PASS);
  });

  test("a closure calls itself, directly or from a function inside it", () => {
    const I = 'R.Tensor((), "int32")';
    const step = (call) =>
      `if R.greater(i, R.const(0, "int32")):\n    r = R.add(${call}(R.subtract(i, R.const(1, "int32"))), x)\nelse:\n    r = x\nreturn r`;
    const again = local("again", `j: ${I}`, V, "return loop(j)");
    for (const body of [step("loop"), `${again}\n${step("again")}`])
      expectSameValues(
        def(`${local("loop", `i: ${I}`, V, body)}\nreturn loop(R.const(3, "int32"))`),
        PASS,
      );
  });

  test("a name that is taken gets a number", () => {
    const source = moduleOf(def("return x", undefined, "main_f"), def(`${shift}\nreturn f(x)`));
    expect(apply(source, PASS).text).toContain("def main_f_0(");
  });
});

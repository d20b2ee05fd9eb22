/** Programs at the edge of what passes meet: each gives a sound result, or the right blame. */
import { load } from "relax-playground";
import { dataflow, def, N, V } from "./programs.js";

const relax = await load();
const errorsOf = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity === "error").map(({ code }) => code);

function expectToReadBack(source, passes) {
  const result = relax.transform(source, passes, { verify: true });
  expect(errorsOf(result)).toEqual([]);
  expect(errorsOf(relax.analyze(result.text))).toEqual([]);
}

function remarksOf(source, passes) {
  const pipeline = relax.pipeline(source, passes);
  const messages = pipeline
    .step()
    .remarks()
    .map(({ message }) => message);
  pipeline.close();
  return messages;
}

test("a resize to no pixels divides by nothing", () => {
  const image = 'x: R.Tensor((1, 1, 4, 4), "float32")';
  expectToReadBack(def("y = R.image.resize2d(x, [0, 8])\nreturn y", image), ["LegalizeOps"]);
});

test("a scalar that is a dimension stays in reach of its uses", () => {
  const body = `n = T.int64()
k: T.int64 = n
a = R.exp(x)
R.print(a)
y = R.zeros((k,), "float32")
return y`;
  expectToReadBack(def(body, `x: ${N}`, "main", "(pure=False)"), ["ConvertToDataflow(1)"]);
});

test("annotations that contradict each other are the program's fault", () => {
  const body = `a: ${V} = R.exp(x)\nb: R.Tensor((5,), "float32") = R.exp(x)\nreturn (a, b)`;
  const source = def(body, 'x: R.Tensor(dtype="float32", ndim=1)');
  expect(errorsOf(relax.transform(source, ["EliminateCommonSubexpr"]))).toEqual(["revealed-fault"]);
});

test("so are casts that do", () => {
  const body = `n = T.int64()
a = R.match_cast(x, R.Tensor((n,), "float32"))
b = R.match_cast(y, R.Tensor((n,), "float32"))
return (a, b)`;
  const source = def(body, `x: ${V}, y: R.Tensor((5,), "float32")`);
  expect(errorsOf(relax.transform(source, ["KillAfterLastUse"]))).toEqual(["revealed-fault"]);
});

test("a remark gives no count of one where that would read oddly", () => {
  const body = dataflow("y = R.exp(t[0])\nR.output(y)");
  const source = def(`${body}\nreturn y`, `t: R.Tuple(${V}, ${V})`);
  expect(remarksOf(source, ["zero"])).toContain("calls `fused_tir_exp`, which is now a kernel");
  expect(remarksOf(source, ["zero, ToNonDataflow, RemovePurityChecking, CallTIRRewrite"])).toEqual([
    "`fused_tir_exp` now writes into a tensor that the caller allocates",
  ]);
});

test("remarks point into the texts of the diff, whichever is asked first and at any width", () => {
  const pipeline = relax.pipeline(def("y = R.exp(x)\nreturn y"), ["LegalizeOps"]);
  const step = pipeline.step();
  for (const width of [100, 30, 100]) {
    const [{ after }] = step.remarks({ width });
    step.sourceMap({ width });
    expect(step.diff({ width }).b.slice(after.from, after.to)).toMatch(/^y = R.call_tir\(.*\)$/s);
  }
  pipeline.close();
});

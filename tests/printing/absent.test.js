/** A print that cannot be read back is refused, or says what it lacks. */
import { load } from "relax-playground";

const relax = await load();
const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

test("a lone function that a pass makes a module says which callee it lacks", () => {
  const source = `@R.function
def main(x: R.Tensor((4,), "float32")):
    y = R.call_tir(cls.absent, (x,), R.Tensor((4,), "float32"))
    return R.exp(y)
`;
  expect(codesOf(relax.analyze(source))).not.toContain("outer-name");
  expect(codesOf(relax.transform(source, ["LegalizeOps"]))).toContain("outer-name");
});

test("a variable that an expression declares has no value", () => {
  const source = `@T.prim_func
def main(A: T.Buffer((1,), "int64")):
    A[0] = T.int64() + A[0]
`;
  expect(codesOf(relax.analyze(source))).toEqual(["undefined-symbol"]);
});

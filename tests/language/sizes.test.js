import { relax } from "./expectations.js";

const PROGRAM = `
@I.ir_module
class Module:
    @R.function
    def halve(x: R.Tensor(("n",), "int8")):
        return R.reshape(x, (2, n // 2))

    @R.function
    def main(x: R.Tensor(("n", 2), "int8")):
        flat = R.flatten(x)
        y = Module.halve(flat)
        square = R.match_cast(y, R.Tensor((2, 2), "int8"))
        return square
`;

function withSize(n) {
  const analysis = relax.open(PROGRAM, { sizes: { n } });
  const result = {
    y: analysis.hover(PROGRAM.indexOf("y =")).structInfo,
    codes: analysis.diagnostics.map(({ code }) => code),
  };
  analysis.close();
  return result;
}

test("a size is written into the callers, and a callee's own dimension stays free", () => {
  expect(withSize(2)).toEqual({ y: 'R.Tensor((2, 2), dtype="int8")', codes: [] });
});

test("a size that breaks a cast is an error there", () => {
  expect(withSize(3).codes).toEqual(["impossible-cast"]);
});

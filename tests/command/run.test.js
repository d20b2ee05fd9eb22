import { relaxFunction } from "../support/programs.js";
import { COMMAND, run } from "../support/run.js";

const SQUARE = relaxFunction("return R.matmul(x, x)", 'x: R.Tensor(("n", "n"), "float32")');

test.each([
  [100, "2,000,000 operations"],
  [100_000_000, "over 9 quadrillion operations"],
])("an estimate at a size of %d claims only the digits that it has", (size, words) => {
  const args = [COMMAND, "run", "-", "--estimate", "--size", `n=${size}`];
  expect(run(process.execPath, args, { input: SQUARE })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(words),
  });
});

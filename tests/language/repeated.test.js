/** An annotation's value is reused only where its text means the same. */
import { python, relax } from "../printing/print.js";

test("a quoted dimension of a signature is still an error in a body", () => {
  const source = python`
    @R.function
    def f(x: R.Tensor(('4',), 'float32')):
        y: R.Tensor(('4',), 'float32') = R.exp(x)
        return y
  `;
  const lines = relax.analyze(source).diagnostics.map(({ range }) => range.start.line);
  expect(lines).toEqual([3]);
});

test("an annotation inside another means the symbol of the function at hand", () => {
  const member = (name) => python`
    @R.function
    def ${name}(x: R.Tensor(("n",), "float32"), h: R.Callable((), R.Object)):
        n = T.int64()
        y: R.Tensor((n,), "float32") = R.exp(x)
        c: R.Callable((), ret=R.Tensor((n,), "float32")) = h
        return (y, c)
  `;
  const members = (member("f") + member("g")).replace(/^(?=.)/gm, "    ");
  const { ok, text } = relax.analyze(`@I.ir_module\nclass Module:\n${members}`);
  expect(ok).toBe(true);
  expect(text).not.toContain("n_1");
});

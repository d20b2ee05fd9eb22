/** Programs of any size, for the tests of limits and for the benchmark. */

export const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");
const list = (count, item) => Array.from({ length: count }, (_, i) => item(i)).join(", ");
const indent = (text) => text.replace(/^/gm, "    ");

const TENSOR = 'R.Tensor(("n", 8), "float32")';

export function relaxFunction(body, parameters = `x: ${TENSOR}`, name = "main") {
  return `@R.function\ndef ${name}(${parameters}):\n${indent(body)}\n`;
}

export const VALID = relaxFunction("y = R.nn.relu(R.add(x, x))\nreturn y");

/** Its one error is the `R.matmul` on line 3. */
export const FAULTY = relaxFunction(
  "y = R.matmul(x, x2)\nreturn y",
  `x: ${TENSOR}, x2: R.Tensor((5, 3), "float32")`,
);

/** Each takes a count. All but `errors` make valid programs. */
export const WAYS_TO_GROW = {
  bindings: (n) =>
    relaxFunction(`v0 = x\n${lines(n, (i) => `v${i + 1} = R.add(v${i}, x)`)}\nreturn v${n}`),
  rebindings: (n) => relaxFunction(`${lines(n, () => "x = R.nn.relu(x)")}\nreturn x`),
  functions: (n) => {
    const nth = (i) => relaxFunction("y = R.exp(x)\nreturn y", undefined, `f${i}`);
    return `@I.ir_module\nclass Module:\n${indent(lines(n, nth))}\n`;
  },
  parameters: (n) =>
    relaxFunction(
      "return x0",
      list(n, (i) => `x${i}: ${TENSOR}`),
    ),
  symbols: (n) =>
    relaxFunction(
      "return x0",
      list(n, (i) => `x${i}: R.Tensor(("n${i}", 8), "float32")`),
    ),
  errors: (n) => relaxFunction(`${lines(n, (i) => `v${i} = R.add(x, w${i})`)}\nreturn x`),
  comments: (n) => relaxFunction(`${lines(n, (i) => `# This is remark number ${i}.`)}\nreturn x`),
  "tuple fields": (n) => relaxFunction(`t = (\n${lines(n, () => "    x,")}\n)\nreturn t`),
  "one long line": (n) => relaxFunction(`return (${list(n, () => "R.exp(x)")})`),
};

/** A fused group that is called twice, and a kernel outside it. */
export const FUSED = `@I.ir_module
class Module:
    @T.prim_func(private=True, s_tir=True)
    def halve(a: T.Buffer((4,), "float32"), out: T.Buffer((4,), "float32")):
        for i in range(4):
            out[i] = a[i] / T.float32(2)

    @R.function(private=True)
    def fused_subtract_exp(a: R.Tensor((4,), "float32"), b: R.Tensor((4,), "float32")):
        R.func_attr({"Primitive": True})
        with R.dataflow():
            gap = R.subtract(a, b)
            grown = R.exp(gap)
            R.output(grown)
        return grown

    @R.function
    def main(x: R.Tensor((4,), "float32")):
        cls = Module
        with R.dataflow():
            half = R.call_tir(cls.halve, (x,), out_sinfo=R.Tensor((4,), "float32"))
            first = cls.fused_subtract_exp(half, x)
            second = cls.fused_subtract_exp(first, first)
            R.output(second)
        return second
`;

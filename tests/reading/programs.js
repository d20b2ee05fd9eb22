// Valid programs that the tests wrap, save in other ways and damage.

export const dense = `@I.ir_module
class Dense:
    @R.function
    def main(x: R.Tensor(("n", 6), "float32"), w: R.Tensor((6, 3), "float32")) -> R.Tensor(("n", 3), "float32"):
        n = T.int64()
        with R.dataflow():
            h: R.Tensor((n, 3), "float32") = R.matmul(x, w)
            y = R.nn.relu(h)
            R.output(y)
        return y
`;

export const lone = `@R.function(private=True)
def halves(
    x: R.Tensor((4, 6), "float32"),
    scale: R.Tensor((), "float32"),
) -> R.Tensor((4, 3), "float32"):
    with R.dataflow():
        parts = R.split(x, indices_or_sections=2, axis=1)
        y = R.add(
            parts[0],
            R.multiply(parts[1], scale),
        )
        R.output(y)
    return y
`;

export const withKernel = `import tvm
WIDTH = 8

@I.ir_module
class Module:
    @T.prim_func(private=True, s_tir=True)
    def double(a: T.Buffer((8,), "float32"), b: T.Buffer((8,), "float32")):
        for i in range(8):
            b[i] = a[i] * T.float32(2.0)

    @R.function
    def pick(flag: R.Tensor((), "bool"), x: R.Tensor((WIDTH,), "float32")):
        cls = Module
        if flag:
            y = R.call_tir(cls.double, (x,), out_sinfo=R.Tensor((8,), "float32"))
        else:
            y = R.exp(x)
        return y

    @R.function
    def main(x: R.Tensor(dtype="float32", ndim=2)):
        m, k = T.int64(), T.int64()
        with R.dataflow():
            a = R.match_cast(x, R.Tensor((m, k), "float32"))
            y = R.reshape(a, R.shape([m * k]))
            R.output(y)
        return y
`;

export const programs = { dense, lone, withKernel };

@I.ir_module
class Module:
    @T.prim_func(s_tir=True)
    def double(
        a: T.Buffer((4, 8), "float32"),
        out: T.Buffer((4, 8), "float32"),
    ):
        for i, j in T.grid(4, 8):
            out[i, j] = a[i, j] * T.float32(2)

    @R.function
    def main(x: R.Tensor((4, 8), "float32")):
        cls = Module
        y = R.call_tir(
            cls.double,
            (x,),
            out_sinfo=R.Tensor((4, 8), "float32"),
        )
        return y

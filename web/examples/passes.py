@I.ir_module
class Before:
    @R.function
    def main(x: R.Tensor(("n", 8), "float32")):
        return R.nn.softmax(R.exp(x), axis=1)


@I.ir_module
class Expected:
    @R.function
    def main(data: R.Tensor(("rows", 8), "float32")):
        grown = R.exp(data)
        result = R.nn.softmax(grown, axis=0)
        return result

@I.ir_module
class Module:
    @R.function
    def main(
        x: R.Tensor((4, 16), "float32"),
        w1: R.Tensor((16, 32), "float32"),
        b1: R.Tensor((32,), "float32"),
        w2: R.Tensor((32, 32), "float32"),
        w3: R.Tensor((32, 32), "float32"),
        w4: R.Tensor((32, 10), "float32"),
    ):
        with R.dataflow():
            first = R.nn.relu(R.matmul(x, w1) + b1)
            second = R.nn.relu(R.matmul(first, w2))
            third = R.nn.relu(R.matmul(second, w3))
            scores = R.matmul(third, w4)
            y = R.nn.softmax(scores)
            R.output(y)
        return y

@R.function
def layer(
    x: R.Tensor(("n", 784), "float32"),
    w: R.Tensor((784, 128), "float32"),
    b: R.Tensor((128,), "float32"),
):
    with R.dataflow():
        h = R.matmul(x, w)
        y = R.nn.relu(R.add(h, b))
        R.output(y)
    return y

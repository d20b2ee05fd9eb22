@R.function
def choose(
    wide: R.Tensor((), "bool"),
    x: R.Tensor(("n", 8), "float32"),
):
    if wide:
        y = R.concat([x, x], axis=1)
    else:
        y = R.nn.relu(x)
    return y

@R.function
def main(
    x: R.Tensor(("n", 64), "float32"),
    w: R.Tensor((32, 10), "float32"),
):
    with R.dataflow():
        hidden = R.nn.rellu(x)
        logits = R.matmul(x, w)
        total = R.sum(x, axis=1)
        R.output(hidden, logits)
    return (hidden, logits, total)

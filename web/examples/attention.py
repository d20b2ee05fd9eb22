@R.function
def attend(
    q: R.Tensor(("batch", "seq", 64), "float32"),
    k: R.Tensor(("batch", "seq", 64), "float32"),
    cache: R.Tensor(("batch", "past", 64), "float32"),
):
    with R.dataflow():
        keys = R.concat([cache, k], axis=1)
        turned = R.permute_dims(keys, [0, 2, 1])
        scaled = q * R.const(0.125, "float32")
        weights = R.nn.softmax(R.matmul(scaled, turned))
        mixed = R.matmul(weights, keys)
        R.output(mixed)
    return mixed

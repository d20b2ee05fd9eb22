@R.function
def classify(
    image: R.Tensor(("n", 3, 32, 32), "float32"),
    filters: R.Tensor((16, 3, 3, 3), "float32"),
    head: R.Tensor((4096, 10), "float32"),
):
    n = T.int64()
    with R.dataflow():
        maps = R.nn.conv2d(image, filters, padding=1)
        small = R.nn.max_pool2d(maps, 2, strides=2)
        flat = R.reshape(R.nn.relu(small), (n, -1))
        logits = R.matmul(flat, head)
        R.output(logits)
    return logits

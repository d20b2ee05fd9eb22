/** Programs to run: kernels as people write them, and small models of several kinds. */

const indent = (text, spaces) => text.replace(/^(?=.)/gm, " ".repeat(spaces));

/** `[8, 4]` is of float32, and `[8, 4, "int32"]` names its dtype. */
function typed(type) {
  const dtype = type.find((it) => typeof it === "string") ?? "float32";
  return `(${type.filter(Number.isInteger).join(", ")},), "${dtype}"`;
}

const declared = (kind, tensors) =>
  Object.entries(tensors)
    .map(([name, type]) => `${name}: ${kind}(${typed(type)})`)
    .join(", ");

/** A module that calls one kernel, which reads `inputs` and writes `y`. */
export const kernel = (inputs, y, body) => `@I.ir_module
class Module:
    @T.prim_func(s_tir=True)
    def work(${declared("T.Buffer", { ...inputs, y })}):${indent(body, 8)}

    @R.function
    def main(${declared("R.Tensor", inputs)}):
        return R.call_tir(Module.work, (${Object.keys(inputs).join(", ")},), out_sinfo=R.Tensor(${typed(y)}))
`;

export const model = (inputs, body) => `@I.ir_module
class Module:
    @R.function
    def main(${declared("R.Tensor", inputs)}):${indent(body, 8)}
`;

const SQUARE = [512, 512];

export const KERNELS = {
  "scaled sum": kernel(
    { a: SQUARE, b: SQUARE },
    SQUARE,
    `
for i, j in T.grid(512, 512):
    y[i, j] = a[i, j] * T.float32(2.5) + b[i, j]`,
  ),
  swish: kernel(
    { x: SQUARE, b: [512] },
    SQUARE,
    `
for i, j in T.grid(512, 512):
    y[i, j] = (x[i, j] + b[j]) / (T.float32(1) + T.exp(-(x[i, j] + b[j])))`,
  ),
  padding: kernel(
    { x: [32, 94, 94] },
    [32, 96, 96],
    `
for c, i, j in T.grid(32, 96, 96):
    y[c, i, j] = T.if_then_else(1 <= i and i < 95 and 1 <= j and j < 95, x[c, i - 1, j - 1], T.float32(0))`,
  ),
  transpose: kernel(
    { x: [600, 500] },
    [500, 600],
    `
for i, j in T.grid(500, 600):
    y[i, j] = x[j, i]`,
  ),
  "max pool": kernel(
    { x: [32, 113, 113] },
    [32, 56, 56],
    `
for c, i, j, p, q in T.grid(32, 56, 56, 3, 3):
    with T.sblock("y"):
        vc, vi, vj, vp, vq = T.axis.remap("SSSRR", [c, i, j, p, q])
        with T.init():
            y[vc, vi, vj] = T.float32(-1e30)
        y[vc, vi, vj] = T.max(y[vc, vi, vj], x[vc, vi * 2 + vp, vj * 2 + vq])`,
  ),
  stencil: kernel(
    { x: [514, 514] },
    SQUARE,
    `
for i, j in T.grid(512, 512):
    y[i, j] = (x[i, j + 1] + x[i + 2, j + 1] + x[i + 1, j] + x[i + 1, j + 2]) * T.float32(0.25) - x[i + 1, j + 1]`,
  ),
  "row sums": kernel(
    { x: SQUARE },
    [512],
    `
for i, k in T.grid(512, 512):
    with T.sblock("y"):
        vi, vk = T.axis.remap("SR", [i, k])
        with T.init():
            y[vi] = T.float32(0)
        y[vi] = y[vi] + x[vi, vk]`,
  ),
  "matrix by vector": kernel(
    { w: [512, 784], x: [784] },
    [512],
    `
for i in range(512):
    y[i] = T.float32(0)
    for k in range(784):
        y[i] = y[i] + w[i, k] * x[k]`,
  ),
  softmax: kernel(
    { x: [256, 1000] },
    [256, 1000],
    `
top = T.sblock_alloc_buffer((256,), "float32")
total = T.sblock_alloc_buffer((256,), "float32")
for i in range(256):
    top[i] = T.float32(-1e30)
    total[i] = T.float32(0)
    for j in range(1000):
        top[i] = T.max(top[i], x[i, j])
    for j in range(1000):
        y[i, j] = T.exp(x[i, j] - top[i])
        total[i] = total[i] + y[i, j]
    for j in range(1000):
        y[i, j] = y[i, j] / total[i]`,
  ),
  "layer norm": kernel(
    { x: [256, 768], g: [768], b: [768] },
    [256, 768],
    `
s = T.sblock_alloc_buffer((256,), "float32")
q = T.sblock_alloc_buffer((256,), "float32")
for i, k in T.grid(256, 768):
    with T.sblock("moments"):
        vi, vk = T.axis.remap("SR", [i, k])
        with T.init():
            s[vi] = T.float32(0)
            q[vi] = T.float32(0)
        s[vi] = s[vi] + x[vi, vk]
        q[vi] = q[vi] + x[vi, vk] * x[vi, vk]
for i, j in T.grid(256, 768):
    mean = s[i] / T.float32(768)
    y[i, j] = (x[i, j] - mean) * T.rsqrt(q[i] / T.float32(768) - mean * mean + T.float32(1e-5)) * g[j] + b[j]`,
  ),
  depthwise: kernel(
    { x: [64, 58, 58], w: [64, 3, 3] },
    [64, 56, 56],
    `
for c, i, j, p, q in T.grid(64, 56, 56, 3, 3):
    with T.sblock("y"):
        vc, vi, vj, vp, vq = T.axis.remap("SSSRR", [c, i, j, p, q])
        with T.init():
            y[vc, vi, vj] = T.float32(0)
        y[vc, vi, vj] = y[vc, vi, vj] + x[vc, vi + vp, vj + vq] * w[vc, vp, vq]`,
  ),
  "tiled product": kernel(
    { a: [128, 128], b: [128, 128] },
    [128, 128],
    `
for io, jo, k, ii, ji in T.grid(16, 4, 128, 8, 32):
    with T.sblock("y"):
        vi = T.axis.spatial(128, io * 8 + ii)
        vj = T.axis.spatial(128, jo * 32 + ji)
        vk = T.axis.reduce(128, k)
        with T.init():
            y[vi, vj] = T.float32(0)
        y[vi, vj] = y[vi, vj] + a[vi, vk] * b[vk, vj]`,
  ),
  quantize: kernel(
    { x: SQUARE },
    [...SQUARE, "int8"],
    `
for i, j in T.grid(512, 512):
    y[i, j] = T.Cast("int8", T.max(T.min(T.round(x[i, j] * T.float32(100)), T.float32(127)), T.float32(-128)))`,
  ),
  embedding: kernel(
    { table: [1000, 128], ids: [2048, "int32"] },
    [2048, 128],
    `
for i, j in T.grid(2048, 128):
    y[i, j] = table[ids[i], j]`,
  ),
  histogram: kernel(
    { x: [262144, "int32"] },
    [256, "int32"],
    `
for i in range(256):
    y[i] = 0
for i in range(262144):
    y[x[i]] = y[x[i]] + 1`,
  ),
  "running sum": kernel(
    { x: [262144] },
    [262144],
    `
y[0] = x[0]
for i in range(1, 262144):
    y[i] = y[i - 1] + x[i]`,
  ),
};

export const MODELS = {
  perceptron: model(
    { x: [32, 784], v: [784, 128], b: [128], w: [128, 10] },
    `
return R.nn.softmax(R.matmul(R.nn.relu(R.matmul(x, v) + b), w))`,
  ),
  "small convnet": model(
    { x: [4, 1, 28, 28], u: [8, 1, 5, 5], v: [16, 8, 5, 5], w: [256, 10] },
    `
a = R.nn.max_pool2d(R.nn.relu(R.nn.conv2d(x, u)), 2, 2)
b = R.nn.max_pool2d(R.nn.relu(R.nn.conv2d(a, v)), 2, 2)
return R.matmul(R.reshape(b, (4, 256)), w)`,
  ),
  "attention block": model(
    { x: [64, 128], w: [128, 384], g: [128], b: [128] },
    `
qkv = R.split(R.matmul(R.nn.layer_norm(x, g, b, axes=-1), w), 3, axis=1)
return x + R.matmul(R.nn.softmax(R.matmul(qkv[0], R.permute_dims(qkv[1]))), qkv[2])`,
  ),
  "separable block": model(
    { x: [1, 32, 56, 56], d: [32, 1, 3, 3], p: [32, 32, 1, 1] },
    `
a = R.clip(R.nn.conv2d(x, d, padding=1, groups=32), 0, 6)
return R.nn.avg_pool2d(R.nn.conv2d(a, p) + x, 2, 2)`,
  ),
  "norms and gates": model(
    { x: [256, 512], z: [256, 512], g: [512] },
    `
h = R.nn.rms_norm(x, g, axes=-1)
return R.nn.gelu(h) * R.sigmoid(z) + x`,
  ),
  "cross entropy": model(
    { x: [128, 1000], t: [128, 1000] },
    `
return R.mean(R.negative(R.sum(R.nn.log_softmax(x) * t, axis=1)))`,
  ),
  statistics: model(
    { x: [1024, 256] },
    `
z = (x - R.mean(x, axis=0)) / R.std(x, axis=0)
return R.argmax(R.abs(z), axis=1)`,
  ),
  shuffles: model(
    { x: [8, 64, 8, 32], z: [8, 8, 64, 32] },
    `
a = R.concat((R.permute_dims(x, [0, 2, 1, 3]), z), axis=2)
return R.reshape(R.flip(a, axis=3), (64, 4096))`,
  ),
};

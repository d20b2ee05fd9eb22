/**
 * Rows for working an operator out with numbers, where its usual example is too large to read or
 * made-up inputs would show nothing. A parameter may end in ` = ` and its value.
 */
const FRACTIONS = "x: f32[6] = [-1.5, -0.2, 0.5, 1.5, 2.5, 2.7]";
const SPECIAL = "x: f32[4] = [1, inf, -inf, nan]";
const SIGNED = "a: i32[4] = [7, -7, 7, -7]; b: i32[4] = [2, 2, -2, -2]";
const BITS = "a: i32[4] = [12, 12, 5, 1]; b: i32[4] = [10, 3, 1, 4]";
const TRUTHS = "a: bool[4] = [False, False, True, True]; b: bool[4] = [False, True, False, True]";
const PAIRS = "a: f32[3] = [1, 2, 3]; b: f32[3] = [2, 2, 2]";
const MATRIX = "x: f32[2, 3] = [[3, 1, 2], [4, 9, 5]]";
const LINE = "x: f32[1, 1, 4] = [[[1, 3, 8, 4]]]";
const IMAGE = "x: f32[1, 1, 2, 4] = [[[[1, 3, 8, 4], [5, 7, 0, 2]]]]";
const SQUARE = "x: f32[1, 1, 2, 2] = [[[[1, 2], [3, 4]]]]";
const CUBE = "x: f32[1, 1, 2, 2, 2] = [[[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]]]";
const AFFINE = "gamma: f32[2] = [1, 2]; beta: f32[2] = [0, 10]";
const CHANNELS = `x: f32[1, 2, 2] = [[[1, 3], [5, 7]]]; ${AFFINE}`;
const HEAD = `q: f32[1, 1, 1, 2] = [[[[1, 0]]]]; key: f32[1, 2, 1, 2] = [[[[2, 0]], [[0, 2]]]]; v: f32[1, 2, 1, 1] = [[[[10]], [[20]]]]`;

/** A row for each of several operators that are called alike. */
const each = (names: string, parameters: string, operands: string) =>
  names
    .split(" ")
    .map((name) => `${name} | ${parameters} | R.${name}(${operands})`)
    .join("\n");

export default `
${each("ceil floor round trunc", FRACTIONS, "x")}
${each("isfinite isinf isnan", SPECIAL, "x")}
${each("asin acos atanh", "x: f32[3] = [-0.5, 0, 0.5]", "x")}
${each("sqrt rsqrt log acosh", "x: f32[3] = [1, 4, 9]", "x")}
${each("floor_divide mod floor_mod", SIGNED, "a, b")}
${each("bitwise_and bitwise_or bitwise_xor left_shift right_shift", BITS, "a, b")}
${each("logical_and logical_or logical_xor", TRUTHS, "a, b")}
${each("equal not_equal less less_equal greater greater_equal power", PAIRS, "a, b")}
${each("sum prod mean min max std variance median argmax argmin", MATRIX, "x, axis=1")}
${each("cumsum cumprod sort argsort flip nn.softmax nn.log_softmax", MATRIX, "x, axis=1")}
${each("nn.max_pool1d nn.avg_pool1d", LINE, "x, pool_size=2, strides=2")}
${each("nn.max_pool2d nn.avg_pool2d", IMAGE, "x, pool_size=2, strides=2")}
${each("nn.max_pool3d nn.avg_pool3d", CUBE, "x, pool_size=(1, 2, 2)")}
nn.adaptive_avg_pool1d | ${LINE} | R.nn.adaptive_avg_pool1d(x, output_size=2)
nn.adaptive_avg_pool2d | ${IMAGE} | R.nn.adaptive_avg_pool2d(x, output_size=(1, 2))
nn.adaptive_avg_pool3d | ${CUBE} | R.nn.adaptive_avg_pool3d(x, output_size=1)
${each("nn.conv1d nn.conv1d_transpose", `${LINE}; w: f32[1, 1, 2] = [[[1, 10]]]`, "x, w")}
${each("nn.conv2d nn.conv2d_transpose", `${IMAGE}; w: f32[1, 1, 2, 2] = [[[[1, 0], [0, 10]]]]`, "x, w")}
${each("nn.conv3d nn.conv3d_transpose", `${CUBE}; w: f32[1, 1, 2, 1, 1] = [[[[[1]], [[10]]]]]`, "x, w")}
nn.relu6 | x: f32[4] = [-2, 3, 6, 9] | R.nn.relu6(x)
clip | x: f32[4] = [-2, 3, 6, 9] | R.clip(x, 0, 6)
matmul | ${MATRIX}; w: f32[3, 2] = [[1, 0], [0, 1], [10, 0]] | R.matmul(x, w)
linear | ${MATRIX}; w: f32[2, 3] = [[1, 0, 0], [0, 1, 1]]; b: f32[2] = [10, 20] | R.linear(x, w, b)
einsum | ${MATRIX}; v: f32[3] = [1, 10, 100] | R.einsum((x, v), "ij,j->i")
topk | ${MATRIX} | R.topk(x, k=2)
bucketize | x: f32[4] = [-1, 2, 7, 12]; edges: f32[3] = [0, 5, 10] | R.bucketize(x, edges)
unique | x: i32[5] = [3, 1, 3, 2, 3] | R.unique(x, return_counts=True)
nonzero | x: i32[2, 3] = [[0, 5, 0], [7, 0, 9]] | R.nonzero(x)
multinomial_from_uniform | p: f32[1, 3] = [[0.2, 0.5, 0.3]]; u: f32[3, 1] = [[0.1], [0.6], [0.9]]; rows: i64[3, 1] = 0 | R.multinomial_from_uniform(p, u, rows)
hamming_window | | R.hamming_window(4, True, 0.54, 0.46, "float32")
arange | | R.arange(0, 7, 2)
one_hot | labels: i64[3] = [2, 0, 1] | R.one_hot(labels, R.prim_value(1.0), R.prim_value(0.0), depth=3)
reshape | ${MATRIX} | R.reshape(x, (3, 2))
permute_dims | ${MATRIX} | R.permute_dims(x, axes=[1, 0])
tile | ${MATRIX} | R.tile(x, (2, 2))
layout_transform | x: f32[6] = [1, 2, 3, 4, 5, 6] | R.layout_transform(x, lambda i: (i % 2, i // 2))
reverse_sequence | ${MATRIX}; lengths: i64[2] = [2, 3] | R.reverse_sequence(x, lengths)
dynamic_strided_slice | x: f32[6] = [1, 2, 3, 4, 5, 6]; begin: i64[1] = [1]; end: i64[1] = [6]; step: i64[1] = [2] | R.dynamic_strided_slice(x, begin, end, step)
take | ${MATRIX}; ids: i64[3] = [1, 0, 1] | R.take(x, ids, axis=0)
gather_elements | ${MATRIX}; i: i64[2, 2] = [[2, 0], [1, 1]] | R.gather_elements(x, i, axis=1)
gather_nd | ${MATRIX}; points: i64[2, 2] = [[0, 2], [1, 1]] | R.gather_nd(x, points)
index_tensor | ${MATRIX}; i: i64[2] = [0, 1]; j: i64[2] = [2, 1] | R.index_tensor(x, (i, j))
scatter_elements | ${MATRIX}; i: i64[2, 1] = [[2], [0]]; v: f32[2, 1] = [[10], [20]] | R.scatter_elements(x, i, v, axis=1)
scatter_nd | ${MATRIX}; points: i64[2, 2] = [[0, 2], [1, 1]]; v: f32[2] = [10, 20] | R.scatter_nd(x, points, v)
index_put | ${MATRIX}; i: i64[2] = [0, 1]; j: i64[2] = [2, 1]; v: f32[2] = [10, 20] | R.index_put(x, (i, j), v)
astype | ${FRACTIONS} | R.astype(x, "int32")
quantize | x: f32[4] = [-1, 0.3, 2, 100]; scale: f32[] = 0.5; zero: i8[] = 10 | R.quantize(x, scale, zero)
dequantize | x: i8[4] = [8, 11, 14, 127]; scale: f32[] = 0.5; zero: i8[] = 10 | R.dequantize(x, scale, zero)
nn.batch_norm | ${CHANNELS}; mean: f32[2] = [2, 5]; var: f32[2] = [1, 4] | R.nn.batch_norm(x, gamma, beta, mean, var, axis=1, training=False)
nn.layer_norm | ${CHANNELS} | R.nn.layer_norm(x, gamma, beta, axes=-1)
nn.group_norm | ${CHANNELS} | R.nn.group_norm(x, gamma, beta, num_groups=1, channel_axis=1, axes=[2])
nn.instance_norm | ${CHANNELS} | R.nn.instance_norm(x, gamma, beta, channel_axis=1, axes=[2])
nn.rms_norm | x: f32[1, 2] = [[1, 7]]; w: f32[2] = [1, 10] | R.nn.rms_norm(x, w)
nn.attention | ${HEAD} | R.nn.attention(q, key, v)
nn.attention_bias | ${HEAD}; bias: f32[1, 1, 1, 2] = [[[[-100, 0]]]] | R.nn.attention_bias(q, key, v, bias)
nn.prelu | x: f32[2, 2] = [[-4, -4], [2, 2]]; slopes: f32[2] = [0.5, 0.25] | R.nn.prelu(x, slopes)
nn.pixel_shuffle | x: f32[1, 4, 1, 1] = [[[[1]], [[2]], [[3]], [[4]]]] | R.nn.pixel_shuffle(x, upscale_factor=2)
nn.batch_flatten | ${SQUARE} | R.nn.batch_flatten(x)
nn.cross_entropy_with_logits | x: f32[2, 2] = [[-1, -2], [-3, -4]]; labels: f32[2, 2] = [[1, 0], [0, 1]] | R.nn.cross_entropy_with_logits(x, labels)
nn.nll_loss | x: f32[2, 2] = [[-1, -2], [-3, -4]]; targets: i64[2] = [1, 0] | R.nn.nll_loss(x, targets, reduction="none")
image.resize2d | ${SQUARE} | R.image.resize2d(x, (2, 4))
image.resize3d | ${CUBE} | R.image.resize3d(x, (1, 2, 2))
image.grid_sample | ${SQUARE}; grid: f32[1, 1, 2, 2] = [[[[0, 0], [0.5, -0.5]]]] | R.image.grid_sample(x, grid)
image.affine_grid | x: f32[1, 2, 3] = [[[1, 0, 0], [0, 2, 0]]] | R.image.affine_grid(x, (2, 2))
inspect.tensor_shape_i | ${MATRIX} | x.shape[1]
inspect.tensor_stride_i | ${MATRIX} | x.strides[1]
assert_op | ok: bool[] = True; ${MATRIX} | !R.assert_op(ok, x, format="x is {}")
`;

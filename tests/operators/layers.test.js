/** The rules of layers, memory and collectives. Each row is `parameters | call | result or error`. */
import { outcome, rows } from "./rules.js";

const ranked = (name, rank) => `${name}: R.Tensor(dtype="float32", ndim=${rank})`;
const IMAGE = "x: f32[n, 4, 8, 8]";

const AS_IN_TVM = {
  convolutions: `
    x: f32[n, 3, h, 9]; w: f32[8, 3, 3, 3] | R.nn.conv2d(x, w, 2, 1) | f32[n, 8, (h - 1) // 2 + 1, 5]
    x: f32[n, 9, 6]; w: f32[4, 3, 3] | R.nn.conv1d(x, w, dilation=2, groups=2, data_layout="NWC") | f32[n, 5, 4]
    x: f32[n, 2, 8, 8, 4]; w: f32[6, 8, 1, 1] | R.nn.conv2d(x, w, data_layout="NCHW4c") | f32[n, 2, 8, 8, 4]
    x: f32[n, 4, 8]; w: f32[4, 3, 3] | R.nn.conv1d_transpose(x, w, 2, 1, 1, groups=2) | f32[n, 6, 16]
    ${ranked("x", 4)}; w: f32[8, 3, 3, 3] | R.nn.conv2d(x, w, out_dtype="float16") | f16 of rank 4
    ${IMAGE}; w: f32[8, 3, 3, 3] | R.nn.conv2d(x, w) | channel-mismatch
    ${IMAGE}; w: f32[7, 2, 3, 3] | R.nn.conv2d(x, w, groups=2) | not-divisible
    ${IMAGE}; w: f32[8, 4, 3, 3] | R.nn.conv2d(x, w, kernel_layout="NCHW") | bad-layout
    ${IMAGE}; w: f32[4, 4, 3, 3] | R.nn.conv2d_transpose(x, w, output_padding=1) | argument-value`,
  pooling: `
    x: f32[n, 4, 7] | R.nn.max_pool1d(x, 2, 2, ceil_mode=True) | f32[n, 4, 4]
    x: f32[n, 4, 5] | R.nn.avg_pool1d(x, 2, 2, 1, ceil_mode=True) | f32[n, 4, 3]
    ${IMAGE} | R.nn.adaptive_avg_pool2d(x, 2, out_layout="NHWC") | f32[n, 2, 2, 4]
    ${IMAGE} | R.nn.max_pool2d(x, out_layout="NCH[2h2w]W") | f32[n, 4, 4, 4, 4]
    ${IMAGE} | R.nn.max_pool1d(x) | operand-rank`,
  norms: `
    ${IMAGE}; g: f32[4] | R.nn.batch_norm(x, g, g, g, g, 1) | (f32[n, 4, 8, 8], f32[4], f32[4])
    x: f32[n, 4]; g: f32[m] | R.nn.rms_norm(x, g) | f32 of rank 2
    x: f32[n, 4]; g: f32[5] | R.nn.layer_norm(x, g, g, -1) | shape-mismatch
    x: f32[n, 4]; g: R.Tensor((4,)) | R.nn.layer_norm(x, g, g, -1) | dtype-mismatch
    ${IMAGE}; g: f32[4] | R.nn.group_norm(x, g, g, 3, 1, [2, 3]) | not-divisible
    ${IMAGE}; g: f32[4] | R.nn.instance_norm(x, g, g, 1, [1, 2]) | bad-axis
    x: i32[4] | R.nn.softmax(x) | operand-dtype`,
  layers: `
    q: f32[2, n, 8, 4]; v: f32[2, m, 2, 4] | R.nn.attention(q, v, v) | f32[2, n, 8, 4]
    q: f32[2, n, 8, 4]; v: f32[2, m, 3, 4] | R.nn.attention(q, v, v) | not-divisible
    q: f32[2, 5, 8, 4]; b: f32[1, 1, 5, 6] | R.nn.attention(q, q, q, b) | shape-mismatch
    x: f32[n, 4] | R.nn.pad(x, [1, 0, -1, -1]) | f32[n + 1, 2]
    x: f32[n, 4] | R.nn.pad(x, [1, 1]) | argument-value
    ${IMAGE} | R.nn.pixel_shuffle(x, 2) | f32[n, 1, 16, 16]
    ${IMAGE} | R.nn.batch_flatten(x) | f32[n, 256]
    x: f32[n, 9, 3]; t: i64[n, 3] | R.nn.nll_loss(x, t, reduction="none") | f32[n, 3]
    x: f32[n, 9]; t: i64[n]; w: f32[8] | R.nn.nll_loss(x, t, w) | shape-mismatch`,
  "images and boxes": `
    ${IMAGE} | R.image.resize2d(x, n) | f32[n, 4, n, n]
    ${IMAGE}; g: f32[n, 5, 6, 2] | R.image.grid_sample(x, g) | f32[n, 4, 5, 6]
    x: f32[n, 3, 3] | R.image.affine_grid(x, 4) | shape-mismatch
    x: f32[n, 9, 6] | R.vision.get_valid_counts(x) | (i32[n], f32[n, 9, 6], i32[n, 9])
    x: f32[n, 9, 5]; c: i32[n]; i: i32[n, 9] | R.vision.non_max_suppression(x, c, i) | argument-value
    ${IMAGE}; r: f32[m, 5] | R.vision.roi_align(x, r, 2, 1.0, layout="NHWC") | f32[m, 2, 2, 8]`,
  views: `
    x: f32[16] | R.memory.view(x, (4,), relative_byte_offset=48) | f32[4]
    x: f32[16] | R.memory.view(x, (4,), relative_byte_offset=49) | view-out-of-bounds
    x: f32[n] | R.memory.view(x, (n * 4,), "uint8") | u8[n * 4]
    x: f32[n] | R.memory.view(x, (n + 1,)) | view-out-of-bounds
    x: f32[4] | R.memory.view(x, (2,), "float32x4") | view-out-of-bounds
    x: u8[4] | R.memory.view(x, (5,), "int4") | view-out-of-bounds
    ${ranked("x", 2)} | R.memory.view(x, dtype="float64") | view-out-of-bounds
    x: R.Tensor((4,)) | R.memory.view(x, (5,)) | view-out-of-bounds
    x: R.Tensor | R.memory.view(x, relative_byte_offset=4) | view-out-of-bounds
    x: f32[4]; d: R.Object | R.memory.view(x, (9,), d) | R.Tensor((9,))
    x: f32[4]; d: R.Prim("int32") | R.memory.view(x, relative_byte_offset=d) | argument-kind`,
  "inspection and collectives": `
    x: f32[n, 4] | R.shape_of(x) | R.Shape([n, 4])
    x: i64[3] | R.tensor_to_shape(x) | R.Shape(ndim=3)
    x: f32[n, 4] | x.shape[2] | bad-axis
    x: f32[n, 4] | R.ccl.allgather(x, 2) | f32[n * 2, 4]
    x: f32[n, 4] | R.ccl.scatter_from_worker0(x, 3, 1) | not-divisible
    x: f32[4] | !R.assert_op(x) | argument-kind`,
};

const UNLIKE_TVM = {
  "wrong for every input": `
    x: f32[1, 1, 4, 4]; w: f32[1, 1, 7, 7] | R.nn.conv2d(x, w) | beyond negative-extent
    x: f32[n, 7, 8]; ${ranked("w", 3)} | R.nn.conv1d(x, w, groups=2) | beyond not-divisible
    ${IMAGE} | R.nn.max_pool2d(x, strides=-1) | beyond argument-value
    ${IMAGE} | R.nn.max_pool2d(x, out_layout="NCHWW") | beyond bad-layout
    x: f32[4] | R.nn.pad(x, [-3, -3]) | beyond negative-extent
    ${IMAGE}; a: f32[5] | R.nn.prelu(x, a) | beyond shape-mismatch
    x: f32[n, 4]; g: f32[m, 5] | R.nn.rms_norm(x, g, [0, 1]) | beyond shape-mismatch
    ${ranked("x", 2)}; t: i64[] | R.nn.nll_loss(x, t) | beyond operand-rank
    ${IMAGE} | R.image.resize2d(x, 2, method="bogus") | beyond argument-value
    x: f32[n, 2, n + 4] | R.image.affine_grid(x, 4) | beyond shape-mismatch
    x: f32[16] | R.memory.view(x, (4,), relative_byte_offset=-8) | beyond view-out-of-bounds
    x: f32[16] | R.memory.view(x, (4611686018427387904,)) | beyond view-out-of-bounds
    ${ranked("x", 2)} | R.memory.view(x, relative_byte_offset=4) | beyond view-out-of-bounds
    x: R.Tensor((4,)) | R.memory.view(x, relative_byte_offset=4) | beyond view-out-of-bounds`,
  "right for some input": `
    ${IMAGE}; a: f32[1] | R.nn.prelu(x, a) | f32[n, 4, 8, 8]
    ${IMAGE}; a: f32[m] | R.nn.prelu(x, a) | f32[n, 4, 8, 8]
    x: f32[n] | R.memory.view(x, (4,), relative_byte_offset=n) | f32[4]`,
  "where TVM crashes or is wrong": `
    ${ranked("q", 4)} | R.nn.attention(q, q, q) | f32 of rank 4
    x: f32[n, 2, 2] | R.nn.pixel_shuffle(x, 2) | f32[n // 4, 4, 4]
    x: f32[n]; s: R.Shape(ndim=1) | R.nn.pad(R.reshape(x, s), [1, 1]) | f32 of rank 1
    x: f32[n] | R.builtin.alloc_tensor(R.shape([4]), "int8", n) | i8[4]
    s: R.Shape | R.shape_to_tensor(s) | i64 of rank 1
    x: f32[n, 4] | x.strides[0] | R.Prim(value=4)`,
};

describe.each(Object.entries({ ...AS_IN_TVM, ...UNLIKE_TVM }))("%s", (_, table) => {
  test.each(rows(table))("%s: %s", (parameters, call, expected) => {
    expect(outcome(parameters, call)).toBe(expected);
  });
});

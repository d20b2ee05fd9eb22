/** The rules of the tensor operators. Each row is `parameters | call | result or error`. */
import { outcome, rows } from "./rules.js";

const RANKED = 'x: R.Tensor(dtype="float32", ndim=2)';
const UNRANKED = 'x: R.Tensor(dtype="float32")';

const AS_IN_TVM = {
  elementwise: `
    x: i32[4] | R.exp(x) | operand-dtype
    x: f32[n] | R.isnan(x) | bool[n]
    x: f32[n, 1]; z: f32[4] | x + z | f32[n, 4]
    x: f32[n]; z: f32[m] | x + z | f32 of rank 1
    x: f32[3]; z: f32[4] | x + z | broadcast-mismatch
    x: f32[3]; z: i32[3] | x + z | dtype-mismatch
    x: f32[3]; z: i32[3] | R.less(x, z) | bool[3]
    x: f32[] | R.add(x, R.prim_value(T.float32(1))) | f32[1]
    c: bool[n, 1]; x: f32[4] | R.where(c, x, x) | f32[n, 4]
    x: f32[4] | R.where(x, x, x) | operand-dtype
    x: f32[n]; z: f32[m] | R.ewise_fma(x, x, z) | shape-mismatch`,
  "linear algebra": `
    x: f32[2, 1, n, 3]; w: f32[5, 3, 4] | R.matmul(x, w) | f32[2, 5, n, 4]
    x: f32[3] | R.matmul(x, x, "float16") | f16[]
    x: f32[n, 784]; w: f32[512, 10] | R.matmul(x, w) | matmul-mismatch
    x: f32[n, 3]; w: f32[5, 3]; b: f32[5] | R.linear(x, w, b) | f32[n, 5]
    x: f32[n, 3]; w: f32[3, 5] | R.linear(x, w) | shape-mismatch
    x: f32[n, 3]; w: f32[5, 3]; b: f32[3] | R.linear(x, w, b) | shape-mismatch
    x: f32[2, 3, 4]; w: f32[4, 5] | R.einsum((x, w), "...j,jk") | f32[2, 3, 5]
    x: f32[5, 3] | R.einsum((x,), "ii") | shape-mismatch`,
  reductions: `
    x: f32[n, 3, 4] | R.sum(x, [0, -1], True) | f32[1, 3, 1]
    ${UNRANKED} | R.mean(x) | f32[]
    x: f32[n, 3] | R.sum(x, 2) | bad-axis
    x: f32[n, 3] | R.sum(x, [1, -1]) | bad-axis
    x: f32[n, 3] | R.median(x, 1) | (f32[n], i64[n])
    x: f32[n, 3] | R.argmax(x, 1) | i64[n]
    x: f32[n, 3] | R.cumsum(x) | f32[n * 3]`,
  searching: `
    x: f32[n, 9] | R.topk(x, 2) | (f32[n, 2], i32[n, 2])
    x: f32[n, 9] | R.topk(x, ret_type="all") | argument-value
    x: f32[n, 9] | R.unique(x, return_counts=True) | (f32 of rank 1, i64 of rank 1)`,
  creation: `
    x: f32[n] | R.arange(n) | i64[n]
    | R.arange(0, 1, 0.1) | f32[10]
    | R.arange(0, 1, 0) | argument-value
    x: f32[n] | R.eye(n) | f32[n, n]
    x: f32[n] | R.full((2,), x) | operand-rank
    x: i64[n, 3] | R.one_hot(x, R.prim_value(1), R.prim_value(0), 5, 1) | i64[n, 5, 3]`,
  reshaping: `
    x: f32[n, 3, 4] | R.reshape(x, (0, -1)) | f32[n, 12]
    x: f32[n, 3, 4] | R.reshape(x, R.shape([-1, 4])) | f32[n * 3, 4]
    x: f32[5] | R.reshape(x, (-1, 2)) | reshape-mismatch
    x: f32[4] | R.reshape(x, (-1, -1)) | reshape-mismatch
    ${RANKED} | R.reshape(x, (-1,)) | shape-needed
    x: f32[2] | R.broadcast_to(x, (3,)) | broadcast-mismatch
    x: f32[4] | R.layout_transform(x, lambda i: i % 0) | impossible-arithmetic
    x: f32[n] | R.tile(x, (2, 3)) | f32[2, n * 3]
    x: f32[n, 10] | R.layout_transform(x, lambda i, j: (j // 4, i, j % 4)) | f32[3, n, 4]
    x: f32[n, 4] | R.layout_transform(x, lambda i, j: i * 4 + j) | f32[n * 4]
    x: f32[n, 4] | R.layout_transform(x, lambda i: i) | operand-rank`,
  axes: `
    x: f32[n, 3, 4] | R.permute_dims(x) | f32[4, 3, n]
    x: f32[n, 3] | R.permute_dims(x, [0]) | bad-axis
    x: f32[n, 3] | R.expand_dims(x, [0, -1]) | f32[1, n, 3, 1]
    x: f32[n, 1, 3] | R.squeeze(x, [1, 2]) | f32[n, 3]
    x: f32[n, 1] | R.squeeze(x) | f32 of any rank`,
  joining: `
    x: f32[n, 3]; z: f32[m, 3] | R.concat((x, z)) | f32[n + m, 3]
    x: f32[n, 3]; z: f32[m, 4] | R.concat((x, z)) | shape-mismatch
    x: f32[n, 3] | R.stack([x, x], -1) | f32[n, 3, 2]
    x: f32[7] | R.split(x, 2) | (f32[4], f32[3])
    x: f32[7] | R.split(x, [2, 9]) | (f32[2], f32[5], f32[0])`,
  indexing: `
    x: f32[10] | R.strided_slice(x, [0], [-1], [-99], [-3]) | f32[4]
    x: f32[n] | R.strided_slice(x, [0], [0], [n]) | f32[n]
    x: f32[9, 4]; i: i64[n, 2] | R.take(x, i, 0) | f32[n, 2, 4]
    x: f32[9, 4]; i: i64[n] | R.take(x, i) | bad-axis
    ${RANKED}; i: i64[4] | R.gather_nd(x, i) | shape-mismatch
    x: f32[2, 9, 4]; i: i64[2, n, 1] | R.gather_nd(x, i, 1) | f32[2, n, 4]
    x: f32[9, 9, 4]; i: i64[n, 1]; j: i64[3] | R.index_tensor(x, (i, j)) | f32[n, 3, 4]
    x: f32[9, 4]; i: i64[n, 1]; v: f32[n, 5] | R.scatter_nd(x, i, v) | shape-mismatch
    x: f32[9]; v: f32[2] | R.slice_scatter(x, v, 0, 6, 2) | shape-mismatch`,
  quantization: `
    x: f32[n, 4]; s: f32[4]; z: i8[] | R.quantize(x, s, z) | i8[n, 4]
    x: f32[n, 4]; s: f32[5]; z: i8[] | R.quantize(x, s, z) | shape-mismatch
    x: f32[4]; z: i8[] | R.quantize(x, x, z, out_dtype="int64") | argument-value`,
};

const UNLIKE_TVM = {
  "wrong for every input": `
    x: f32[3, n]; z: f32[4, m] | x * z | beyond broadcast-mismatch
    x: f32[n + 2]; z: f32[n + 3]; w: f32[n] | x + z | beyond broadcast-mismatch
    x: f32[n, 2, 3]; w: f32[m, 4, 5] | R.matmul(x, w) | beyond matmul-mismatch
    x: f32[4] | R.left_shift(x, x) | beyond operand-dtype
    x: R.Shape([4]) | R.clip(x, 0, 1) | beyond argument-kind
    ${RANKED}; z: i32[2] | R.einsum((x, z), "ij,j") | beyond dtype-mismatch
    ${RANKED}; i: i64[3] | R.gather_nd(x, i) | beyond shape-mismatch
    x: f32[4] | R.sort(x, 5) | beyond bad-axis
    ${UNRANKED} | R.sum(x, [1, 1]) | beyond bad-axis
    ${RANKED} | R.strided_slice(x, [2], [0], [1]) | beyond bad-axis
    x: f32[4] | R.repeat(x, -2) | beyond argument-value
    x: f32[5] | R.split(x, 4) | beyond negative-extent
    x: f32[4] | R.collapse_sum_to(x, (2, 4)) | beyond operand-rank
    x: f32[4] | R.bitwise_not(x) | beyond operand-dtype
    x: f32[4, 4]; i: i64[2]; j: i64[3]; v: f32[2] | R.index_put(x, (i, j), v) | beyond broadcast-mismatch`,
  "unprovable, so accepted": `
    x: f32[n]; z: f32[n + 1] | x + z | f32 of rank 1
    ${UNRANKED} | R.sum(x, [1, -1]) | f32 of any rank`,
  "TVM's own error comes before a proof": `
    x: f32[3]; z: f32[4] | R.left_shift(x, z) | broadcast-mismatch`,
  "results that differ": `
    | R.arange(10, 0, -1) | i64[10]
    | R.arange(10, 0, 1) | i64[0]
    x: f32[9] | R.strided_slice(x, [0], [3], [1]) | f32[0]
    x: f32[10] | R.strided_slice(x, [0], [8], [0], [-3], True) | f32[3]
    x: f32[n, n + 2] | R.squeeze(x, 1) | f32[n, n + 2]
    ${RANKED} | R.einsum((x,), "ij->i") | f32 of rank 1
    ${RANKED} | R.cumsum(x) | f32 of rank 1
    ${UNRANKED} | R.stack((x, x)) | f32 of any rank
    x: f32[2]; z: f32[3] | R.meshgrid((x, z), "xy") | (f32[3, 2], f32[3, 2])
    x: f32[9, 4] | R.take(x, 1, axis=1) | f32[9]
    x: f32[5, 2] | R.layout_transform(x, lambda i, j: (j // 3, i, j % 4)) | f32[1, 5, 4]
    x: f32[n, 4] | R.reshape(R.exp(x), (-1, 2)) | f32[n * 2, 2]`,
  "where TVM crashes": `
    x: f32[2, 3] | R.einsum((x,), "ij->k") | argument-value
    x: f32[n] | R.split(x, 1000000000) | limit-exceeded`,
};

describe.each(Object.entries({ ...AS_IN_TVM, ...UNLIKE_TVM }))("%s", (_, table) => {
  test.each(rows(table))("%s: %s", (parameters, call, expected) => {
    expect(outcome(parameters, call)).toBe(expected);
  });
});

/** What each operator computes, on numbers small enough to follow by eye. */
import { f32, i64, legalized, programOf, runText, tensor, valueOf } from "./values.js";

const M = f32([
  [1, 2, 3],
  [4, 5, 6],
]);
const V = f32([3, 1, 2]);
const LINE = f32([[[1, 2, 3, 4]]]);
const IMAGE = f32([
  [
    [
      [1, 2],
      [3, 4],
    ],
  ],
]);
const pair = (...fields) => ({ fields });

// prettier-ignore
const GROUPS = {
  elementwise: [
    ["R.subtract(a, b)", [M, V], [[-2, 1, 1], [1, 4, 4]]],
    ["R.divide(R.const(6.0), a)", [V], [2, 6, 3]],
    ["R.divide(a, b)", [i64([-7, 7]), i64([2, -2])], [-3, -3]],
    ["R.floor_divide(a, b)", [i64([-7, 7]), i64([2, -2])], [-4, -4]],
    ["R.floor_divide(a, b)", [tensor("bool", [0, 1]), tensor("bool", [1, 1])], [0, 1]],
    ["R.mod(a, b)", [i64([-7, 7]), i64([2, -2])], [-1, 1]],
    ["R.floor_mod(a, b)", [f32([-7, 7]), f32([2, -2])], [1, -1]],
    ["R.power(a, b)", [i64([2, -3]), i64([10, 3])], [1024, -27]],
    ["R.add(a, a)", [tensor("int8", [100, -100])], [-56, 56]],
    ["R.round(a)", [f32([0.5, 1.5, -2.5])], [0, 2, -2]],
    ["R.isfinite(a)", [f32([1, Infinity, NaN])], [1, 0, 0]],
    ["R.where(R.less(a, b), a, b)", [M, V], [[1, 1, 2], [3, 1, 2]]],
    ["R.ewise_fma(a, a, a)", [V], [12, 2, 6]],
    ["R.nn.gelu(a)", [f32([-1, 1])], [-0.159, 0.841]],
    ["R.nn.gelu_tanh(a)", [f32([-1, 3])], [-0.159, 2.996]],
    ["R.nn.selu(a)", [f32([-1, 1])], [-1.111, 1.051]],
    ["R.quantize(a, R.const(0.5), R.const(1, 'int8'))", [f32([1, -100, 100])], [3, -128, 127]],
  ],
  reductions: [
    ["R.sum(a, 0, keepdims=True)", [M], [[5, 7, 9]]],
    ["R.sum(a, [])", [V], [3, 1, 2]],
    ["R.mean(a)", [i64([1, 2, 4])], 2],
    ["R.variance(a, 1)", [M], [0.667, 0.667]],
    ["R.argmax(a)", [f32([[1, 9], [9, 1]])], 1],
    ["R.argmax(a, 0)", [tensor("uint8", [0, 0])], 0],
    ["R.cumsum(a, exclusive=True)", [M], [0, 1, 3, 6, 10, 15]],
    ["R.cumprod(a, 0)", [M], [[1, 2, 3], [4, 10, 18]]],
    ["R.median(a, 0)", [f32([4, 1, 3, 2])], pair(2, 3)],
    ["R.median(a, [0, 2])", [f32([[[1, 8], [2, 2]], [[5, 6], [9, 0]]])], [5, 2]],
    ["R.collapse_sum_to(a, (2, 1))", [M], [[6], [15]]],
    ["R.matmul(a, b)", [M, V], [11, 29]],
    ["R.einsum((a, a), 'ij,kj->ik')", [M], [[14, 32], [32, 77]]],
    ["R.einsum((a,), '...i->...')", [M], [6, 15]],
  ],
  shapes: [
    ["R.permute_dims(a)", [M], [[1, 4], [2, 5], [3, 6]]],
    ["R.reshape(a, (3, 2))", [M], [[1, 2], [3, 4], [5, 6]]],
    ["R.concat((a, b, a))", [V, f32([7])], [3, 1, 2, 7, 3, 1, 2]],
    ["R.stack((a, R.negative(a)), 1)", [V], [[3, -3], [1, -1], [2, -2]]],
    ["R.split(a, [1], 1)", [M], pair([[1], [4]], [[2, 3], [5, 6]])],
    ["R.meshgrid((a, b), 'xy')", [f32([1, 2]), f32([7])], pair([[1, 2]], [[7, 7]])],
    ["R.repeat(a, 2)", [V], [3, 3, 1, 1, 2, 2]],
    ["R.tile(a, [2, 1])", [V], [[3, 1, 2], [3, 1, 2]]],
    ["R.strided_slice(a, [1], [9], [-9], [-2])", [M], [[3, 1], [6, 4]]],
    ["R.strided_slice(a, [0], [-2], [3], assume_inbound=True)", [V], [1, 2]],
    ["R.layout_transform(a, lambda i: (i // 2, i % 2), 9)", [V], [[3, 1], [2, 9]]],
    ["R.reverse_sequence(a, b)", [M, i64([2, 3])], [[2, 1, 3], [6, 5, 4]]],
    ["R.triu(a, 1)", [M], [[0, 2, 3], [0, 0, 6]]],
    ["R.arange(0, 0.3, 0.1)", [], [0, 0.1, 0.2]],
    ["R.hamming_window(3, False, 0.54, 0.46, 'float32')", [], [0.08, 1, 0.08]],
    ["R.size(a)", [M], 6],
  ],
  indices: [
    ["R.take(a, b, mode='wrap')", [V, i64([-1, 4])], [2, 1]],
    ["R.take(a, b, mode='clip')", [V, i64([-1, 4])], [3, 2]],
    ["R.take(a, b, mode='nan')", [V, i64([1, 4])], [1, NaN]],
    ["R.gather_nd(a, b, 1)", [M, i64([[2], [0]])], [3, 4]],
    ["R.index_tensor(a, (b, b))", [M, i64([0, -1])], [1, 6]],
    ["R.one_hot(a, 5, 0, 3, 0)", [i64([2, 0])], [[0, 5], [0, 0], [5, 0]]],
    ["R.scatter_elements(a, b, a, reduction='add')", [V, i64([0, 0, -2])], [7, 3, 2]],
    ["R.scatter_nd(a, b, c)", [M, i64([[1]]), f32([[7, 8, 9]])], [[1, 2, 3], [7, 8, 9]]],
    ["R.index_put(a, (b, b), c, True)", [M, i64([1, 1]), f32([10])], [[1, 2, 3], [4, 25, 6]]],
    ["R.slice_scatter(a, b, 0, 3, 2)", [V, f32([8, 9])], [8, 1, 9]],
    ["R.dynamic_strided_slice(a, b, c, b)", [V, i64([-1]), i64([-3])], [2, 1]],
  ],
  searches: [
    ["R.sort(a)", [f32([2, NaN, -1])], [-1, 2, NaN]],
    ["R.argsort(a, descending=True)", [f32([1, 5, 1, 5])], [1, 3, 0, 2]],
    ["R.topk(a, 9)", [V], pair([3, 2, 1], [0, 2, 1])],
    ["R.bucketize(a, b, right=True)", [V, f32([1, 3])], [2, 1, 1]],
    ["R.unique(a, False, True, True, True)", [i64([7, 2, 7])], pair([7, 2], [0, 1], [0, 1, 0], [2, 1])],
    ["R.unique(a, axis=1)", [i64([[2, 2, 2], [1, 0, 1]])], [[2, 2], [0, 1]]],
    ["R.nonzero(a)", [i64([[0, 3], [4, 0]])], [[0, 1], [1, 0]]],
    ["R.nonzero(a)", [i64([0, 0])], [[]]],
    ["R.multinomial_from_uniform(a, b, c)", [f32([[0.25, 0.5, 0.25]]), f32([[0.1], [0.5], [1]]), i64([[0], [0], [0]])], [[0], [1], [2]]],
  ],
  layers: [
    ["R.nn.conv1d(a, b, padding=1, strides=2)", [LINE, f32([[[1, 10]]])], [[[10, 32, 4]]]],
    ["R.nn.conv1d(a, b, groups=2)", [f32([[[1, 2], [3, 4]]]), f32([[[1]], [[10]]])], [[[1, 2], [30, 40]]]],
    ["R.nn.conv1d(a, b, out_layout='NWC')", [LINE, f32([[[1, 1, 1]]])], [[[6], [9]]]],
    ["R.nn.conv1d_transpose(a, b, strides=2)", [f32([[[1, 2]]]), f32([[[1, 10, 100]]])], [[[1, 10, 102, 20, 200]]]],
    ["R.nn.conv1d_transpose(a, b, dilation=2)", [f32([[[1, 2]]]), f32([[[1, 10]]])], [[[1, 2, 10, 20]]]],
    ["R.nn.max_pool1d(a, 3, 2, ceil_mode=True)", [LINE], [[[3, 4]]]],
    ["R.nn.avg_pool1d(a, 2, 2, 1, count_include_pad=False)", [LINE], [[[1, 2.5, 4]]]],
    ["R.nn.avg_pool1d(a, 2, 2, 1, out_layout='NWC')", [LINE], [[[0.5], [2.5], [2]]]],
    ["R.nn.adaptive_avg_pool2d(a, (1, 2))", [f32([[[[1, 2, 3], [4, 5, 6]]]])], [[[[3, 4]]]]],
    ["R.nn.adaptive_avg_pool1d(a, 3)", [LINE], [[[1.5, 2.5, 3.5]]]],
    ["R.nn.pad(a, [2, 1], pad_mode='reflect')", [V], [2, 1, 3, 1, 2, 1]],
    ["R.nn.pixel_shuffle(a, 2)", [f32([[[1]], [[2]], [[3]], [[4]]])], [[[1, 2], [3, 4]]]],
    ["R.nn.softmax(a)", [f32([1000, 1000, 0])], [0.5, 0.5, 0]],
    ["R.nn.layer_norm(a, b, b, -1)", [f32([1, 3]), f32([2, 2])], [0, 4]],
    ["R.nn.rms_norm(a, b)", [f32([-5, 5]), f32([1, 2])], [-1, 2]],
    ["R.nn.group_norm(a, b, b, 1, 0, [1])", [f32([[1, 3], [3, 1]]), f32([1, 2])], [[0, 2], [4, 0]]],
    ["R.nn.batch_norm(a, b, b, b, b, 1)", [f32([[1], [3]]), f32([1])], pair([[0], [2]], [1.1], [1])],
    ["R.nn.dropout(a)", [V], pair([3, 1, 2], [1, 1, 1])],
    ["R.nn.nll_loss(a, b)", [M, i64([2, -100])], -3],
    ["R.nn.attention(a, a, b, causal_mask='TopLeft')", [f32([[[[0]], [[0]]]]), f32([[[[2]], [[4]]]])], [[[[2]], [[3]]]]],
    ["R.nn.attention(a, b, b)", [f32([[[[0], [0]]]]), f32([[[[2]], [[4]]]])], [[[[3], [3]]]]],
  ],
  images: [
    ["R.image.resize2d(a, (1, 4))", [IMAGE], [[[[2, 2.25, 2.75, 3]]]]],
    ["R.image.resize2d(a, (1, 3), coordinate_transformation_mode='align_corners')", [IMAGE], [[[[1, 1.5, 2]]]]],
    ["R.image.resize2d(a, (2, 4), method='nearest_neighbor')", [IMAGE], [[[[1, 1, 2, 2], [3, 3, 4, 4]]]]],
    ["R.image.grid_sample(a, b, align_corners=True)", [IMAGE, f32([[[[1, -1], [0, 0], [9, 9]]]])], [[[[2, 2.5, 0]]]]],
    ["R.image.affine_grid(a, (1, 3))", [f32([[[2, 0, 1], [0, 1, 5]]])], [[[[-1, 1, 3]], [[5, 5, 5]]]]],
  ],
};

describe.each(Object.entries(GROUPS))("%s", (_, cases) => {
  test.each(cases)("%s", (call, inputs, expected) => {
    expect(valueOf(call, ...inputs)).toEqual(expected);
    expect(runText(legalized(programOf(call, inputs)), inputs)).toEqual(expected);
  });
});

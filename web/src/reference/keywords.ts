/**
 * Other names for operators: everyday words, and those of NumPy, PyTorch and ONNX. Each row is
 * `keywords: operators`. A search for exactly one keyword lists its operators first, in this order.
 */
const ROWS = `
addition, plus, bias add, residual, +: add
subtraction, minus, difference, sub, -: subtract
multiplication, times, mul, scale, hadamard product, *: multiply
division, quotient, div, true divide, /: divide
integer division, //: floor_divide
remainder, modulo, modulus, %: mod floor_mod
pow, exponentiation, exponent, **: power
exponential: exp
logarithm, ln: log
square root: sqrt rsqrt
absolute value, magnitude: abs
negate, negation, neg: negative
clamp, limit, hardtanh: clip
rounding: round floor ceil trunc
ceiling: ceil
sine: sin
cosine: cos
tangent: tan
trigonometry, trigonometric: sin cos tan asin acos atan atan2
comparison, compare: equal not_equal less less_equal greater greater_equal
less than, lt, <: less
greater than, gt, >: greater
equality, eq, ==: equal
select, condition, conditional, ternary: where
mask, masking: masked_fill where tril triu
causal mask, triangle, triangular: tril triu
fused multiply add: ewise_fma
matrix multiplication, matrix multiply, multiply matrices, matrix product, dot product, inner product, gemm, mm, bmm, batch matmul, @: matmul linear einsum
dense, fully connected, fc, projection, affine: linear matmul
contraction, tensordot: einsum
activation, activation function, nonlinearity: nn.relu nn.gelu nn.silu sigmoid tanh nn.softmax nn.leakyrelu nn.prelu nn.relu6 nn.gelu_tanh nn.selu nn.softplus
rectifier, rectified linear unit: nn.relu
leaky relu: nn.leakyrelu
swish: nn.silu
logistic: sigmoid
probabilities: nn.softmax
reduce, reduction: sum mean max min prod std variance
reduce sum, total, summation: sum
reduce mean, average: mean
reduce max, largest: max maximum argmax topk
reduce min, smallest: min minimum argmin
standard deviation: std
var: variance
cumulative sum, prefix sum, scan: cumsum
cumulative product: cumprod
top k: topk
sorting, order: sort argsort
random, sample, sampling: multinomial_from_uniform
distinct: unique
fill, constant: full full_like zeros ones
identity matrix: eye
range, iota: arange
view, unflatten: reshape
ravel: flatten
expand, broadcast, broadcasting: broadcast_to
transpose, permute, swap axes, swapaxes, moveaxis: permute_dims
unsqueeze, new axis, newaxis, add dimension: expand_dims
remove dimension: squeeze
reverse: flip
concatenate, concatenation, cat, join, append: concat stack
chunk, unbind: split
slice, slicing, crop, narrow: strided_slice dynamic_strided_slice
embedding, lookup, index select: take
gather, index, indexing: take gather_elements gather_nd index_tensor
cast, convert, conversion, change dtype, type conversion: astype
quantization: quantize dequantize
convolution, conv, filter, depthwise: nn.conv2d nn.conv1d nn.conv3d
deconvolution, deconv, transposed convolution: nn.conv2d_transpose nn.conv1d_transpose nn.conv3d_transpose
pooling, downsample: nn.max_pool2d nn.avg_pool2d nn.adaptive_avg_pool2d
max pooling: nn.max_pool2d nn.max_pool1d nn.max_pool3d
average pooling: nn.avg_pool2d nn.avg_pool1d nn.avg_pool3d
global average pooling: nn.adaptive_avg_pool2d
normalization, normalisation, normalize: nn.layer_norm nn.batch_norm nn.rms_norm nn.group_norm nn.instance_norm
batch normalization, bn: nn.batch_norm
layer normalization: nn.layer_norm
self attention, scaled dot product attention, sdpa, multi head attention, transformer: nn.attention
regularization: nn.dropout
padding: nn.pad
loss, loss function: nn.cross_entropy_with_logits nn.nll_loss
negative log likelihood: nn.nll_loss
detach, stop gradient: grad.no_grad
interpolate, interpolation, upsample, upsampling: image.resize2d image.resize3d
nms: vision.non_max_suppression vision.all_class_non_max_suppression
kernel, prim func: call_tir
external function, extern, ffi: call_packed call_dps_packed call_pure_packed
numel, number of elements: size
debug: print assert_op
copy to device, gpu: to_vdevice
allocate, allocation: builtin.alloc_tensor memory.alloc_storage memory.alloc_tensor
`;

/** From a keyword to the names of its operators. */
export const KEYWORDS = new Map(
  ROWS.trim()
    .split("\n")
    .flatMap((row) => {
      const [keywords = "", operators = ""] = row.split(": ");
      const names = operators.split(" ").map((name) => `R.${name}`);
      return keywords.split(", ").map((keyword) => [keyword, names] as const);
    }),
);

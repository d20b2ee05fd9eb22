/** Rows of `name | parameters | call`, which ../example.ts expands. */
export default `
nn.conv1d | x: f32[n, 3, 32]; w: f32[8, 3, 5] | R.nn.conv1d(x, w, strides=2, padding=2)
nn.conv2d | x: f32[n, 3, 32, 32]; w: f32[8, 3, 5, 5] | R.nn.conv2d(x, w, strides=2, padding=2)
nn.conv3d | x: f32[n, 3, 16, 32, 32]; w: f32[8, 3, 5, 5, 5] | R.nn.conv3d(x, w)
nn.conv1d_transpose | x: f32[n, 8, 16]; w: f32[8, 3, 4] | R.nn.conv1d_transpose(x, w, strides=2)
nn.conv2d_transpose | x: f32[n, 8, 16, 16]; w: f32[8, 3, 4, 4] | R.nn.conv2d_transpose(x, w, strides=2, padding=1)
nn.conv3d_transpose | x: f32[n, 8, 16, 16, 16]; w: f32[8, 3, 2, 2, 2] | R.nn.conv3d_transpose(x, w, strides=2)
nn.max_pool1d | x: f32[n, 3, 32] | R.nn.max_pool1d(x, pool_size=2, strides=2)
nn.max_pool2d | x: f32[n, 3, h, w] | R.nn.max_pool2d(x, pool_size=3, strides=2, padding=1)
nn.max_pool3d | x: f32[n, 3, 16, 32, 32] | R.nn.max_pool3d(x, pool_size=2, strides=2)
nn.avg_pool1d | x: f32[n, 3, 33] | R.nn.avg_pool1d(x, pool_size=2, strides=2, ceil_mode=True)
nn.avg_pool2d | x: f32[n, 32, 32, 3] | R.nn.avg_pool2d(x, pool_size=2, strides=2, layout="NHWC")
nn.avg_pool3d | x: f32[n, 3, 16, 32, 32] | R.nn.avg_pool3d(x, pool_size=2, strides=2)
nn.adaptive_avg_pool1d | x: f32[n, 3, w] | R.nn.adaptive_avg_pool1d(x, output_size=7)
nn.adaptive_avg_pool2d | x: f32[n, 3, h, w] | R.nn.adaptive_avg_pool2d(x, output_size=(7, 7))
nn.adaptive_avg_pool3d | x: f32[n, 3, 16, h, w] | R.nn.adaptive_avg_pool3d(x, output_size=1)
nn.softmax | x: f32[n, 10] | R.nn.softmax(x)
nn.log_softmax | x: f32[n, 10] | R.nn.log_softmax(x)
nn.batch_norm | x: f32[n, 3, 8, 8]; gamma: f32[3]; beta: f32[3]; mean: f32[3]; var: f32[3] | R.nn.batch_norm(x, gamma, beta, mean, var, axis=1)
nn.layer_norm | x: f32[n, 20, 64]; gamma: f32[64]; beta: f32[64] | R.nn.layer_norm(x, gamma, beta, axes=-1)
nn.rms_norm | x: f32[n, 20, 64]; w: f32[64] | R.nn.rms_norm(x, w)
nn.group_norm | x: f32[n, 6, 8, 8]; gamma: f32[6]; beta: f32[6] | R.nn.group_norm(x, gamma, beta, num_groups=2, channel_axis=1, axes=[2, 3])
nn.instance_norm | x: f32[n, 6, 8, 8]; gamma: f32[6]; beta: f32[6] | R.nn.instance_norm(x, gamma, beta, channel_axis=1, axes=[2, 3])
nn.attention | q: f32[2, n, 8, 64]; key: f32[2, m, 8, 64]; v: f32[2, m, 8, 32] | R.nn.attention(q, key, v)
nn.attention_bias | q: f32[2, n, 8, 64]; key: f32[2, m, 8, 64]; v: f32[2, m, 8, 32]; bias: f32[1, 8, n, m] | R.nn.attention_bias(q, key, v, bias)
nn.attention_var_len | q: f32[1, n, 8, 64]; starts: i32[m]; longest: i32[] | R.nn.attention_var_len(q, q, q, starts, longest)
nn.prelu | x: f32[n, 3, 8]; slopes: f32[3] | R.nn.prelu(x, slopes)
nn.dropout | x: f32[n, 4] | R.nn.dropout(x, rate=0.25)
nn.pad | x: f32[n, 4] | R.nn.pad(x, pad_width=[0, 1, 2, 2])
nn.pixel_shuffle | x: f32[n, 12, 8, 8] | R.nn.pixel_shuffle(x, upscale_factor=2)
nn.batch_flatten | x: f32[n, 3, 8, 8] | R.nn.batch_flatten(x)
nn.cross_entropy_with_logits | x: f32[n, 10]; labels: f32[n, 10] | R.nn.cross_entropy_with_logits(x, labels)
nn.nll_loss | x: f32[n, 10]; targets: i64[n]; w: f32[10] | R.nn.nll_loss(x, targets, w, reduction="none")
grad.no_grad | x: f32[n, 4] | R.grad.no_grad(x)
grad.start_checkpoint | x: f32[n, 4] | R.grad.start_checkpoint(x)
grad.end_checkpoint | x: f32[n, 4] | R.grad.end_checkpoint(x)
grad.nll_loss_backward | g: f32[]; x: f32[n, 10]; targets: i64[n] | R.grad.nll_loss_backward(g, x, targets)
grad.max_pool2d_backward | g: f32[n, 3, 4, 4]; x: f32[n, 3, 8, 8] | R.grad.max_pool2d_backward(g, x, pool_size=(2, 2), strides=(2, 2))
grad.avg_pool2d_backward | g: f32[n, 3, 4, 4]; x: f32[n, 3, 8, 8] | R.grad.avg_pool2d_backward(g, x, pool_size=(2, 2), strides=(2, 2))
grad.take_backward | g: f32[n, 64]; table: f32[1000, 64]; ids: i64[n] | R.grad.take_backward(g, table, ids, axis=0)
image.resize2d | x: f32[n, 3, h, w] | R.image.resize2d(x, (h * 2, w * 2))
image.resize3d | x: f32[n, 3, 16, h, w] | R.image.resize3d(x, (8, 32, 32))
image.grid_sample | x: f32[n, 3, 32, 32]; grid: f32[n, 8, 8, 2] | R.image.grid_sample(x, grid)
image.affine_grid | x: f32[n, 2, 3] | R.image.affine_grid(x, (8, 8))
vision.all_class_non_max_suppression | boxes: f32[n, 100, 4]; scores: f32[n, 20, 100]; most: i64[]; iou: f32[]; least: f32[] | R.vision.all_class_non_max_suppression(boxes, scores, most, iou, least)
vision.get_valid_counts | x: f32[n, 100, 6] | R.vision.get_valid_counts(x, score_threshold=0.5)
vision.non_max_suppression | x: f32[n, 100, 6]; counts: i32[n]; order: i32[n, 100] | R.vision.non_max_suppression(x, counts, order)
vision.multibox_transform_loc | scores: f32[n, 20, 25]; offsets: f32[n, 100]; anchors: f32[1, 25, 4] | R.vision.multibox_transform_loc(scores, offsets, anchors)
vision.roi_align | x: f32[2, 3, 32, 32]; regions: f32[n, 5] | R.vision.roi_align(x, regions, pooled_size=7, spatial_scale=0.5)
vision.roi_pool | x: f32[2, 3, 32, 32]; regions: f32[n, 5] | R.vision.roi_pool(x, regions, pooled_size=7, spatial_scale=0.5)
call_dps_packed | x: f32[n, 4] | R.call_dps_packed("lib.pick", (x,), out_sinfo=R.Tensor((n,), "float32"))
call_packed | x: f32[n, 4] | ~R.call_packed("lib.shuffle", x, sinfo_args=R.Tensor((n, 4), "float32"))
call_pure_packed | x: f32[n, 4] | R.call_pure_packed("lib.norm", x, sinfo_args=R.Tensor((n,), "float32"))
call_inplace_packed | x: f32[n, 4] | R.call_inplace_packed("lib.clear", x, inplace_indices=[0], sinfo_args=R.Tensor((n, 4), "float32"))
call_builtin_with_ctx | | ~R.call_builtin_with_ctx("vm.builtin.alloc_shape_heap", (2,), sinfo_args=R.Tensor((2,), "int64"))
call_py_func | x: f32[n, 4] | R.call_py_func("postprocess", x, out_sinfo=R.Tensor((n,), "int64"))
invoke_closure | f: R.Object; x: f32[n, 4] | ~R.invoke_closure(f, (x,), sinfo_args=R.Tensor((n, 4), "float32"))
invoke_pure_closure | f: R.Object; x: f32[n, 4] | R.invoke_pure_closure(f, (x,), sinfo_args=R.Tensor((n, 4), "float32"))
shape_of | x: f32[n, 4] | R.shape_of(x)
size | x: f32[n, 4] | R.size(x)
shape_to_tensor | s: R.Shape(ndim=2) | R.shape_to_tensor(s)
tensor_to_shape | x: i64[3] | R.tensor_to_shape(x)
inspect.tensor_dtype_code | x: R.Tensor | x.dtype.type_code
inspect.tensor_dtype_bits | x: R.Tensor | x.dtype.bits
inspect.tensor_dtype_lanes | x: R.Tensor | x.dtype.lanes
inspect.tensor_ndim | x: R.Tensor | x.ndim
inspect.tensor_shape_i | x: R.Tensor | x.shape[1]
inspect.tensor_stride_i | x: R.Tensor | x.strides[1]
inspect.tensor_byte_offset | x: R.Tensor | x.byte_offset
inspect.tensor_elem_offset | x: R.Tensor | x.elem_offset
print | x: f32[n, 4] | !R.print(x, format="x is {}")
assert_op | ok: bool[]; x: f32[n, 4] | !R.assert_op(ok, x, format="x is {}")
hint_on_device | x: f32[n, 4] | R.hint_on_device(x, R.cuda(0))
builtin.stop_lift_params | x: f32[8, 4] | R.builtin.stop_lift_params(x)
stop_lift_params | x: f32[8, 4] | R.stop_lift_params(x)
null_value | | R.null_value()
memory.view | x: f32[n, 4] | R.memory.view(x, R.shape([n, 8]), "uint8", relative_byte_offset=8)
memory.ensure_zero_offset | x: f32[n, 4] | R.memory.ensure_zero_offset(x)
builtin.alloc_tensor | x: f32[n] | R.builtin.alloc_tensor(R.shape([n, 4]), "float32", 0)
memory.alloc_storage | x: f32[n] | R.memory.alloc_storage(R.shape([n * 16]), 0, "global", "uint8")
memory.alloc_tensor | storage: R.Object; x: f32[n] | R.memory.alloc_tensor(storage, 0, R.shape([n, 4]), "float32")
memory.kill_storage | storage: R.Object | !R.memory.kill_storage(storage)
memory.kill_tensor | x: f32[n, 4] | !R.memory.kill_tensor(x)
vm.alloc_storage | x: f32[n] | R.vm.alloc_storage(R.shape([n * 16]), 0, "uint8")
vm.alloc_tensor | storage: R.Object; x: f32[n] | R.vm.alloc_tensor(storage, 0, R.shape([n, 4]), "float32")
vm.kill_object | storage: R.Object | !R.vm.kill_object(storage)
ccl.allreduce | x: f32[n, 4] | R.ccl.allreduce(x, "sum")
ccl.allgather | x: f32[n, 4] | R.ccl.allgather(x, num_workers=2)
ccl.broadcast_from_worker0 | x: f32[n, 4] | R.ccl.broadcast_from_worker0(x)
ccl.scatter_from_worker0 | x: f32[n, 4] | R.ccl.scatter_from_worker0(x, num_workers=2, axis=1)
dist.redistribute_replica_to_shard | x: f32[n, 4] | R.dist.redistribute_replica_to_shard(x, num_workers=2, axis=1)
`;

const DOUBLE = `    @T.prim_func
    def double(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32")):
        for i in range(8):
            B[i] = A[i] * T.float32(2)
`;
const DOUBLE_IN_PLACE = `    @T.prim_func
    def double(A: T.Buffer((8,), "float32")):
        for i in range(8):
            A[i] = A[i] * T.float32(2)
`;
const ADD = `    @R.function
    def add(a: R.Tensor((8,), "float32"), b: R.Tensor((8,), "float32")):
        return R.add(a, b)
`;
const MESH = `    I.module_global_infos({"mesh": [R.device_mesh((2,), I.Range(0, 2))]})\n`;
const GPU = `    I.module_global_infos({"vdevice": [I.vdevice("cuda")]})\n`;

const VECTOR = 'R.Tensor((8,), "float32")';
const placed = (extent: number, placement: string) =>
  `R.DTensor((${String(extent)},), "float32", "mesh[0]", "${placement}")`;

/** A module whose `main` takes `x` and makes the call; a leading `!` leaves it unbound. */
function inModule(members: string, call: string, x = VECTOR): string {
  const hasEffect = call.startsWith("!");
  const body = [
    ...(call.includes("cls.") ? ["cls = Module"] : []),
    ...(hasEffect ? [call.slice(1), "return x"] : [`y = ${call}`, "return y"]),
  ];
  return `@I.ir_module
class Module:
${members}
    @R.function${hasEffect ? "(pure=False)" : ""}
    def main(x: ${x}):
${body.map((line) => `        ${line}\n`).join("")}`;
}

/** The examples that need a module, by name. */
export const programs: Record<string, string> = {
  call_tir: inModule(DOUBLE, `R.call_tir(cls.double, (x,), out_sinfo=${VECTOR})`),
  call_tir_inplace: inModule(
    DOUBLE_IN_PLACE,
    `R.call_tir_inplace(cls.double, (x,), inplace_indices=[0], out_sinfo=${VECTOR})`,
  ),
  call_tir_with_grad: inModule(
    DOUBLE,
    `R.call_tir_with_grad(cls.double, (x,), out_sinfo=${VECTOR}, te_grad_name="double_grad")`,
  ),
  "vm.call_tir_dyn": inModule(DOUBLE, "!R.vm.call_tir_dyn(cls.double, (x, x))"),
  make_closure: inModule(ADD, "R.make_closure(cls.add, (x,))"),
  to_vdevice: inModule(GPU, 'R.to_vdevice(x, "cuda:0")'),
  "dist.call_tir": inModule(
    `${MESH}\n${DOUBLE}`,
    `R.dist.call_tir(cls.double, (x,), out_sinfo=${placed(8, "S[0]")})`,
    placed(8, "S[0]"),
  ),
  "dist.call_tir_local_view": inModule(
    `${MESH}\n${DOUBLE}`,
    `R.dist.call_tir_local_view(cls.double, (x,), out_sinfo=${placed(16, "S[0]")})`,
    placed(16, "S[0]"),
  ),
  "dist.annotate_sharding": inModule(MESH, 'R.dist.annotate_sharding(x, "mesh[0]", "S[0]")'),
  "dist.redistribute": inModule(MESH, 'R.dist.redistribute(x, "mesh[0]", "R")', placed(8, "S[0]")),
  "dist.const": inModule(
    MESH,
    'R.add(x, R.dist.const(1.0, R.DTensor((), "float32", "mesh[0]", "R")))',
    placed(8, "S[0]"),
  ),
};

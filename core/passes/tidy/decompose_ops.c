/* Writes `batch_norm` and `tensor_to_shape` with simpler operators. */
#include "ops/ops.h"
#include "passes/members.h"
#include "passes/table.h"

enum { FUNC_NAME };
enum { DATA, GAMMA, BETA, MEAN, VARIANCE };

static rx_expr *scalar(rx_context *cx, rx_span span, rx_dtype dtype, double value) {
    rx_tensor *tensor = rx_tensor_new(&cx->arena, dtype, 0, NULL);
    rx_tensor_set_real(tensor, 0, value);
    return rx_expr_constant(cx, span, tensor);
}

/* One of the vectors, with an axis of extent 1 for each other axis of the data. */
static rx_expr *along_channels(rx_context *cx, const rx_expr *norm, uint32_t operand) {
    int32_t rank = norm->call.operands[DATA]->sinfo->rank;
    int64_t channels = (rx_call_attr(&norm->call, "axis")->integer + rank) % rank;
    int64_t *axes = RX_NEW_ARRAY(&cx->arena, int64_t, (size_t)rank);
    for (int32_t i = 0; i < rank - 1; i++) axes[i] = i < channels ? i : i + 1;
    return RX_CALL(cx, norm->span, "expand_dims", RX_OPERANDS(norm->call.operands[operand]),
                   RX_ATTRS({"axis", rx_attr_ints(cx, axes, (uint32_t)rank - 1)}));
}

/* (x - mean) / sqrt(variance + epsilon) * gamma + beta */
static rx_expr *normalized(rx_context *cx, const rx_expr *norm) {
    const rx_call *call = &norm->call;
    rx_span at = norm->span;
    rx_expr *data = call->operands[DATA];
    rx_expr *epsilon = scalar(cx, at, data->sinfo->dtype, rx_call_attr(call, "epsilon")->real);
    rx_expr *centred =
        RX_CALL(cx, at, "subtract", RX_OPERANDS(data, along_channels(cx, norm, MEAN)));
    rx_expr *variance =
        RX_CALL(cx, at, "add", RX_OPERANDS(along_channels(cx, norm, VARIANCE), epsilon));
    rx_expr *deviation = RX_CALL(cx, at, "sqrt", RX_OPERANDS(variance));
    rx_expr *out = RX_CALL(cx, at, "divide", RX_OPERANDS(centred, deviation));
    if (rx_call_attr(call, "scale")->integer)
        out = RX_CALL(cx, at, "multiply", RX_OPERANDS(out, along_channels(cx, norm, GAMMA)));
    if (rx_call_attr(call, "center")->integer)
        out = RX_CALL(cx, at, "add", RX_OPERANDS(out, along_channels(cx, norm, BETA)));
    return out;
}

static void decompose_batch_norm(rx_ir_rewriter *rw, const rx_binding *binding) {
    rx_pass_run *run = rw->state;
    const rx_expr *norm = binding->value;
    const rx_sinfo *data = norm->call.operands[DATA]->sinfo;
    if (data->kind != RX_S_TENSOR || data->rank < 1 || !rx_dtype_is_real(data->dtype)) {
        RX_DECLINED(run, binding->var,
                    "kept: the data of {value} needs a known rank and a dtype of floats",
                    .value = norm);
        return;
    }
    RX_APPLIED(run, binding->var, "{value} became arithmetic on the moving mean and variance{text}",
               .value = norm,
               .text =
                   rx_call_attr(&norm->call, "training")->integer
                       ? "; with `training=True` it used those of the batch, so the values change"
                       : "");
    rx_expr *fields[] = {normalized(rw->cx, norm), norm->call.operands[MEAN],
                         norm->call.operands[VARIANCE]};
    rx_replace_value(rw, rx_expr_tuple(rw->cx, norm->span, fields, RX_COUNT(fields)));
}

static void decompose_tensor_to_shape(rx_ir_rewriter *rw, const rx_binding *binding) {
    rx_pass_run *run = rw->state;
    rx_context *cx = rw->cx;
    const rx_expr *call = binding->value;
    int32_t rank = call->sinfo->rank;
    if (rank == RX_UNKNOWN_RANK) {
        RX_DECLINED(run, binding->var, "kept: {value} needs a tensor of known length",
                    .value = call);
        return;
    }
    const rx_dim **dims = RX_NEW_ARRAY(rw->work, const rx_dim *, (size_t)rank);
    for (int32_t i = 0; i < rank; i++) {
        rx_symbol *symbol = rx_symbol_new(cx, rx_intern(cx, "x"), RX_INT64, call->span);
        symbol->is_extent = true;
        dims[i] = rx_dim_symbol(symbol);
    }
    rx_expr *routine = rx_expr_extern(cx, call->span, rx_intern(cx, "vm.builtin.tensor_to_shape"));
    rx_expr *unknown =
        RX_CALL(cx, call->span, "call_pure_packed", RX_OPERANDS(routine, call->call.operands[0]),
                RX_DECLARES(call->sinfo));
    rx_expr *shape = rx_expr_shape(cx, call->span, dims, (uint32_t)rank);
    rx_expr *cast = rx_build_match_cast(&rw->builder, rx_intern(cx, "y"),
                                        rx_build_leaf(&rw->builder, unknown), shape->sinfo);
    cast->var->is_dataflow = false; /* as in TVM */
    RX_APPLIED(run, binding->var,
               rank
                   ? "{value} became a packed call, and a cast that names its {number} dimension{s}"
                   : "{value} became a packed call, and a cast to the empty shape",
               .value = call, .number = rank);
    rx_replace_value(rw, shape);
}

static void visit_binding(rx_ir_rewriter *rw, const rx_binding *binding) {
    if (rx_is_call_of(binding->value, "nn.batch_norm"))
        decompose_batch_norm(rw, binding);
    else if (rx_is_call_of(binding->value, "tensor_to_shape"))
        decompose_tensor_to_shape(rw, binding);
}

static const rx_module *decompose(rx_pass_run *run) {
    static const rx_rewrite_hooks hooks = {.visit_binding = visit_binding};
    const rx_attr *name = &run->arguments[FUNC_NAME];
    if (name->kind == RX_A_NONE)
        return rx_rewrite_module(run->cx, run->work, run->module, &hooks, run);
    const rx_global *only = rx_named_member(run, name->string, true);
    if (!only) return NULL;
    rx_ir_rewriter *rw = rx_start_rewrite(run->cx, run->work, run->module, run);
    rx_rewrite_member(rw, only, &hooks);
    return rx_finish_rewrite(rw);
}

const rx_pass rx_decompose_ops_for_inference = {
    .name = "DecomposeOpsForInference",
    .summary =
        "Writes `batch_norm`, as at inference, and `tensor_to_shape` with simpler operators.",
    .params = {{"func_name", RX_TAKES_NAME, "None", "The only function to change."}},
    .example = "@R.function\n"
               "def main(x: R.Tensor((2, 3), \"float32\"), w: R.Tensor((3,), \"float32\")):\n"
               "    v = R.abs(w)\n"
               "    y = R.nn.batch_norm(x, w, w, w, v, axis=1, training=False)\n"
               "    return y\n",
    .specializes = true,
    .run = decompose,
};

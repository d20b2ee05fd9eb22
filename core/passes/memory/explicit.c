#include "passes/memory/explicit.h"

#include "verify/rules.h"

bool rx_is_checked_for_purity(const rx_function *function) {
    for (uint32_t i = 0; i < function->attrs.count; i += 2)
        if (rx_forces_purity(&function->attrs.items[i], &function->attrs.items[i + 1]))
            return false;
    return function->is_pure;
}

const char *rx_bar_to_effects(const rx_ir_rewriter *rw) {
    if (rw->input->block->is_dataflow)
        return "a dataflow block allows no effects, so `ToNonDataflow` must come first";
    if (rx_is_checked_for_purity(rw->function))
        return "a pure function allows no effects, so `RemovePurityChecking` must come first";
    return NULL;
}

bool rx_allocates_outputs(const rx_expr *value) {
    return rx_is_call_of(value, "call_tir") || rx_is_call_of(value, "call_tir_inplace") ||
           rx_is_call_of(value, "call_dps_packed");
}

const rx_dim *rx_bytes_of(rx_context *cx, rx_dtype dtype, const rx_dim *const *dims, int32_t rank) {
    const rx_dim *fixed = rx_dim_int(cx, rx_dtype_bytes(dtype)), *symbolic = rx_dim_int(cx, 1);
    for (int32_t i = 0; i < rank; i++) {
        const rx_dim **product = rx_dim_is_int(dims[i]) ? &fixed : &symbolic;
        *product = rx_dim_binary(cx, RX_DIM_MUL, *product, dims[i]);
    }
    return rx_dim_binary(cx, RX_DIM_MUL, fixed, symbolic);
}

rx_expr *rx_build_storage(rx_ir_rewriter *rw, const rx_expr *allocation, const rx_dim *bytes,
                          rx_dtype dtype) {
    rx_context *cx = rw->cx;
    rx_span span = allocation->span;
    rx_expr *const *operands = allocation->call.operands;
    rx_expr *storage =
        RX_CALL(cx, span, "memory.alloc_storage",
                RX_OPERANDS(rx_expr_shape(cx, span, &bytes, 1), operands[RX_ALLOC_DEVICE],
                            operands[RX_ALLOC_SCOPE], rx_expr_dtype(cx, span, dtype)));
    return rx_build_binding(&rw->builder, rx_intern(cx, "storage"), storage);
}

void rx_place_in_storage(rx_ir_rewriter *rw, const rx_binding *allocation, rx_expr *storage) {
    rx_context *cx = rw->cx;
    rx_span span = allocation->value->span;
    rx_expr *const *operands = allocation->value->call.operands;
    rx_expr *placed = RX_NORMAL_CALL(cx, span, "memory.alloc_tensor",
                                     RX_OPERANDS(storage, rx_expr_prim(cx, span, rx_dim_int(cx, 0)),
                                                 operands[RX_ALLOC_SHAPE], operands[RX_ALLOC_DTYPE],
                                                 operands[RX_ALLOC_DEVICE]),
                                     .result = allocation->value->sinfo);
    if (!allocation->is_match_cast && !allocation->var->sinfo->vdevice)
        allocation->var->sinfo = placed->sinfo;
    rx_replace_computation(rw, allocation, placed);
}

void rx_replace_computation(rx_ir_rewriter *rw, const rx_binding *binding, rx_expr *value) {
    rx_var *var = binding->var;
    const rx_sinfo *own = var->sinfo;
    if (binding->is_match_cast) {
        rx_remove_binding(rw);
        rx_bind_in_place_of(rw, rw->input, rx_leaf(rw->cx, value));
        return;
    }
    rx_replace_value(rw, value);
    /* An allocation names its device only by an index. */
    if (own->vdevice) var->sinfo = own;
}

rx_expr *rx_plain_call(rx_context *cx, rx_span span, rx_call_parts parts) {
    if (parts.operands[0]->kind == RX_X_EXTERN)
        return rx_make_call(cx, span, "call_packed", &parts);
    uint32_t count = parts.operand_count - 1;
    rx_call call = {.callee = parts.operands[0],
                    .operands = RX_COPY(&cx->arena, parts.operands + 1, count),
                    .operand_count = count};
    return rx_expr_call(cx, span, &call);
}

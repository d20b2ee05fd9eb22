#include "passes/lower/kernels.h"

#include "kernel/signature.h"

const rx_global *rx_called_kernel(const rx_expr *expr) {
    if (expr->kind != RX_X_CALL || !rx_call_has(&expr->call, RX_CALLS_KERNEL) ||
        !(rx_is_call_of(expr, "call_tir") || rx_is_call_of(expr, "call_tir_inplace")))
        return NULL;
    const rx_global *callee = expr->call.operands[RX_CALLED_KERNEL]->global;
    return callee->kernel ? callee : NULL;
}

rx_global rx_kernel_member(rx_context *cx, const rx_name *name, rx_span span,
                           const rx_kernel *kernel) {
    const rx_sinfo *sinfo = rx_kernel_sinfo(cx, kernel, false);
    return (rx_global){.kind = RX_G_KERNEL,
                       .name = name,
                       .span = span,
                       .sinfo = sinfo ? sinfo : rx_sinfo_unknown_callable(cx),
                       .kernel = kernel};
}

static rx_expr *known_field(rx_expr *input) {
    if (input->kind != RX_X_FIELD) return input;
    const rx_expr *tuple = rx_expr_resolve(input->field.tuple);
    if (tuple->kind != RX_X_TUPLE) return input;
    rx_expr *field = tuple->tuple.fields[input->field.index];
    return field->sinfo == input->sinfo ? field : input;
}

rx_kernel_call rx_with_known_fields(rx_arena *arena, rx_kernel_call call) {
    rx_expr **inputs = RX_COPY(arena, call.inputs, call.input_count);
    for (uint32_t i = 0; i < call.input_count; i++) inputs[i] = known_field(inputs[i]);
    call.inputs = inputs;
    return call;
}

/* With `inferred`, the call is not matched against its kernel. */
static rx_expr *call_kernel(rx_context *cx, rx_expr *callee, const rx_kernel_call *call,
                            const int64_t *inplace_indices_or_null, const rx_sinfo *result,
                            const rx_sinfo *inferred) {
    rx_span span = callee->span;
    rx_expr *operands[] = {
        callee, rx_expr_tuple(cx, span, call->inputs, call->input_count),
        call->tir_var_count ? rx_expr_shape(cx, span, call->tir_vars, call->tir_var_count) : NULL};
    rx_call_parts parts = {.operands = operands,
                           .operand_count = call->tir_var_count ? 3 : 2,
                           .sinfo_args = call->outputs,
                           .sinfo_arg_count = call->output_count,
                           .result = inferred};
    rx_named_attr indices = {.name = "inplace_indices"};
    if (inplace_indices_or_null) {
        indices.value = rx_attr_ints(cx, inplace_indices_or_null, call->output_count);
        parts.attrs = &indices;
        parts.attr_count = 1;
    }
    rx_expr *value = inplace_indices_or_null ? rx_make_call(cx, span, "call_tir_inplace", &parts)
                                             : rx_make_normal_call(cx, span, "call_tir", &parts);
    if (result->kind == RX_S_TUPLE && call->output_count == 1)
        return rx_expr_tuple(cx, span, &value, 1);
    return value;
}

rx_expr *rx_call_kernel(rx_context *cx, rx_expr *callee, const rx_kernel_call *call,
                        const int64_t *inplace_indices_or_null, const rx_sinfo *result) {
    return call_kernel(cx, callee, call, inplace_indices_or_null, result, NULL);
}

rx_expr *rx_call_own_kernel(rx_context *cx, rx_expr *callee, const rx_kernel_call *call,
                            const rx_sinfo *result) {
    return call_kernel(cx, callee, call, NULL, result,
                       call->output_count == 1
                           ? call->outputs[0]
                           : rx_sinfo_tuple(cx, call->outputs, call->output_count));
}

bool rx_is_primitive(const rx_function *function) {
    const rx_attr *mark = rx_dict_get(&function->attrs, "Primitive");
    if (mark && mark->kind == RX_A_DIM) return !rx_dim_is(mark->dim, 0);
    return mark && (mark->kind == RX_A_BOOL || mark->kind == RX_A_INT) && mark->integer;
}

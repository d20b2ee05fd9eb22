#include "run/evaluate.h"

#include "ir/build.h"
#include "run/fault.h"
#include "run/interpret.h"

static rx_expr *literal_of(rx_context *cx, rx_span span, const rx_run_value *value) {
    if (value->kind == RX_R_SCALAR) return rx_expr_prim(cx, span, rx_scalar_dim(cx, value->scalar));
    if (value->kind == RX_R_SHAPE)
        return rx_expr_shape(cx, span, rx_value_sinfo(cx, value)->dims, value->count);
    if (value->kind == RX_R_TENSOR) {
        rx_tensor tensor = rx_elements_of(value);
        tensor.shape = RX_COPY(&cx->arena, tensor.shape, tensor.rank);
        tensor.data = rx_alloc_copy(&cx->arena, tensor.data, rx_tensor_bytes(&tensor), 1);
        return rx_expr_computed(cx, span, RX_COPY(&cx->arena, &tensor, 1));
    }
    if (value->kind != RX_R_TUPLE) return NULL;
    rx_expr **fields = RX_NEW_ARRAY(&cx->scratch, rx_expr *, value->count);
    for (uint32_t i = 0; i < value->count; i++)
        if (!(fields[i] = literal_of(cx, span, value->fields[i]))) return NULL;
    return rx_expr_tuple(cx, span, fields, value->count);
}

rx_expr *rx_evaluate_constant_call(rx_call_evaluator *evaluator, const rx_expr *call,
                                   const char **fault) {
    rx_context *cx = evaluator->cx;
    rx_run run;
    rx_open_inner_run(&run, cx, &(rx_run_options){.budget = evaluator->budget});
    run.saw_non_finite = true; /* a constant may be infinite */
    const rx_run_value *value = rx_run_expr(&run, call);
    bool is_whole = value && rx_require_written(&run, value, "the result");
    const char *message = run.cx.error_count ? rx_run_fault(&run)->message : "it gives no constant";
    evaluator->budget.work = run.budget.work;
    rx_expr *literal = is_whole ? literal_of(&run.cx, call->span, value) : NULL;
    *fault = literal ? NULL : message;
    rx_close_inner_run(&run, cx);
    return literal;
}

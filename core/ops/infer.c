/* From a call to its StructInfo. */
#include "ops/infer.h"

#include "support/bounds.h"

static void check_extent(rx_infer *in, const rx_sinfo *result, int32_t axis) {
    const rx_dim *dim = rx_known_dims(result)[axis];
    if (dim->kind == RX_DIM_SYMBOL || (dim->kind == RX_DIM_INT && dim->integer >= 0)) return;
    if (dim->kind == RX_DIM_FAULT) {
        in->failed = !rx_check_dim(in->cx, in->callee, dim);
    } else if (result->kind != RX_S_SHAPE && rx_proves(in, dim, RX_DIM_LT, rx_lit(in, 0))) {
        rx_refute(in, RX_CALLEE, RX_E_NEGATIVE_EXTENT,
                  "%s would give the shape %s, but an extent cannot be negative",
                  rx_callee_text(in),
                  rx_dims_text(in->cx, rx_known_dims(result), (uint32_t)result->rank));
    }
}

/* Only what a rule has just made needs it, and no rule nests Tuples. */
static void check_result(rx_infer *in, const rx_sinfo *result, bool is_field) {
    if (result->kind == RX_S_TUPLE && !is_field) {
        for (uint32_t i = 0; i < result->count && rx_is_sound(in); i++)
            if (i == 0 || result->fields[i] != result->fields[i - 1])
                check_result(in, result->fields[i], true);
    } else if (result->kind == RX_S_PRIM) {
        if (result->has_fault) in->failed = !rx_check_dim(in->cx, in->callee, result->value);
    } else if (result->rank > RX_MAX_RANK) {
        rx_reject(in, RX_CALLEE, RX_E_LIMIT, "%s would give %d axes, and the limit is %d",
                  rx_callee_text(in), (int)result->rank, RX_MAX_RANK);
    } else if (rx_known_dims(result)) {
        for (int32_t i = 0; i < result->rank && rx_is_sound(in); i++) check_extent(in, result, i);
    }
}

static const rx_sinfo *run_rule(rx_infer *in) {
    const rx_sinfo *first = NULL;
    bool is_distributed = false;
    for (int i = 0; i < in->op->param_count; i++) {
        if (!rx_given(in, i)) continue;
        if (!first && rx_arg(in, i)->kind == RX_S_TENSOR) first = rx_arg(in, i);
        is_distributed |= rx_arg(in, i)->kind == RX_S_DTENSOR;
    }
    in->vdevice = first ? first->vdevice : NULL;
    is_distributed &= in->op->sharding != RX_SHARDING_BY_RULE;
    const rx_sinfo *result = is_distributed ? rx_infer_distributed(in) : in->op->rule(in);
    if (rx_is_sound(in) && result != first) check_result(in, result, false);
    return rx_is_sound(in) ? result : NULL;
}

/* All that the rule can see of a call whose operand is a variable with a long tuple. NULL for any
 * other call. */
static const rx_name *key_of_long_call(const rx_infer *in) {
    const rx_call *call = in->call;
    bool is_long = false;
    for (uint32_t i = 0; i < call->operand_count; i++)
        is_long |= rx_is_long_tuple(call->operands[i]);
    if (!is_long || rx_op_has(in->op, RX_CALLS)) return NULL;
    rx_buffer key = {.arena = &in->cx->scratch};
    rx_write_format(&key, "%s %d", in->op->name, (int)in->dialect);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (call->operands[i]->kind != RX_X_VAR) return NULL;
        rx_write_format(&key, " %p", (const void *)call->operands[i]->var);
    }
    for (uint32_t i = 0; i < call->attr_count; i++) {
        const rx_attr *attr = &call->attrs[i].value;
        if (attr->kind == RX_A_STRING)
            rx_write_format(&key, " %p", (const void *)attr->string);
        else if (attr->kind == RX_A_NONE)
            rx_write(&key, " None");
        else if (attr->kind == RX_A_INT || attr->kind == RX_A_BOOL)
            rx_write_format(&key, " %lld", (long long)attr->integer);
        else
            return NULL;
    }
    return rx_intern_bytes(in->cx, key.bytes, key.length);
}

typedef struct {
    const rx_sinfo *result;
    const rx_diag *fault; /* where there is no result */
} outcome;

/* Many calls may take one long tuple, so the rule goes through it once. */
const rx_sinfo *rx_run_rule(rx_infer *in) {
    rx_context *cx = in->cx;
    const rx_name *key = key_of_long_call(in);
    const outcome *known = key ? rx_map_get(&cx->long_tuples, key) : NULL;
    if (known && known->result) return known->result;
    if (known && known->fault)
        return rx_fault(in, known->fault->basis, RX_CALLEE, known->fault->code, "%s",
                        known->fault->message);
    outcome found = {.result = run_rule(in)};
    found.fault = in->diag;
    if (key) rx_map_put(&cx->arena, &cx->long_tuples, key, RX_COPY(&cx->arena, &found, 1));
    return found.result;
}

static rx_span locate_in_call(const rx_infer *in, int param) {
    if (rx_given(in, param)) return rx_operand(in, param)->span;
    const rx_attr *attr = rx_attr_of(in, in->op->params[param].name);
    return attr ? attr->span : in->callee;
}

rx_infer rx_inference_of(rx_context *cx, const rx_call *call, rx_span span) {
    return (rx_infer){
        .cx = cx, .op = call->op, .call = call, .callee = span, .locate = locate_in_call};
}

static const rx_sinfo *infer_operator_call(rx_context *cx, const rx_call *call, rx_span span) {
    rx_infer in = rx_inference_of(cx, call, span);
    if (!rx_operands_by_param(call, in.operands))
        return rx_reject(&in, RX_CALLEE, RX_E_ARGUMENT_COUNT, "%s cannot take %s",
                         rx_callee_text(&in),
                         rx_counted(&in, call->operand_count, "operand", "operands"));
    for (int i = 0; i < in.op->param_count && !in.failed; i++)
        if (rx_given(&in, i)) rx_check_operand(&in, i, rx_operand(&in, i));
    return in.failed ? NULL : rx_run_rule(&in);
}

const rx_sinfo *rx_infer_call(rx_context *cx, const rx_call *call, rx_span span) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    const rx_sinfo *result =
        call->op ? infer_operator_call(cx, call, span) : rx_infer_function_call(cx, call, span);
    rx_arena_restore(&cx->scratch, mark);
    return result ? result : rx_sinfo_poison(cx);
}

rx_expr *rx_inferred_call(rx_context *cx, rx_span span, const rx_call *call,
                          const rx_sinfo *result) {
    if (result->value && rx_call_has(call, RX_INSPECTS))
        return rx_expr_prim(cx, span, result->value);
    rx_expr *expr =
        rx_expr_new(cx, rx_sinfo_is_poison(result) ? RX_X_POISON : RX_X_CALL, span, result);
    expr->call = *call;
    return expr;
}

rx_expr *rx_expr_call(rx_context *cx, rx_span span, const rx_call *call) {
    return rx_inferred_call(cx, span, call, rx_infer_call(cx, call, span));
}

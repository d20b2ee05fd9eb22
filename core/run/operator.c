#include "run/operator.h"

#include "ir/build.h"
#include "run/arguments.h"
#include "run/fault.h"
#include "run/interpret.h"
#include "run/kernel_call.h"

typedef struct {
    const rx_expr *call;
    const rx_sinfo *const *operands; /* of the values that it met */
    const rx_sinfo *result;
    rx_legalization legalization;
} specialization;

static bool is_same_specialization(const void *item, const void *key) {
    const specialization *a = item, *b = key;
    size_t size = a->call->call.operand_count * sizeof *a->operands;
    return a->call == b->call && memcmp(a->operands, b->operands, size) == 0;
}

rx_expr *rx_specialize_leaf(rx_context *cx, rx_expr *leaf, const rx_sinfo *exact) {
    if (exact->kind == RX_S_PRIM) return rx_expr_prim(cx, leaf->span, exact->value);
    if (exact->kind == RX_S_SHAPE)
        return rx_expr_shape(cx, leaf->span, exact->dims, (uint32_t)exact->rank);
    if (leaf->sinfo == exact || exact->kind == RX_S_OBJECT) return leaf;
    if (leaf->kind == RX_X_TUPLE) {
        rx_expr **fields = RX_NEW_ARRAY(&cx->scratch, rx_expr *, exact->count);
        for (uint32_t i = 0; i < exact->count; i++)
            fields[i] = rx_specialize_leaf(cx, leaf->tuple.fields[i], exact->fields[i]);
        return rx_expr_tuple(cx, leaf->span, fields, exact->count);
    }
    rx_expr *copy = RX_COPY(&cx->arena, leaf, 1);
    copy->sinfo = exact;
    return copy;
}

/* Poison if the operands do not fit the operator. */
static const rx_expr *infer_again(rx_context *cx, const specialization *wanted) {
    rx_call call = wanted->call->call;
    bool is_exact = !wanted->call->sinfo->has_symbols;
    for (uint32_t i = 0; i < call.operand_count; i++)
        is_exact &= call.operands[i]->sinfo == wanted->operands[i];
    if (is_exact) return wanted->call;
    call.operands = RX_COPY(&cx->arena, call.operands, call.operand_count);
    for (uint32_t i = 0; i < call.operand_count; i++)
        call.operands[i] = rx_specialize_leaf(cx, call.operands[i], wanted->operands[i]);
    uint32_t count = cx->diags.count;
    const rx_expr *exact = rx_expr_call(cx, wanted->call->span, &call);
    if (exact->kind != RX_X_POISON) rx_diags_rewind(cx, count); /* its warnings are known */
    return exact;
}

static const specialization *specialize(rx_run *run, const rx_expr *call, rx_run_values values) {
    rx_context *cx = &run->cx;
    const rx_sinfo **operands = RX_NEW_ARRAY(&cx->scratch, const rx_sinfo *, values.count + 1);
    uint32_t hash = rx_hash_pointer(0, call);
    for (uint32_t i = 0; i < values.count; i++) {
        operands[i] = rx_value_sinfo(cx, values.items[i]);
        hash = rx_hash_pointer(hash, operands[i]);
    }
    specialization wanted = {.call = call, .operands = operands};
    void **place =
        rx_set_place(&cx->arena, &run->specializations, hash, &wanted, is_same_specialization);
    if (*place) return *place;
    wanted.operands = RX_COPY(&cx->arena, operands, values.count + 1);
    specialization *made = *place = RX_COPY(&cx->arena, &wanted, 1);
    const rx_expr *exact = infer_again(cx, made);
    if (exact->kind == RX_X_POISON) return rx_adopt_fault(run);
    made->result = exact->sinfo;
    made->legalization = rx_legalize_call(&run->legalizer, exact);
    return made;
}

/* The outputs; their `items` are NULL after a fault. */
static rx_run_values run_kernel(rx_run *run, const rx_op *op, const rx_kernel_call *call) {
    const rx_run_values failed = {0};
    rx_run_values inputs = rx_run_exprs(run, call->inputs, call->input_count);
    if (!inputs.items) return failed;
    uint32_t count = call->output_count + call->tir_var_count;
    rx_run_value **rest = rx_value_array(run, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        rx_kernel_scalar scalar;
        if (i < call->output_count)
            rest[i] = rx_allocate_output(run, call->outputs[i]);
        else if (rx_evaluate_dim(run, call->tir_vars[i - call->output_count], &scalar))
            rest[i] = rx_new_scalar(run, scalar);
        if (!rest[i]) return failed;
    }
    rx_run_values all = rx_join_values(run, inputs, (rx_run_values){rest, count});
    if (!rx_call_definition(run, op, call->kernel, all, inputs.count, call->output_count))
        return failed;
    return (rx_run_values){rest, call->output_count};
}

/* Gives values to the extents that depend on elements. */
static bool find_sizes(rx_run *run, const rx_op *op, const rx_legalization *legalization) {
    rx_run_values found = run_kernel(run, op, &legalization->sizing);
    if (!found.items || !rx_require_written(run, found.items[0], "the sizes")) return false;
    rx_tensor sizes = rx_elements_of(found.items[0]);
    for (uint32_t i = 0; i < legalization->size_count; i++)
        rx_give_symbol(run, legalization->sizes[i]->symbol, rx_scalar_at(&sizes, i));
    return true;
}

rx_run_value *rx_call_operator(rx_run *run, const rx_expr *call) {
    const rx_op *op = call->call.op;
    if (!rx_op_can_legalize(op))
        return rx_run_fail(run, RX_E_CANNOT_RUN,
                           "`R.%s` cannot be run, since it has no kernel here", rx_op_name(op));
    rx_run_values values = rx_run_exprs(run, call->call.operands, call->call.operand_count);
    const specialization *known = values.items ? specialize(run, call, values) : NULL;
    if (!known) return NULL;
    const rx_legalization *legalization = &known->legalization;
    if (!legalization->call.kernel && legalization->replacement)
        return rx_run_expr(run, legalization->replacement);
    if (!legalization->call.kernel)
        return rx_run_fail(run, RX_E_CANNOT_RUN, "`R.%s` cannot be run: %s", rx_op_name(op),
                           legalization->reason);
    uint32_t symbol_count = run->symbols.definitions.count;
    if (legalization->size_count && !find_sizes(run, op, legalization)) return NULL;
    rx_run_values outputs = run_kernel(run, op, &legalization->call);
    rx_forget_symbols(run, symbol_count);
    if (!outputs.items) return NULL;
    return known->result->kind == RX_S_TUPLE ? rx_new_compound(run, RX_R_TUPLE, outputs)
                                             : outputs.items[0];
}

/* New calls for passes. */
#include "ops/infer.h"
#include "ops/python/form.h"

static const char *sinfo_keyword(const rx_op *op) {
    for (int i = 0; i < op->param_count; i++)
        if (op->params[i].kind == RX_P_SINFOS) return op->params[i].name;
    return "sinfo_args";
}

/* The keyword for each operand, or NULL for those up to the last that a variadic parameter takes.
 */
static const char *operand_keyword(const rx_op *op, uint32_t index, uint32_t count) {
    uint32_t operand_params = 0, variadic_at = UINT32_MAX;
    const char *names[RX_MAX_PARAMS];
    for (int i = 0; i < op->param_count; i++) {
        if (op->params[i].flags & RX_VARIADIC) variadic_at = operand_params;
        if (rx_param_is_operand(&op->params[i])) names[operand_params++] = op->params[i].name;
    }
    if (variadic_at == UINT32_MAX) return index < operand_params ? names[index] : NULL;
    uint32_t from_end = count - index;
    return variadic_at + from_end < operand_params ? names[operand_params - from_end] : NULL;
}

static const rx_op *operator_named(rx_context *cx, const char *name) {
    rx_map_slot *slot = rx_map_place(&cx->arena, &cx->operators, name);
    if (!slot->value) slot->value = (void *)rx_op_find(name);
    return slot->value;
}

rx_expr *rx_make_normal_call(rx_context *cx, rx_span span, const char *name,
                             const rx_call_parts *parts) {
    /* The long way reports that limit. */
    if (parts->sinfo_arg_count > UINT16_MAX) return rx_make_call(cx, span, name, parts);
    rx_call call = {.op = operator_named(cx, name),
                    .operands = RX_COPY(&cx->arena, parts->operands, parts->operand_count),
                    .operand_count = parts->operand_count,
                    .attrs = RX_COPY(&cx->arena, parts->attrs, parts->attr_count),
                    .attr_count = (uint16_t)parts->attr_count,
                    .sinfo_args = RX_COPY(&cx->arena, parts->sinfo_args, parts->sinfo_arg_count),
                    .sinfo_arg_count = (uint16_t)parts->sinfo_arg_count};
    return parts->result ? rx_inferred_call(cx, span, &call, parts->result)
                         : rx_expr_call(cx, span, &call);
}

/* It takes the way of a written call, so it has the same defaults and form. */
rx_expr *rx_make_call(rx_context *cx, rx_span span, const char *name, const rx_call_parts *parts) {
    const rx_op *op = operator_named(cx, name);
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    rx_arguments arguments = {0};
    for (uint32_t i = 0; i < parts->operand_count; i++) {
        rx_argument operand = {operand_keyword(op, i, parts->operand_count), span,
                               rx_expr_value(parts->operands[i])};
        RX_PUSH(&cx->scratch, arguments, operand);
    }
    for (uint32_t i = 0; i < parts->attr_count; i++) {
        rx_argument attr = {parts->attrs[i].name, span,
                            rx_attr_to_value(cx, &parts->attrs[i].value)};
        RX_PUSH(&cx->scratch, arguments, attr);
    }
    if (parts->sinfo_arg_count) {
        rx_value *items = rx_alloc_array(&cx->scratch, parts->sinfo_arg_count, sizeof *items);
        for (uint32_t i = 0; i < parts->sinfo_arg_count; i++)
            items[i] = (rx_value){RX_V_SINFO, span, .sinfo = parts->sinfo_args[i]};
        rx_value list = {RX_V_LIST, span, parts->sinfo_arg_count, .items = items};
        RX_PUSH(&cx->scratch, arguments, (rx_argument){sinfo_keyword(op), span, list});
    }
    rx_call_site site = {NULL, span, span, arguments.items, arguments.count};
    rx_expr *call = rx_apply_op(cx, op, &site);
    rx_arena_restore(&cx->scratch, mark);
    return call;
}

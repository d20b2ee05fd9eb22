#include "ops/python/form.h"
#include "ops/python/releases.h"

static void add(rx_context *cx, rx_call_spelling *out, const char *keyword, rx_attr value) {
    RX_PUSH(&cx->scratch, out->arguments, (rx_named_attr){keyword, value});
}

static bool dialect_has(const rx_param *param, rx_dialect dialect) {
    return dialect >= param->since && (!(param->flags & RX_UNTIL_0_25) || dialect == RX_TVM_0_25);
}

/* For the attributes that a dialect may lack: bools, and lists that are empty by default. */
static bool is_default(rx_context *cx, const rx_param *param, const rx_attr *value) {
    if (value->kind != RX_A_BOOL) return value->count == 0;
    return rx_default_value(cx, param->fallback).integer == value->integer;
}

static void add_attr(rx_context *cx, rx_call_spelling *out, rx_dialect dialect,
                     const rx_param *param, rx_attr value) {
    if (param->flags & RX_IMPLIED) return;
    if (param->flags & RX_OTHER_KEYWORDS) {
        for (uint32_t i = 0; i < value.count; i += 2)
            add(cx, out, value.items[i].string->text, value.items[i + 1]);
    } else if (dialect_has(param, dialect)) {
        if (value.kind == RX_A_DTYPE && value.dtype == RX_VOID && dialect >= RX_TVM_0_26)
            value.kind = RX_A_NONE;
        add(cx, out, param->name, value);
    } else if (!is_default(cx, param, &value)) {
        out->obstacle =
            rx_format(&cx->scratch, "`R.%s` has no parameter `%s` there", out->name, param->name);
        add(cx, out, param->name, value);
    }
}

static void add_sinfo_args(rx_context *cx, rx_call_spelling *out, const char *keyword,
                           const rx_call *call) {
    rx_attr *items = rx_alloc_array(&cx->scratch, call->sinfo_arg_count, sizeof *items);
    for (uint32_t i = 0; i < call->sinfo_arg_count; i++)
        items[i] = (rx_attr){.kind = RX_A_SINFO, .sinfo = call->sinfo_args[i]};
    out->declared = items;
    add(cx, out, keyword,
        (rx_attr){.kind = RX_A_TUPLE, .count = call->sinfo_arg_count, .items = items});
}

static void add_keywords(rx_context *cx, rx_call_spelling *out, rx_dialect dialect,
                         const rx_call *call) {
    const rx_op *op = call->op;
    const char *const *order = op->python ? op->python->printed_order : NULL;
    const rx_named_attr *next = call->attrs;
    const char *sinfos = NULL;
    for (const rx_param *param = op->params; param < op->params + op->param_count; param++) {
        if (!order && rx_param_is_attr(param)) add_attr(cx, out, dialect, param, next++->value);
        if (param->kind == RX_P_SINFOS) sinfos = param->name;
    }
    for (; order && *order; order++)
        add_attr(cx, out, dialect, &op->params[rx_param_index(op, *order)],
                 *rx_call_attr(call, *order));
    if (sinfos && call->sinfo_arg_count)
        add_sinfo_args(cx, out, rx_dialect_keyword(sinfos, dialect), call);
}

rx_call_spelling rx_spell_call(rx_context *cx, const rx_expr *expr, rx_dialect dialect) {
    const rx_call *call = &expr->call;
    const rx_op *op = call->op;
    rx_call_spelling out = {.takes_function =
                                op && op->param_count && op->params[0].kind == RX_P_FUNCTION};
    out.arguments.capacity = call->operand_count + call->attr_count + 1;
    out.arguments.items =
        rx_alloc_array(&cx->scratch, out.arguments.capacity, sizeof(rx_named_attr));
    for (uint32_t i = 0; i < call->operand_count; i++) {
        rx_expr *operand = call->operands[i];
        bool is_name = i == 0 && operand->kind == RX_X_EXTERN && out.takes_function;
        add(cx, &out, NULL, is_name ? rx_attr_string(operand->string) : rx_attr_expr(operand));
    }
    if (!op) return out;

    out.name = op->name;
    out.needs_relax_tuples = op->param_count == 1 && op->params[0].kind == RX_P_EXPR;
    add_keywords(cx, &out, dialect, call);
    if (dialect < op->since)
        out.obstacle = rx_format(&cx->scratch, "`R.%s` came in a later release", op->name);
    if (op->python && op->python->spell) op->python->spell(cx, expr, dialect, &out);
    return out;
}

/* The keyword for declared results has changed, but its position has not. */
static void pass_results_by_position(const rx_op *op, rx_call_spelling *out) {
    rx_named_attr *arguments = out->arguments.items;
    uint32_t end = 0;
    for (; end < op->param_count && op->params[end].kind != RX_P_SINFOS; end++) {
        if (op->params[end].flags & RX_VARIADIC) return;
    }
    if (end == op->param_count || end >= out->arguments.count ||
        op->params[end].flags & RX_KEYWORD_ONLY)
        return;
    for (uint32_t i = 0; i <= end; i++) {
        uint32_t at = i;
        while (at < out->arguments.count && arguments[at].name &&
               strcmp(arguments[at].name, op->params[i].name) != 0)
            at++;
        if (at == out->arguments.count) return;
        rx_attr value = arguments[at].value;
        memmove(arguments + i + 1, arguments + i, (at - i) * sizeof *arguments);
        arguments[i] = (rx_named_attr){NULL, value};
    }
}

rx_call_spelling rx_spell_call_for_all(rx_context *cx, const rx_expr *expr) {
    rx_call_spelling out = rx_spell_call(cx, expr, RX_TVM_0_25);
    const rx_op *op = expr->call.op;
    if (!op) return out;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < out.arguments.count; i++) {
        rx_named_attr argument = out.arguments.items[i];
        if (argument.value.kind == RX_A_DTYPE && argument.value.dtype == RX_VOID)
            argument.value.kind = RX_A_NONE;
        bool is_idle = argument.name && argument.value.kind != RX_A_EXPR && !argument.value.count &&
                       rx_find_limited_param(op, i, argument.name).name;
        if (!is_idle) out.arguments.items[kept++] = argument;
    }
    out.arguments.count = kept;
    pass_results_by_position(op, &out);
    return out;
}

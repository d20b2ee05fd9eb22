/* A call as a dialect writes it. */
#include "ops/steps.h"

static void add(rx_context *cx, rx_call_spelling *out, const char *keyword, rx_value value) {
    RX_PUSH(&cx->scratch, out->arguments, (rx_argument){keyword, value.span, value});
}

static bool dialect_has(const rx_param *param, rx_dialect dialect) {
    if (param->flags & RX_SINCE_0_26) return dialect >= RX_TVM_0_26;
    if (param->flags & RX_SINCE_0_27) return dialect >= RX_TVM_0_27;
    return !(param->flags & RX_UNTIL_0_25) || dialect == RX_TVM_0_25;
}

static bool is_default(rx_context *cx, const rx_param *param, const rx_value *value) {
    if (value->kind == RX_V_NONE) return true;
    if (rx_value_is_sequence(value)) return value->count == 0;
    rx_value usual = rx_default_value(cx, param->fallback);
    if (usual.kind != value->kind) return false;
    return value->kind == RX_V_STRING ? usual.string == value->string
                                      : usual.integer == value->integer;
}

static void add_attr(rx_context *cx, rx_call_spelling *out, rx_dialect dialect,
                     const rx_param *param, rx_value value) {
    if (param->flags & RX_OTHER_KEYWORDS) {
        for (uint32_t i = 0; i < value.count; i += 2)
            add(cx, out, value.items[i].string->text, value.items[i + 1]);
    } else if (dialect_has(param, dialect)) {
        if (value.kind == RX_V_DTYPE && value.dtype == RX_VOID && dialect >= RX_TVM_0_26)
            value.kind = RX_V_NONE;
        add(cx, out, param->name, value);
    } else if (!is_default(cx, param, &value)) {
        out->obstacle =
            rx_format(&cx->scratch, "`R.%s` has no parameter `%s` there", out->name, param->name);
        add(cx, out, param->name, value);
    }
}

static void add_sinfo_args(rx_context *cx, rx_call_spelling *out, const char *keyword,
                           const rx_call *call) {
    rx_value *items = rx_alloc_array(&cx->scratch, call->sinfo_arg_count, sizeof *items);
    for (uint32_t i = 0; i < call->sinfo_arg_count; i++)
        items[i] = (rx_value){.kind = RX_V_SINFO, .sinfo = call->sinfo_args[i]};
    add(cx, out, keyword,
        (rx_value){.kind = RX_V_TUPLE, .count = call->sinfo_arg_count, .items = items});
}

rx_call_spelling rx_spell_call(rx_context *cx, const rx_expr *expr, rx_dialect dialect) {
    const rx_call *call = &expr->call;
    const rx_op *op = call->op;
    if (!op) return rx_spell_function_call(cx, expr, dialect);

    rx_call_spelling out = {.name = op->name};
    out.needs_relax_tuples = op->param_count == 1 && op->params[0].kind == RX_P_EXPR;
    out.arguments.capacity = call->operand_count + call->attr_count + 1;
    out.arguments.items = rx_alloc_array(&cx->scratch, out.arguments.capacity, sizeof(rx_argument));
    for (uint32_t i = 0; i < call->operand_count; i++) {
        rx_value value = rx_expr_value(call->operands[i]);
        if (i == 0 && value.expr->kind == RX_X_EXTERN && op->params[0].kind == RX_P_FUNCTION)
            value =
                (rx_value){.kind = RX_V_STRING, .span = value.span, .string = value.expr->string};
        add(cx, &out, NULL, value);
    }

    const rx_param *attrs[RX_MAX_PARAMS], *sinfos = NULL;
    uint32_t attr_count = 0;
    for (int i = 0; i < op->param_count; i++) {
        if (rx_param_is_attr(&op->params[i])) attrs[attr_count++] = &op->params[i];
        if (op->params[i].kind == RX_P_SINFOS) sinfos = &op->params[i];
    }
    const char *order = op->hooks ? op->hooks->printed_order : NULL;
    for (uint32_t i = 0; i < attr_count; i++) {
        uint32_t at = order ? (uint32_t)(order[i] - '0') : i;
        add_attr(cx, &out, dialect, attrs[at], call->attrs[at]);
    }
    if (sinfos && call->sinfo_arg_count)
        add_sinfo_args(cx, &out, rx_dialect_keyword(sinfos->name, dialect), call);

    if ((op->flags & RX_OP_SINCE_0_26 && dialect < RX_TVM_0_26) ||
        (op->flags & RX_OP_SINCE_0_27 && dialect < RX_TVM_0_27))
        out.obstacle = rx_format(&cx->scratch, "`R.%s` came in a later release", op->name);
    if (op->hooks && op->hooks->spell) op->hooks->spell(cx, expr, dialect, &out);
    return out;
}

#include "ops/python/form.h"

/* A function with poison in its signature can still be called. */
static bool is_poisoned(const rx_sinfo *sinfo) {
    return sinfo->has_poison && sinfo->kind != RX_S_CALLABLE;
}

static bool holds_poison(const rx_value *value) {
    switch (value->kind) {
    case RX_V_POISON: return true;
    case RX_V_EXPR: return is_poisoned(value->expr->sinfo);
    case RX_V_SINFO: return is_poisoned(value->sinfo);
    case RX_V_TUPLE:
    case RX_V_LIST:
    case RX_V_DICT:
        for (uint32_t i = 0; i < value->count; i++)
            if (holds_poison(&value->items[i])) return true;
        return false;
    default: return false;
    }
}

static void store_sinfo_args(rx_arena *arena, rx_call *call, const rx_value *list) {
    const rx_sinfo **sinfos = rx_alloc_array(arena, list->count, sizeof(rx_sinfo *));
    for (uint32_t k = 0; k < list->count; k++) sinfos[k] = list->items[k].sinfo;
    call->sinfo_args = sinfos;
    call->sinfo_arg_count = (uint16_t)list->count;
}

static rx_call build_call(rx_python_call *py) {
    rx_context *cx = py->in.cx;
    const rx_op *op = py->in.op;
    uint32_t operand_count = 0, attr_count = 0;
    for (int i = 0; i < op->param_count; i++) {
        attr_count += rx_param_is_attr(&op->params[i]);
        operand_count +=
            op->params[i].flags & RX_VARIADIC ? py->args[i].count : rx_given(&py->in, i);
    }
    rx_named_attr *attrs = rx_alloc_array(&cx->arena, attr_count, sizeof *attrs);
    rx_call call = {.op = op,
                    .attrs = attrs,
                    .operands = rx_alloc_array(&cx->arena, operand_count, sizeof(rx_expr *))};
    for (int i = 0; i < op->param_count; i++) {
        const rx_param *param = &op->params[i];
        const rx_value *value = &py->args[i];
        if (rx_given(&py->in, i)) {
            call.operands[call.operand_count++] = value->expr;
        } else if (rx_param_is_attr(param)) {
            attrs[call.attr_count++] = (rx_named_attr){param->name, rx_value_to_attr(cx, value)};
        } else if (param->flags & RX_VARIADIC) {
            for (uint32_t k = 0; k < value->count; k++)
                call.operands[call.operand_count++] = value->items[k].expr;
        } else if (param->kind == RX_P_SINFOS && value->kind == RX_V_LIST) {
            store_sinfo_args(&cx->arena, &call, value);
        }
    }
    return call;
}

/* NULL after a fault. */
static rx_expr *run_steps(rx_python_call *py) {
    rx_infer *in = &py->in;
    const rx_python_form *form = in->op->python;
    if (form && form->prepare) form->prepare(py);
    for (int i = 0; i < in->op->param_count && !in->failed; i++) {
        rx_coerce_argument(py, i);
        if (in->op->params[i].kind == RX_P_SINFOS && py->args[i].count > UINT16_MAX)
            rx_reject(in, i, RX_E_LIMIT, "a call may declare at most %d results", UINT16_MAX);
    }
    if (!in->failed && form && form->complete) form->complete(py);
    if (in->failed) return NULL;
    if (form && form->expand) {
        rx_expr *expr = form->expand(py);
        return rx_is_sound(in) ? expr : NULL;
    }
    rx_call call = build_call(py);
    in->call = &call;
    const rx_sinfo *result = rx_run_rule(in);
    in->call = NULL;
    return result ? rx_inferred_call(in->cx, py->site->span, &call, result) : NULL;
}

static const rx_sinfo *declared_result(rx_python_call *py) {
    rx_infer *in = &py->in;
    rx_context *cx = in->cx;
    for (int i = 0; i < in->op->param_count && !in->declares_wrongly; i++) {
        rx_value *value = &py->args[i];
        if (in->op->params[i].kind != RX_P_SINFOS) continue;
        if (!rx_coerce_sinfos(cx, value) || value->count == 0) break;
        const rx_sinfo **fields = rx_alloc_array(&cx->scratch, value->count, sizeof(rx_sinfo *));
        for (uint32_t k = 0; k < value->count; k++) fields[k] = value->items[k].sinfo;
        return value->count == 1 ? fields[0] : rx_sinfo_tuple(cx, fields, value->count);
    }
    return rx_sinfo_poison(cx);
}

typedef RX_VEC(rx_expr *) expr_list;

static void gather_operands(rx_context *cx, expr_list *list, const rx_value *value) {
    if (value->kind == RX_V_EXPR) {
        rx_expr *leaf = rx_leaf(cx, value->expr);
        RX_PUSH(&cx->scratch, *list, leaf);
    } else if (rx_value_is_sequence(value)) {
        for (uint32_t i = 0; i < value->count; i++) gather_operands(cx, list, &value->items[i]);
    }
}

static rx_expr *build_poison(rx_python_call *py) {
    rx_context *cx = py->in.cx;
    expr_list operands = {0};
    for (uint32_t i = 0; i < py->site->argument_count; i++)
        gather_operands(cx, &operands, &py->site->arguments[i].value);
    rx_expr *expr = rx_expr_new(cx, RX_X_POISON, py->site->span, declared_result(py));
    expr->call.op = py->in.op;
    expr->call.operands =
        rx_alloc_copy(&cx->arena, operands.items, operands.count, sizeof(rx_expr *));
    expr->call.operand_count = operands.count;
    return expr;
}

static rx_span locate_argument(const rx_infer *in, int param) {
    return ((const rx_python_call *)in)->args[param].span;
}

rx_expr *rx_apply_op(rx_context *cx, const rx_op *op, const rx_call_site *site) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    rx_python_call py; /* binding fills `args`, which is too large to clear first */
    py.in = (rx_infer){.cx = cx,
                       .op = op,
                       .dialect = site->module ? site->module->dialect : RX_TVM_0_25,
                       .callee = site->callee,
                       .locate = locate_argument};
    py.site = site;
    bool has_poison = false;
    for (uint32_t i = 0; i < site->argument_count; i++)
        has_poison |= holds_poison(&site->arguments[i].value);
    rx_bind_arguments(&py, has_poison);
    rx_expr *expr = has_poison || py.in.failed ? NULL : run_steps(&py);
    if (!expr) expr = build_poison(&py);
    rx_arena_restore(&cx->scratch, mark);
    return expr;
}

rx_expr *rx_apply_named(rx_python_call *py, const char *name, const rx_value *arguments,
                        uint32_t count) {
    rx_argument *written = rx_alloc_array(&py->in.cx->scratch, count, sizeof *written);
    for (uint32_t i = 0; i < count; i++)
        written[i] = (rx_argument){.span = arguments[i].span, .value = arguments[i]};
    rx_call_site site = *py->site;
    site.arguments = written;
    site.argument_count = count;
    return rx_apply_op(py->in.cx, rx_op_find(name), &site);
}

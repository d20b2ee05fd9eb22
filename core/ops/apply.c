/* From a call as it is written to an expression with its StructInfo. */
#include "ops/steps.h"
#include "support/bounds.h"

static bool sinfo_holds_poison(const rx_context *cx, const rx_sinfo *sinfo) {
    if (sinfo->kind == RX_S_TUPLE && cx->error_count > 0)
        for (uint32_t i = 0; i < sinfo->count; i++)
            if (rx_sinfo_is_poison(sinfo->fields[i])) return true;
    return rx_sinfo_is_poison(sinfo);
}

static bool holds_poison(const rx_context *cx, const rx_value *value) {
    switch (value->kind) {
    case RX_V_POISON: return true;
    case RX_V_EXPR: return sinfo_holds_poison(cx, value->expr->sinfo);
    case RX_V_SINFO: return sinfo_holds_poison(cx, value->sinfo);
    case RX_V_TUPLE:
    case RX_V_LIST:
    case RX_V_DICT:
        for (uint32_t i = 0; i < value->count; i++)
            if (holds_poison(cx, &value->items[i])) return true;
        return false;
    default: return false;
    }
}

static bool is_sound(const rx_infer *in) { return !in->failed && !in->diag; }

static void check_extent(rx_infer *in, const rx_sinfo *result, int32_t axis) {
    const rx_dim *dim = result->dims[axis];
    if (dim->kind == RX_DIM_SYMBOL || (dim->kind == RX_DIM_INT && dim->integer >= 0)) return;
    if (dim->kind == RX_DIM_FAULT) {
        in->failed = !rx_check_dim(in->cx, in->site->callee, dim);
    } else if (rx_proves(in, dim, RX_DIM_LT, rx_lit(in, 0))) {
        rx_refute(in, RX_CALLEE, RX_E_NEGATIVE_EXTENT,
                  "%s would give the shape %s, but an extent cannot be negative",
                  rx_callee_text(in), rx_dims_text(in->cx, result->dims, (uint32_t)result->rank));
    }
}

/* Only what a rule has just made needs it, and no rule nests Tuples. */
static void check_result(rx_infer *in, const rx_sinfo *result, bool is_field) {
    if (result->kind == RX_S_TUPLE && !is_field) {
        for (uint32_t i = 0; i < result->count && is_sound(in); i++)
            if (i == 0 || result->fields[i] != result->fields[i - 1])
                check_result(in, result->fields[i], true);
    } else if (result->kind == RX_S_PRIM) {
        if (result->has_fault) in->failed = !rx_check_dim(in->cx, in->site->callee, result->value);
    } else if (result->rank > RX_MAX_RANK) {
        rx_reject(in, RX_CALLEE, RX_E_LIMIT, "%s would give %d axes, and the limit is %d",
                  rx_callee_text(in), (int)result->rank, RX_MAX_RANK);
    } else if (result->dims) {
        for (int32_t i = 0; i < result->rank && is_sound(in); i++) check_extent(in, result, i);
    }
}

static const rx_sinfo *infer(rx_infer *in) {
    const rx_sinfo *first = NULL;
    bool is_distributed = false;
    for (int i = 0; i < in->op->param_count; i++) {
        if (in->args[i].kind != RX_V_EXPR) continue;
        if (!first && rx_arg(in, i)->kind == RX_S_TENSOR) first = rx_arg(in, i);
        is_distributed |= rx_arg(in, i)->kind == RX_S_DTENSOR;
    }
    in->vdevice = first ? first->vdevice : NULL;
    is_distributed &= !(in->op->flags & RX_OP_ANY_PLACEMENT);
    const rx_sinfo *result = is_distributed ? rx_infer_distributed(in) : in->op->rule(in);
    if (is_sound(in) && !in->folded && result != first) check_result(in, result, false);
    return result;
}

static rx_expr *build_call(rx_infer *in, const rx_sinfo *result) {
    rx_arena *arena = &in->cx->arena;
    const rx_param *params = in->op->params;
    uint32_t operand_count = 0, attr_count = 0;
    for (int i = 0; i < in->op->param_count; i++) {
        if (rx_param_is_attr(&params[i]))
            attr_count++;
        else
            operand_count +=
                params[i].flags & RX_VARIADIC ? in->args[i].count : in->args[i].kind == RX_V_EXPR;
    }
    rx_expr *expr = rx_expr_new(in->cx, RX_X_CALL, in->site->span, result);
    rx_call *call = &expr->call;
    rx_value *attrs = rx_alloc_array(arena, attr_count, sizeof *attrs);
    call->op = in->op;
    call->attrs = attrs;
    call->operands = rx_alloc_array(arena, operand_count, sizeof(rx_expr *));
    for (int i = 0; i < in->op->param_count; i++) {
        const rx_value *value = &in->args[i];
        if (params[i].flags & RX_OBSOLETE) continue;
        if (rx_param_is_attr(&params[i])) {
            attrs[call->attr_count++] = *value;
        } else if (value->kind == RX_V_EXPR) {
            call->operands[call->operand_count++] = value->expr;
        } else if (params[i].flags & RX_VARIADIC) {
            for (uint32_t k = 0; k < value->count; k++)
                call->operands[call->operand_count++] = value->items[k].expr;
        } else if (params[i].kind == RX_P_SINFOS && value->kind == RX_V_LIST) {
            const rx_sinfo **sinfos = rx_alloc_array(arena, value->count, sizeof(rx_sinfo *));
            for (uint32_t k = 0; k < value->count; k++) sinfos[k] = value->items[k].sinfo;
            call->sinfo_args = sinfos;
            call->sinfo_arg_count = (uint16_t)value->count;
        }
    }
    return expr;
}

/* NULL after a fault. */
static rx_expr *run_steps(rx_infer *in) {
    const rx_op_hooks *hooks = in->op->hooks;
    if (hooks && hooks->prepare) hooks->prepare(in);
    for (int i = 0; i < in->op->param_count && !in->failed; i++) {
        rx_coerce_argument(in, i);
        if (in->op->params[i].kind == RX_P_SINFOS && in->args[i].count > UINT16_MAX)
            rx_reject(in, i, RX_E_LIMIT, "a call may declare at most %d results", UINT16_MAX);
    }
    if (in->failed) return NULL;
    if (hooks && hooks->expand) {
        rx_expr *expr = hooks->expand(in);
        return is_sound(in) ? expr : NULL;
    }
    const rx_sinfo *result = infer(in);
    if (!is_sound(in)) return NULL;
    return in->folded ? in->folded : build_call(in, result);
}

static const rx_sinfo *declared_result(rx_infer *in) {
    rx_context *cx = in->cx;
    for (int i = 0; i < in->op->param_count; i++) {
        rx_value *value = &in->args[i];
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

static rx_expr *build_poison(rx_infer *in) {
    rx_context *cx = in->cx;
    expr_list operands = {0};
    for (uint32_t i = 0; i < in->site->argument_count; i++)
        gather_operands(cx, &operands, &in->site->arguments[i].value);
    rx_expr *expr = rx_expr_new(cx, RX_X_POISON, in->site->span, declared_result(in));
    expr->call.op = in->op;
    expr->call.operands =
        rx_alloc_copy(&cx->arena, operands.items, operands.count, sizeof(rx_expr *));
    expr->call.operand_count = operands.count;
    return expr;
}

rx_expr *rx_apply_op(rx_context *cx, const rx_op *op, const rx_call_site *site) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    rx_infer in; /* binding fills `args`, which is too large to clear first */
    memset(&in, 0, offsetof(rx_infer, args));
    in.cx = cx;
    in.op = op;
    in.site = site;
    bool has_poison = false;
    for (uint32_t i = 0; i < site->argument_count; i++)
        has_poison |= holds_poison(cx, &site->arguments[i].value);
    rx_bind_arguments(&in, has_poison);
    rx_expr *expr = has_poison || in.failed ? NULL : run_steps(&in);
    if (!expr) expr = build_poison(&in);
    rx_arena_restore(&cx->scratch, mark);
    return expr;
}

rx_expr *rx_apply_named(rx_infer *in, const char *name, const rx_value *arguments, uint32_t count) {
    rx_argument *written = rx_alloc_array(&in->cx->scratch, count, sizeof *written);
    for (uint32_t i = 0; i < count; i++)
        written[i] = (rx_argument){.span = arguments[i].span, .value = arguments[i]};
    rx_call_site site = *in->site;
    site.arguments = written;
    site.argument_count = count;
    return rx_apply_op(in->cx, rx_op_find(name), &site);
}

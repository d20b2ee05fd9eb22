/* Copying expressions. What holds nothing that changed is shared. */
#include "ops/ops.h"
#include "rewrite/steps.h"
#include "verify/rules.h"

static const rx_index_map *rewritten_map(rx_ir_rewriter *rw, const rx_index_map *map) {
    if (!map || !rw->dim_log.count) return map;
    rx_index_map *copy = RX_COPY(&rw->cx->arena, map, 1);
    const rx_dim **outputs = RX_COPY(&rw->cx->arena, map->outputs, map->output_count);
    copy->outputs = outputs;
    copy->inverse = rewritten_map(rw, map->inverse);
    bool differs = copy->inverse != map->inverse;
    for (uint32_t i = 0; i < map->output_count; i++) {
        outputs[i] = rx_rewritten_dim(rw, outputs[i]);
        differs |= outputs[i] != map->outputs[i];
    }
    return differs ? copy : map;
}

static bool rewrite_items(rx_ir_rewriter *rw, rx_attr *attr) {
    rx_attr *items = NULL;
    for (uint32_t i = 0; i < attr->count; i++) {
        rx_attr item = attr->items[i];
        if (!rx_rewrite_attr(rw, &item)) continue;
        if (!items) attr->items = items = RX_COPY(&rw->cx->arena, attr->items, attr->count);
        items[i] = item;
    }
    return items != NULL;
}

bool rx_rewrite_attr(rx_ir_rewriter *rw, rx_attr *attr) {
    const rx_attr old = *attr;
    switch (attr->kind) {
    case RX_A_LIST:
    case RX_A_TUPLE:
    case RX_A_DICT: return rewrite_items(rw, attr);
    case RX_A_DIM: attr->dim = rx_rewritten_dim(rw, old.dim); return attr->dim != old.dim;
    case RX_A_SINFO:
        attr->sinfo = rx_rewritten_sinfo(rw, old.sinfo);
        return attr->sinfo != old.sinfo;
    case RX_A_EXPR: attr->expr = rx_rewritten(rw, old.expr); return attr->expr != old.expr;
    case RX_A_INDEX_MAP:
        attr->index_map = rewritten_map(rw, old.index_map);
        return attr->index_map != old.index_map;
    default: return false;
    }
}

static bool rewrite_attrs(rx_ir_rewriter *rw, rx_call *call) {
    rx_named_attr *attrs = NULL;
    for (uint32_t i = 0; i < call->attr_count; i++) {
        rx_attr value = call->attrs[i].value;
        if (!rx_rewrite_attr(rw, &value)) continue;
        if (!attrs) call->attrs = attrs = RX_COPY(&rw->cx->arena, call->attrs, call->attr_count);
        attrs[i].value = value;
    }
    return attrs != NULL;
}

static bool rewrite_sinfo_args(rx_ir_rewriter *rw, rx_call *call) {
    const rx_sinfo **sinfos = NULL;
    for (uint32_t i = 0; i < call->sinfo_arg_count; i++) {
        const rx_sinfo *sinfo = rx_rewritten_sinfo(rw, call->sinfo_args[i]);
        if (sinfo == call->sinfo_args[i]) continue;
        if (!sinfos)
            call->sinfo_args = sinfos =
                RX_COPY(&rw->cx->arena, call->sinfo_args, call->sinfo_arg_count);
        sinfos[i] = sinfo;
    }
    return sinfos != NULL;
}

static rx_expr *rewritten_global(rx_ir_rewriter *rw, const rx_expr *expr) {
    rx_expr *copy = rx_use_member(rw, expr->span, expr->global);
    /* A call that was read before its callee's body knows only what that declared. */
    if (copy->sinfo == expr->global->sinfo) copy->sinfo = expr->sinfo;
    return copy;
}

static rx_expr *rewritten_tuple(rx_ir_rewriter *rw, const rx_expr *expr);

/* Leaves are most of a program, so they take the shortest way. */
static inline rx_expr *rewritten_leaf(rx_ir_rewriter *rw, rx_expr *leaf) {
    if (leaf->kind == RX_X_VAR) return rx_rewritten_use(rw, leaf);
    if (leaf->kind == RX_X_GLOBAL) return rewritten_global(rw, leaf);
    if (leaf->kind == RX_X_TUPLE) return rewritten_tuple(rw, leaf);
    return rw->dim_log.count ? rx_rewritten(rw, leaf) : leaf;
}

/* Sets `*is_retyped` if the StructInfo of any differs. */
static inline rx_expr **rewritten_leaves(rx_ir_rewriter *rw, rx_expr **leaves, uint32_t count,
                                         bool *is_retyped) {
    rx_expr **copies = rx_alloc(&rw->cx->arena, count * sizeof *leaves);
    bool differs = false;
    for (uint32_t i = 0; i < count; i++) {
        copies[i] = rewritten_leaf(rw, leaves[i]);
        differs |= copies[i] != leaves[i];
        *is_retyped |= copies[i]->sinfo != leaves[i]->sinfo;
    }
    return differs ? copies : leaves;
}

static rx_expr *rewritten_call(rx_ir_rewriter *rw, const rx_expr *expr) {
    rx_expr *copy = RX_COPY(&rw->cx->arena, expr, 1);
    rx_call *call = &copy->call;
    if (call->callee) call->callee = rewritten_leaf(rw, call->callee);
    bool is_retyped = call->callee && call->callee->sinfo != expr->call.callee->sinfo;
    call->operands = rewritten_leaves(rw, call->operands, call->operand_count, &is_retyped);
    is_retyped |= rewrite_attrs(rw, call);
    is_retyped |= rewrite_sinfo_args(rw, call);
    /* A result may also name the operand that holds its shape. */
    if (is_retyped || expr->sinfo->has_shape_var) {
        copy = rx_expr_call(rw->cx, expr->span, call);
        rx_confine_result(rw->cx, &rw->builder.env, copy);
    }
    return copy;
}

static rx_expr *rewritten_tuple(rx_ir_rewriter *rw, const rx_expr *expr) {
    bool is_retyped = false;
    rx_expr **fields = rewritten_leaves(rw, expr->tuple.fields, expr->tuple.count, &is_retyped);
    if (fields == expr->tuple.fields) return (rx_expr *)expr;
    if (is_retyped) return rx_expr_tuple(rw->cx, expr->span, fields, expr->tuple.count);
    rx_expr *copy = RX_COPY(&rw->cx->arena, expr, 1);
    copy->tuple.fields = fields;
    return copy;
}

static rx_expr *rewritten_field(rx_ir_rewriter *rw, const rx_expr *expr) {
    rx_expr *copy = RX_COPY(&rw->cx->arena, expr, 1);
    copy->field.tuple = rx_rewritten(rw, expr->field.tuple);
    const rx_sinfo *tuple = copy->field.tuple->sinfo;
    bool has_field = tuple->kind == RX_S_TUPLE && expr->field.index < tuple->count;
    copy->sinfo = has_field ? tuple->fields[expr->field.index] : tuple;
    return copy;
}

rx_expr *rx_rewritten(rx_ir_rewriter *rw, const rx_expr *expr) {
    switch (expr->kind) {
    case RX_X_VAR: return rx_rewritten_use(rw, expr);
    case RX_X_GLOBAL: return rewritten_global(rw, expr);
    case RX_X_TUPLE: return rewritten_tuple(rw, expr);
    case RX_X_FIELD: return rewritten_field(rw, expr);
    case RX_X_CALL: return rewritten_call(rw, expr);
    case RX_X_IF: return rx_copy_if(rw, expr);
    case RX_X_FUNCTION: return rx_expr_function(rw->cx, rx_copy_function(rw, expr->function));
    case RX_X_SHAPE:
    case RX_X_PRIM: {
        const rx_sinfo *sinfo = rx_rewritten_sinfo(rw, expr->sinfo);
        return sinfo == expr->sinfo ? (rx_expr *)expr
                                    : rx_expr_new(rw->cx, expr->kind, expr->span, sinfo);
    }
    default: return (rx_expr *)expr;
    }
}

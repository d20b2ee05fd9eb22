#include "ir/build.h"

/* Alias chains are followed this far, so that a long one costs no quadratic time. */
enum { LONGEST_ALIAS_CHAIN = 64 };

rx_expr *rx_expr_new(rx_context *cx, rx_expr_kind kind, rx_span span, const rx_sinfo *sinfo) {
    rx_expr *expr = rx_alloc(&cx->arena, sizeof *expr);
    *expr = (rx_expr){.kind = kind, .span = span, .sinfo = sinfo, .call = {0}};
    return expr;
}

rx_expr *rx_expr_poison(rx_context *cx, rx_span span) {
    return rx_expr_new(cx, RX_X_POISON, span, rx_sinfo_poison(cx));
}

rx_expr *rx_expr_var(rx_context *cx, rx_span span, rx_var *var) {
    rx_expr *expr = rx_expr_new(cx, RX_X_VAR, span, var->sinfo);
    expr->var = var;
    return expr;
}

rx_expr *rx_expr_shape(rx_context *cx, rx_span span, const rx_dim *const *dims, uint32_t count) {
    static const rx_dim *const no_dims[1];
    return rx_expr_new(cx, RX_X_SHAPE, span,
                       rx_sinfo_shape(cx, (int32_t)count, count ? dims : no_dims));
}

rx_expr *rx_expr_prim(rx_context *cx, rx_span span, const rx_dim *value) {
    return rx_expr_new(cx, RX_X_PRIM, span, rx_sinfo_prim(cx, value->dtype, value));
}

rx_expr *rx_expr_string(rx_context *cx, rx_span span, const rx_name *string) {
    rx_expr *expr = rx_expr_new(cx, RX_X_STRING, span, rx_sinfo_object(cx));
    expr->string = string;
    return expr;
}

rx_expr *rx_expr_dtype(rx_context *cx, rx_span span, rx_dtype dtype) {
    rx_expr *expr = rx_expr_new(cx, RX_X_DTYPE, span, rx_sinfo_object(cx));
    expr->dtype = dtype;
    return expr;
}

rx_expr *rx_expr_extern(rx_context *cx, rx_span span, const rx_name *symbol) {
    rx_expr *expr = rx_expr_new(cx, RX_X_EXTERN, span, rx_sinfo_extern(cx));
    expr->string = symbol;
    return expr;
}

rx_expr *rx_expr_tuple(rx_context *cx, rx_span span, rx_expr *const *fields, uint32_t count) {
    rx_expr **leaves = rx_alloc_array(&cx->arena, count, sizeof *leaves);
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    const rx_sinfo **sinfos = rx_alloc_array(&cx->scratch, count, sizeof *sinfos);
    for (uint32_t i = 0; i < count; i++) {
        leaves[i] = rx_leaf(cx, fields[i]);
        sinfos[i] = leaves[i]->sinfo;
    }
    rx_expr *expr = rx_expr_new(cx, RX_X_TUPLE, span, rx_sinfo_tuple(cx, sinfos, count));
    rx_arena_restore(&cx->scratch, mark);
    expr->tuple.fields = leaves;
    expr->tuple.count = count;
    return expr;
}

rx_expr *rx_expr_field(rx_context *cx, rx_span span, rx_expr *tuple, uint32_t index) {
    rx_expr *expr = rx_expr_new(cx, RX_X_FIELD, span, tuple->sinfo->fields[index]);
    expr->field.tuple = rx_leaf(cx, tuple);
    expr->field.index = index;
    return expr;
}

rx_symbol *rx_symbol_new(rx_context *cx, const rx_name *name, rx_dtype dtype, rx_span span) {
    rx_symbol *symbol = RX_NEW(&cx->arena, rx_symbol);
    *symbol = (rx_symbol){.name = name, .dtype = dtype, .id = cx->symbol_count++, .span = span};
    return symbol;
}

rx_expr *rx_leaf(rx_context *cx, rx_expr *expr) {
    if (rx_expr_is_leaf(expr)) return expr;
    rx_var *var = RX_NEW(&cx->arena, rx_var);
    rx_binding *binding = RX_NEW(&cx->arena, rx_binding);
    *binding = (rx_binding){.var = var, .value = expr};
    *var = (rx_var){
        .sinfo = expr->sinfo, .span = expr->span, .binding = binding, .is_generated = true};
    return rx_expr_var(cx, expr->span, var);
}

const rx_expr *rx_expr_resolve(const rx_expr *expr) {
    for (int step = 0; step < LONGEST_ALIAS_CHAIN && expr->kind == RX_X_VAR; step++) {
        const rx_binding *binding = expr->var->binding;
        if (!binding || binding->is_match_cast || !binding->value) break;
        expr = binding->value;
    }
    return expr;
}

const rx_global *rx_called_global(const rx_expr *expr) {
    const rx_expr *callee = expr->kind == RX_X_CALL ? expr->call.callee : NULL;
    return callee && callee->kind == RX_X_GLOBAL ? callee->global : NULL;
}

bool rx_expr_is_omitted(const rx_expr *expr) {
    if (expr->kind == RX_X_TUPLE) {
        for (uint32_t i = 0; i < expr->tuple.count; i++) {
            if (rx_expr_is_omitted(expr->tuple.fields[i])) return true;
        }
        return false;
    }
    const rx_expr *value = rx_expr_resolve(expr);
    return value->kind == RX_X_CONSTANT && value->constant->is_omitted &&
           value->sinfo == expr->sinfo;
}

const rx_sinfo *rx_sinfo_unknown_callable(rx_context *cx) {
    return rx_sinfo_intern(cx, &(rx_sinfo){.kind = RX_S_CALLABLE,
                                           .pure = true,
                                           .opaque = true,
                                           .result = rx_sinfo_object(cx)});
}

bool rx_sinfo_has_poison(const rx_sinfo *sinfo) {
    for (uint32_t i = 0; i < sinfo->count; i++) {
        if (rx_sinfo_has_poison(sinfo->fields[i])) return true;
    }
    return rx_sinfo_is_poison(sinfo) || (sinfo->result && rx_sinfo_has_poison(sinfo->result));
}

const rx_dim *const *rx_known_dims(const rx_sinfo *sinfo) {
    return sinfo->shape_var ? sinfo->shape_var->sinfo->dims : sinfo->dims;
}

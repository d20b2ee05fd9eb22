#include "ir/origin.h"

#include "ir/build.h"
#include "ir/module.h"
#include "sinfo/describe.h"

enum { LONGEST_WALK = 256, WIDEST_SEARCH = 16, LONGEST_LABEL = 60 };

const char *rx_expr_label(rx_context *cx, const rx_expr *expr, const char *fallback) {
    if (expr->kind == RX_X_VAR && expr->var->is_generated) expr = expr->var->binding->value;
    const rx_expr *named = expr->kind == RX_X_FIELD ? expr->field.tuple : expr;
    const rx_name *name = NULL;
    if (named->kind == RX_X_GLOBAL) name = named->global->name;
    if (named->kind == RX_X_VAR && !named->var->is_generated) name = named->var->name;
    if (!name || name->length > LONGEST_LABEL) return fallback;
    return named == expr ? rx_format(&cx->arena, "`%s`", name->text)
                         : rx_format(&cx->arena, "`%s[%u]`", name->text, expr->field.index);
}

static bool carries(const rx_sinfo *sinfo, const rx_dim *dim, bool into_fields) {
    const rx_dim *const *dims = rx_known_dims(sinfo);
    for (int32_t i = 0; dims && i < sinfo->rank; i++) {
        if (dims[i] == dim) return true;
    }
    for (uint32_t i = 0; into_fields && i < sinfo->count && i < WIDEST_SEARCH; i++) {
        if (sinfo->kind == RX_S_TUPLE && carries(sinfo->fields[i], dim, false)) return true;
    }
    return sinfo->value == dim;
}

/* The operand of `value` that already has the dimension. A written shape wins over a tensor. */
static const rx_expr *carrier(const rx_expr *value, const rx_dim *dim) {
    if (value->kind == RX_X_VAR) return carries(value->sinfo, dim, true) ? value : NULL;
    if (value->kind == RX_X_FIELD) {
        const rx_expr *tuple = rx_expr_resolve(value->field.tuple);
        return tuple->kind == RX_X_TUPLE && value->field.index < tuple->tuple.count
                   ? tuple->tuple.fields[value->field.index]
                   : value->field.tuple;
    }
    if (value->kind != RX_X_CALL && value->kind != RX_X_TUPLE) return NULL;
    bool is_call = value->kind == RX_X_CALL;
    rx_expr *const *operands = is_call ? value->call.operands : value->tuple.fields;
    uint32_t count = is_call ? value->call.operand_count : value->tuple.count;
    if (is_call && value->call.sinfo_arg_count) return NULL; /* the call states its own result */
    const rx_expr *found = NULL;
    for (uint32_t i = 0; i < count && i < WIDEST_SEARCH; i++) {
        if (!carries(operands[i]->sinfo, dim, true)) continue;
        if (operands[i]->kind == RX_X_SHAPE) return operands[i];
        if (!found) found = operands[i];
    }
    return found;
}

rx_origin rx_dim_origin(const rx_expr *expr, const rx_dim *dim) {
    rx_origin origin = {expr->span, NULL};
    for (int step = 0; expr && step < LONGEST_WALK; step++) {
        if (expr->kind == RX_X_VAR) {
            const rx_var *var = expr->var;
            origin = (rx_origin){var->span, var};
            if (!var->binding || !var->binding->value) break;
            expr = carrier(var->binding->value, dim);
        } else {
            if (expr->kind != RX_X_TUPLE) origin = (rx_origin){expr->span, NULL};
            expr = carrier(expr, dim);
        }
    }
    return origin;
}

void rx_relate_dim(rx_context *cx, rx_diag *diag, const rx_expr *expr, const rx_dim *dim) {
    rx_origin origin = rx_dim_origin(expr, dim);
    const char *text = rx_dim_text(cx, dim);
    if (!origin.var || origin.var->is_generated) {
        rx_diag_related(cx, diag, origin.span, "%s comes from here", text);
    } else {
        rx_diag_related(cx, diag, origin.span, "%s comes from %s`%.*s`", text,
                        origin.var->binding ? "" : "the parameter ", LONGEST_LABEL,
                        origin.var->name->text);
    }
}

#include "check/statements/emit.h"

#include "check/members/frame.h"
#include "check/names/scope.h"
#include "check/rules/purity.h"
#include "check/rules/size.h"
#include "check/rules/symbols.h"

void rx_allow_as_dimension(rx_checker *ck, rx_var *var) {
    if (var->sinfo->kind != RX_S_PRIM || ck->module->dialect < RX_TVM_0_26) return;
    var->potential_symbol = rx_symbol_new(ck->cx, var->name, var->sinfo->dtype, var->span);
    rx_env_define(&ck->builder->env, var->potential_symbol);
}

static void append(rx_checker *ck, rx_binding *binding) {
    rx_append_binding(ck->builder, binding);
    if (binding->value->kind == RX_X_CALL) rx_note_call(ck, binding->value);
    if (!rx_check_value_size(ck, binding->statement, binding->value, binding->var->sinfo)) {
        binding->value = rx_expr_poison(ck->cx, binding->value->span);
        binding->var->sinfo = binding->value->sinfo;
    }
}

rx_binding *rx_emit_binding(rx_checker *ck, rx_var *var, rx_expr *value) {
    append(ck, rx_binding_new(ck->cx, var, value));
    return var->binding;
}

static bool settle_use(rx_checker *ck, rx_expr *use) {
    rx_var *var = use->var;
    bool is_pending = !var->name;
    if (is_pending) {
        rx_settle(ck, var->binding->value);
        append(ck, var->binding);
    }
    if (rx_sinfo_is_void(var->sinfo)) {
        *use = *rx_expr_use(ck->cx, use->span, var);
        return is_pending;
    }
    if (!var->binding && var->sinfo->kind == RX_S_CALLABLE)
        rx_map_put(&ck->cx->arena, &ck->normalizer->recursive, var, var);
    /* Whether a local function may capture it is known only when its block ends. */
    if (var->is_dataflow && !ck->frame->dataflow)
        RX_PUSH(&ck->cx->arena, ck->normalizer->captures, (rx_capture){var, use->span});
    return is_pending;
}

static bool settle_all(rx_checker *ck, rx_expr *const *exprs, uint32_t count) {
    bool has_bound = false;
    for (uint32_t i = 0; i < count; i++) has_bound |= rx_settle(ck, exprs[i]);
    return has_bound;
}

static bool settle_call(rx_checker *ck, rx_expr *expr) {
    const rx_call *call = &expr->call;
    bool saw_unbound_symbol = ck->normalizer->saw_unbound_symbol,
         was_in_call = ck->normalizer->in_call;
    /* A call that failed has had its error, which an undefined symbol may have caused. */
    ck->normalizer->saw_unbound_symbol &= !rx_sinfo_is_poison(expr->sinfo);
    if (ck->normalizer->saw_unbound_symbol)
        rx_check_symbols(ck, expr->sinfo, expr->span, RX_TVM_RULE);
    bool has_bound = call->callee && rx_settle(ck, call->callee);
    ck->normalizer->in_call = true;
    has_bound |= settle_all(ck, call->operands, call->operand_count);
    ck->normalizer->in_call = was_in_call;
    for (uint32_t i = 0; ck->normalizer->saw_unbound_symbol && i < call->sinfo_arg_count; i++) {
        rx_check_symbols(ck, call->sinfo_args[i], expr->span, RX_TVM_RULE);
    }
    ck->normalizer->saw_unbound_symbol = saw_unbound_symbol;
    return has_bound;
}

static void check_scalars(rx_checker *ck, const rx_expr *leaf) {
    /* TVM does not look into a PrimValue that is an argument. */
    bool is_unseen = ck->normalizer->in_call && leaf->kind == RX_X_PRIM;
    rx_check_symbols(ck, leaf->sinfo, leaf->span, is_unseen ? RX_BEYOND_TVM : RX_TVM_RULE);
}

bool rx_settle(rx_checker *ck, rx_expr *expr) {
    switch (expr->kind) {
    case RX_X_VAR: return settle_use(ck, expr);
    case RX_X_TUPLE: return settle_all(ck, expr->tuple.fields, expr->tuple.count);
    case RX_X_FIELD: return rx_settle(ck, expr->field.tuple);
    case RX_X_POISON:
    case RX_X_CALL: return settle_call(ck, expr);
    case RX_X_SHAPE:
    case RX_X_PRIM:
        if (ck->normalizer->saw_unbound_symbol) check_scalars(ck, expr);
        return false;
    default: return false;
    }
}

rx_expr *rx_settle_leaf(rx_checker *ck, rx_expr *expr) {
    rx_expr *leaf = rx_leaf(ck->cx, expr);
    rx_settle(ck, leaf);
    return leaf;
}

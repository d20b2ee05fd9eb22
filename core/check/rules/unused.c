#include "check/rules/unused.h"

#include "ops/ops.h"

static bool is_unused(const rx_block *block, const rx_binding *binding) {
    const rx_var *var = binding->var;
    const rx_expr *value = binding->value;
    if (var->uses || var->symbol || var->is_generated || var->name->text[0] == '_' ||
        binding->is_match_cast)
        return false;
    bool is_output = block->is_dataflow && !var->is_dataflow;
    if (is_output || rx_sinfo_is_void(var->sinfo) || value->kind == RX_X_IF) return false;
    if (value->kind != RX_X_CALL) return true;
    return !rx_call_is_impure(&value->call) &&
           !(value->call.op && strstr(rx_op_name(value->call.op), "inplace"));
}

void rx_warn_unused(rx_checker *ck, const rx_body *body) {
    for (const rx_block *block = body->first; block; block = block->next) {
        for (const rx_binding *binding = block->first; binding; binding = binding->next) {
            if (binding->value->kind == RX_X_IF) {
                rx_warn_unused(ck, binding->value->branch.then);
                rx_warn_unused(ck, binding->value->branch.otherwise);
            }
            if (is_unused(block, binding) && ck->cx->diags.count < RX_MAX_DIAGNOSTICS)
                rx_report(ck->cx, RX_E_UNUSED_BINDING, binding->var->span, "`%.60s` is never used",
                          binding->var->name->text);
        }
    }
}

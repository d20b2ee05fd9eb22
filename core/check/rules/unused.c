#include "check/rules/unused.h"

#include "ir/uses.h"
#include "ir/visit.h"
#include "ops/ops.h"

typedef struct {
    rx_context *cx;
    rx_uses uses;
} search;

static bool needs_a_use(const rx_binding *binding) {
    const rx_var *var = binding->var;
    const rx_expr *value = binding->value;
    if (var->symbol || var->is_generated || var->name->text[0] == '_' || binding->is_match_cast)
        return false;
    bool is_output = binding->block->is_dataflow && !var->is_dataflow;
    if (is_output || rx_sinfo_is_void(var->sinfo) || value->kind == RX_X_IF) return false;
    if (value->kind != RX_X_CALL) return true;
    return !rx_call_is_impure(&value->call) && !rx_call_has(&value->call, RX_WRITES_IN_PLACE);
}

static void warn_if_unused(void *state, const rx_binding *binding) {
    const search *s = state;
    const rx_var *var = binding->var;
    if (!rx_uses_of(&s->uses, var) && needs_a_use(binding) &&
        s->cx->diags.count < RX_MAX_DIAGNOSTICS)
        rx_report(s->cx, RX_E_UNUSED_BINDING, var->span, "`%.60s` is never used", var->name->text);
}

void rx_warn_unused(rx_checker *ck, const rx_function *function) {
    rx_arena_mark mark = rx_arena_save(&ck->cx->scratch);
    search s = {ck->cx, {.arena = &ck->cx->scratch}};
    rx_count_uses(&s.uses, function);
    rx_visit_function(&(rx_visitor){&s, .binding = warn_if_unused}, function);
    rx_arena_restore(&ck->cx->scratch, mark);
}

#include "print/portable.h"

#include "ir/visit.h"
#include "ops/python/spell.h"

typedef struct {
    rx_context *cx;
    bool has_form;
} search;

static bool has_scalar_value(const rx_sinfo *sinfo) {
    for (uint32_t i = 0; i < sinfo->count; i++) {
        if (has_scalar_value(sinfo->fields[i])) return true;
    }
    return sinfo->value || (sinfo->result && has_scalar_value(sinfo->result));
}

static bool needs_renamed_keyword(rx_context *cx, const rx_expr *call) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    rx_call_spelling spelling = rx_spell_call_for_all(cx, call);
    bool needs = false;
    for (uint32_t i = 0; i < spelling.arguments.count; i++) {
        const char *name = spelling.arguments.items[i].name;
        needs |= name && strcmp(name, rx_dialect_keyword(name, RX_TVM_0_26)) != 0;
    }
    rx_arena_restore(&cx->scratch, mark);
    return needs;
}

static bool inspect(void *state, const rx_binding *binding) {
    search *s = state;
    const rx_expr *value = binding->value;
    if (value->kind != RX_X_CALL) return value->kind == RX_X_IF || value->kind == RX_X_FUNCTION;
    /* A call takes its annotation, and only 0.25 can annotate the value of a scalar. */
    if (has_scalar_value(binding->var->sinfo) ||
        (rx_call_has(&value->call, RX_CALLS) && needs_renamed_keyword(s->cx, value)))
        s->has_form = false;
    return false;
}

bool rx_has_form_for_all(rx_context *cx, const rx_module *module) {
    if (module->release_reason != RX_RELEASE_OPEN) return false;
    search s = {cx, true};
    rx_visit_module(&(rx_visitor){&s, .enter_binding = inspect}, module);
    return s.has_form;
}

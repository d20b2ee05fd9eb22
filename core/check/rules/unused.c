#include "check/rules/unused.h"

#include "ir/visit.h"
#include "ops/ops.h"

/* Most variables are read by the next binding, which takes them off the stack without a look-up. */
typedef struct {
    rx_arena *arena;
    RX_VEC(const rx_var *) stack;
    rx_map read_later;
} search;

/* A frontend gives each function all of a model's weights as one tuple, and names every one. */
static bool unpacks_parameter(const rx_expr *value) {
    if (value->kind == RX_X_VAR && value->var->binding) value = value->var->binding->value;
    return value->kind == RX_X_FIELD && value->field.tuple->kind == RX_X_VAR &&
           !value->field.tuple->var->binding;
}

static bool needs_a_use(const rx_binding *binding) {
    const rx_var *var = binding->var;
    const rx_expr *value = binding->value;
    if (var->symbol || var->is_generated || var->name->text[0] == '_' || binding->is_match_cast)
        return false;
    bool is_output = binding->block->is_dataflow && !var->is_dataflow;
    if (is_output || rx_sinfo_is_void(var->sinfo) || value->kind == RX_X_IF) return false;
    if (value->kind != RX_X_CALL) return !unpacks_parameter(value);
    return !rx_call_is_impure(&value->call) && !rx_call_has(&value->call, RX_WRITES_IN_PLACE);
}

static void push(void *state, const rx_binding *binding) {
    search *s = state;
    RX_PUSH(s->arena, s->stack, binding->var);
}

static void note_use(void *state, const rx_var *var) {
    search *s = state;
    if (s->stack.count && RX_LAST(s->stack) == var)
        s->stack.count--;
    else if (var->binding)
        rx_map_put(s->arena, &s->read_later, var, var);
}

static void note_leaf(void *state, const rx_expr *leaf) {
    if (leaf->kind == RX_X_VAR) note_use(state, leaf->var);
}

void rx_warn_unused(rx_checker *ck, const rx_function *function) {
    rx_context *cx = ck->cx;
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    search s = {.arena = &cx->scratch};
    rx_visit_function(&(rx_visitor){&s, .binding = push, .leaf = note_leaf, .shape_var = note_use},
                      function);
    for (uint32_t i = 0; i < s.stack.count && cx->diags.count < RX_MAX_DIAGNOSTICS; i++) {
        const rx_var *var = s.stack.items[i];
        if (!rx_map_get(&s.read_later, var) && needs_a_use(var->binding))
            rx_report(cx, RX_E_UNUSED_BINDING, var->span, "`%.60s` is never used", var->name->text);
    }
    rx_arena_restore(&cx->scratch, mark);
}

#include "passes/analysis/mutation.h"

#include "ir/build.h"
#include "ir/visit.h"
#include "ops/ops.h"

static void visit_in_place(const rx_visitor *visitor, const rx_call *call) {
    const rx_attr *indices = rx_call_attr(call, "inplace_indices");
    bool are_packed = rx_call_has(call, RX_CALLS_KERNEL);
    if (are_packed && call->operands[1]->kind != RX_X_TUPLE) {
        rx_visit_expr(visitor, call->operands[1]);
        return;
    }
    rx_expr *const *arguments = are_packed ? call->operands[1]->tuple.fields : call->operands + 1;
    int64_t count = are_packed ? call->operands[1]->tuple.count : call->operand_count - 1;
    for (uint32_t i = 0; i < indices->count; i++) {
        int64_t index = indices->items[i].integer;
        if (index >= 0 && index < count) rx_visit_expr(visitor, arguments[index]);
    }
}

void rx_visit_written(const rx_expr *value, void (*visit)(void *state, const rx_expr *leaf),
                      void *state) {
    if (value->kind != RX_X_CALL) return;
    rx_visitor visitor = {state, .leaf = visit};
    const rx_global *callee = rx_called_global(value);
    if (rx_call_has(&value->call, RX_WRITES_IN_PLACE))
        visit_in_place(&visitor, &value->call);
    else if ((callee && callee->kind == RX_G_KERNEL && rx_call_is_impure(&value->call)) ||
             rx_is_call_of(value, "vm.call_tir_dyn"))
        rx_visit_expr(&visitor, value);
}

/* It halves the path as it goes. */
static const rx_var *root_of(rx_mutation *m, const rx_var *var) {
    for (const rx_var *parent; (parent = rx_map_get(&m->parents, var));) {
        const rx_var *next = rx_map_get(&m->parents, parent);
        if (!next) return parent;
        rx_map_put(m->arena, &m->parents, var, next);
        var = next;
    }
    return var;
}

typedef struct {
    rx_mutation *mutation;
    const rx_var *var;
} sharer;

static void share(void *state, const rx_expr *leaf) {
    const sharer *s = state;
    if (leaf->kind != RX_X_VAR) return;
    const rx_var *own = root_of(s->mutation, s->var), *other = root_of(s->mutation, leaf->var);
    if (own != other) rx_map_put(s->mutation->arena, &s->mutation->parents, own, other);
}

static void join_sharers(void *state, const rx_binding *binding) {
    const rx_expr *value = binding->value;
    sharer s = {state, binding->var};
    rx_visitor visitor = {&s, .leaf = share};
    if (value->kind == RX_X_IF) {
        rx_visit_expr(&visitor, value->branch.then->result);
        rx_visit_expr(&visitor, value->branch.otherwise->result);
    } else if (value->kind != RX_X_CALL) {
        if (value->kind != RX_X_FUNCTION) rx_visit_expr(&visitor, value);
    } else if (rx_call_has(&value->call, RX_ALIASES)) {
        rx_visit_expr(&visitor, value->call.operands[0]);
    } else if (rx_call_has(&value->call, RX_WRITES_IN_PLACE)) {
        rx_visit_written(value, share, &s);
    }
}

static void mark_written(void *state, const rx_expr *leaf) {
    rx_mutation *m = state;
    if (leaf->kind == RX_X_VAR) rx_map_put(m->arena, &m->written, root_of(m, leaf->var), leaf);
}

static void mark_binding(void *state, const rx_binding *binding) {
    rx_mutation *m = state;
    const rx_expr *value = binding->value;
    rx_visit_written(value, mark_written, m);
    if (value->kind == RX_X_CALL && rx_call_has(&value->call, RX_RELEASES) &&
        value->call.operands[0]->kind == RX_X_VAR)
        rx_map_put(m->arena, &m->released, value->call.operands[0]->var, value);
}

rx_mutation rx_find_mutation(rx_arena *arena, const rx_function *function) {
    rx_mutation m = {.arena = arena};
    rx_visit_function(&(rx_visitor){&m, .binding = mark_binding}, function);
    /* Most functions write nothing, and need no sets. */
    if (!m.written.count) return m;
    rx_visit_function(&(rx_visitor){&m, .binding = join_sharers}, function);
    rx_visit_function(&(rx_visitor){&m, .binding = mark_binding}, function);
    return m;
}

bool rx_may_be_written(rx_mutation *mutation, const rx_var *var) {
    return mutation->written.count && rx_map_get(&mutation->written, root_of(mutation, var));
}

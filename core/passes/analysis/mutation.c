#include "passes/analysis/mutation.h"

#include "ir/build.h"
#include "ir/call_graph.h"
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

/* Whether it may write its operands by itself, and not through a Relax function. */
static bool writes(const rx_expr *value) {
    if (value->kind != RX_X_CALL) return false;
    const rx_global *callee = rx_called_global(value);
    if (callee) return callee->kind == RX_G_KERNEL && rx_call_is_impure(&value->call);
    return rx_call_has(&value->call, RX_WRITES_IN_PLACE) || rx_is_call_of(value, "vm.call_tir_dyn");
}

static bool binds_write(const rx_binding *binding) { return writes(binding->value); }

void rx_visit_written(const rx_mutation *mutation, const rx_expr *value, rx_var_visitor visit,
                      void *state) {
    const rx_global *callee = rx_called_global(value);
    if (!writes(value) && !(callee && rx_map_get(&mutation->writers, callee->name))) return;
    rx_visitor visitor = {state, .use = visit};
    if (rx_call_has(&value->call, RX_WRITES_IN_PLACE))
        visit_in_place(&visitor, &value->call);
    else
        rx_visit_expr(&visitor, value);
}

/* It halves the path as it goes. */
const rx_var *rx_memory_of(rx_mutation *m, const rx_var *var) {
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

static void share(void *state, const rx_var *var) {
    const sharer *s = state;
    const rx_var *own = rx_memory_of(s->mutation, s->var), *other = rx_memory_of(s->mutation, var);
    if (own != other) rx_map_put(s->mutation->arena, &s->mutation->parents, own, other);
}

/* A function may return an argument, and a local one has its parameters in the same sets. */
static void share_with_callee(sharer s, const rx_call *call) {
    const rx_expr *callee = rx_expr_resolve(call->callee);
    if (callee->kind == RX_X_GLOBAL && !callee->global->function) return;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        rx_visit_expr(&(rx_visitor){&s, .use = share}, call->operands[i]);
        if (callee->kind == RX_X_FUNCTION && i < callee->function->param_count &&
            call->operands[i]->kind == RX_X_VAR)
            share(&(sharer){s.mutation, callee->function->params[i]}, call->operands[i]->var);
    }
}

static void join_sharers(void *state, const rx_binding *binding) {
    const rx_expr *value = binding->value;
    sharer s = {state, binding->var};
    rx_visitor visitor = {&s, .use = share};
    if (value->kind == RX_X_IF) {
        rx_visit_expr(&visitor, value->branch.then->result);
        rx_visit_expr(&visitor, value->branch.otherwise->result);
    } else if (value->kind != RX_X_CALL) {
        if (value->kind != RX_X_FUNCTION) rx_visit_expr(&visitor, value);
    } else if (value->call.callee) {
        share_with_callee(s, &value->call);
    } else if (rx_call_has(&value->call, RX_ALIASES)) {
        rx_visit_expr(&visitor, value->call.operands[0]);
    } else if (rx_call_has(&value->call, RX_WRITES_IN_PLACE)) {
        visit_in_place(&visitor, &value->call);
    }
}

static void mark_written(void *state, const rx_var *var) {
    rx_mutation *m = state;
    rx_map_put(m->arena, &m->written, rx_memory_of(m, var), var);
}

static void mark_binding(void *state, const rx_binding *binding) {
    rx_mutation *m = state;
    const rx_expr *value = binding->value;
    rx_visit_written(m, value, mark_written, m);
    if (value->kind == RX_X_CALL && rx_call_has(&value->call, RX_RELEASES) &&
        value->call.operands[0]->kind == RX_X_VAR)
        rx_map_put(m->arena, &m->released, value->call.operands[0]->var, value);
}

static void note_read(void *state, const rx_var *var) {
    rx_mutation *m = state;
    rx_map_place(m->arena, &m->last_reads, var)->number = ++m->read_count;
}

rx_mutation rx_find_mutation(rx_arena *arena, const rx_function *function, rx_map writers) {
    rx_mutation m = {.arena = arena, .writers = writers};
    rx_visit_function(&(rx_visitor){&m, .binding = mark_binding}, function);
    if (m.released.count) rx_visit_function(&(rx_visitor){&m, .use = note_read}, function);
    /* Most functions write nothing, and need no sets. */
    if (!m.written.count) return m;
    rx_visit_function(&(rx_visitor){&m, .binding = join_sharers}, function);
    rx_visit_function(&(rx_visitor){&m, .binding = mark_binding}, function);
    return m;
}

bool rx_may_be_written(rx_mutation *mutation, const rx_var *var) {
    return mutation->written.count && rx_map_get(&mutation->written, rx_memory_of(mutation, var));
}

bool rx_outlives(rx_mutation *m, const rx_var *var, const rx_var *other) {
    if (!rx_is_released(m, other)) return false;
    uint64_t release = rx_map_place(m->arena, &m->last_reads, other)->number;
    return rx_map_place(m->arena, &m->last_reads, var)->number > release;
}

static bool writes_parameter(rx_arena *arena, const rx_function *function, rx_map writers) {
    rx_mutation mutation = rx_find_mutation(arena, function, writers);
    for (uint32_t i = 0; i < function->param_count; i++)
        if (rx_may_be_written(&mutation, function->params[i])) return true;
    return false;
}

rx_map rx_find_writers(rx_context *cx, rx_arena *arena, const rx_module *module) {
    rx_map writers = {0};
    if (!rx_module_has_binding(module, binds_write)) return writers;
    rx_call_graph graph = rx_call_graph_of(cx, arena, module);
    /* Callees come first, so only a writer on a cycle asks for another round. */
    for (bool is_settled = false; !is_settled;) {
        is_settled = true;
        for (uint32_t i = 0; i < graph.count; i++) {
            const rx_call_node *node = graph.order[i];
            const rx_global *global = node->global;
            if (!global->function || !node->caller_count || rx_map_get(&writers, global->name) ||
                !writes_parameter(arena, global->function, writers))
                continue;
            rx_map_put(arena, &writers, global->name, global);
            is_settled = is_settled && !node->is_recursive;
        }
    }
    return writers;
}

/* The calls of a module's functions. */
#include "ir/visit.h"
#include "passes/analysis/symbols.h"
#include "passes/lower/fuse_tir/steps.h"

typedef struct {
    rx_arena *arena;
    rx_map map;
} table;

void *rx_entry_of_callee(const rx_map *map, const rx_binding *input) {
    const rx_expr *value = input->value;
    if (value->kind != RX_X_CALL || !value->call.callee || value->call.callee->kind != RX_X_GLOBAL)
        return NULL;
    return rx_map_get(map, value->call.callee->global->name);
}

static void add_call(void *state, const rx_binding *binding) {
    table *t = state;
    rx_call_sites *sites = rx_entry_of_callee(&t->map, binding);
    if (sites) RX_PUSH(t->arena, sites->calls, binding->value);
}

static void add_mention(void *state, const rx_expr *leaf) {
    if (leaf->kind != RX_X_GLOBAL) return;
    rx_call_sites *sites = rx_map_get(&((table *)state)->map, leaf->global->name);
    if (sites) sites->mentions++;
}

rx_map rx_find_call_sites(rx_arena *arena, const rx_module *module) {
    table t = {.arena = arena};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        if (global->function) rx_map_put(arena, &t.map, global->name, RX_NEW(arena, rx_call_sites));
    }
    rx_visit_module(&(rx_visitor){&t, .binding = add_call, .leaf = add_mention}, module);
    return t.map;
}

static void add_size(void *state, rx_symbol *symbol, const rx_dim *value) {
    table *t = state;
    if (!rx_map_get(&t->map, symbol)) rx_map_put(t->arena, &t->map, symbol, value);
}

rx_map rx_sizes_at_call(rx_arena *arena, const rx_function *function, rx_expr *const *arguments) {
    table t = {.arena = arena};
    for (uint32_t i = 0; i < function->param_count; i++)
        rx_visit_meetings(function->params[i]->sinfo, arguments[i]->sinfo, add_size, &t);
    return t.map;
}

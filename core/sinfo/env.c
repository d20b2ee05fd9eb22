#include "sinfo/env.h"

bool rx_env_define(rx_shape_env *env, rx_symbol *symbol) {
    rx_map_slot *position = rx_map_place(env->arena, &env->positions, symbol);
    if (position->number > env->floor) return false;
    RX_PUSH(env->arena, env->definitions, (rx_definition){symbol, (uint32_t)position->number});
    position->number = env->definitions.count;
    return true;
}

static void define(void *env, rx_symbol *symbol, bool is_extent) {
    (void)is_extent;
    rx_env_define(env, symbol);
}

void rx_env_define_pattern(rx_shape_env *env, const rx_sinfo *pattern) {
    rx_sinfo_visit_definitions(pattern, define, env);
}

void rx_env_isolate(rx_shape_env *env) {
    env->floor = env->definitions.count;
    env->assumed = NULL;
}

void rx_env_restore(rx_shape_env *env, rx_env_mark mark) {
    while (env->definitions.count > mark.count) {
        rx_definition last = env->definitions.items[--env->definitions.count];
        rx_map_place(env->arena, &env->positions, last.symbol)->number = last.hidden;
    }
    env->floor = mark.floor;
    env->assumed = mark.assumed;
}

typedef struct {
    const rx_shape_env *env;
    rx_symbol_visitor visit;
    void *state;
} filter;

static void pass_on_undefined(void *state, rx_symbol *symbol) {
    const filter *f = state;
    if (!rx_env_has(f->env, symbol)) f->visit(f->state, symbol);
}

void rx_visit_undefined(const rx_shape_env *env, const rx_sinfo *sinfo, rx_symbol_visitor visit,
                        void *state) {
    if (!sinfo->has_symbols || sinfo->kind == RX_S_CALLABLE) return;
    if (sinfo->kind != RX_S_TUPLE)
        rx_sinfo_visit_symbols(sinfo, pass_on_undefined, &(filter){env, visit, state});
    for (uint32_t i = 0; i < sinfo->count; i++)
        rx_visit_undefined(env, sinfo->fields[i], visit, state);
}

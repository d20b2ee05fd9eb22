#include "passes/analysis/free_symbols.h"

#include "ir/builder.h"
#include "ir/visit.h"

static void add_symbol(void *state, rx_symbol *symbol) {
    rx_free_symbols *s = state;
    if (!rx_map_place(s->env.arena, &s->is_found, symbol)->number++)
        RX_PUSH(s->env.arena, s->found, symbol);
}

void rx_search_sinfo(rx_free_symbols *symbols, const rx_sinfo *sinfo) {
    if (sinfo->has_symbols) rx_visit_undefined(&symbols->env, sinfo, add_symbol, symbols);
}

static void open_scope(rx_free_symbols *s) {
    RX_PUSH(s->env.arena, s->scopes, rx_env_save(&s->env));
}

static void close_scope(rx_free_symbols *s) {
    rx_env_restore(&s->env, s->scopes.items[--s->scopes.count]);
}

static void enter_function(void *state, const rx_function *function) {
    rx_free_symbols *s = state;
    open_scope(s);
    for (uint32_t i = 0; i < function->param_count; i++)
        rx_define_symbols_of(&s->env, function->params[i]);
    for (uint32_t i = 0; i < function->param_count; i++)
        rx_search_sinfo(s, function->params[i]->sinfo);
}

static void leave_function(void *state, const rx_function *function) {
    rx_search_sinfo(state, function->result);
    close_scope(state);
}

static void enter_body(void *state, const rx_body *body) {
    (void)body;
    open_scope(state);
}

static void leave_body(void *state, const rx_body *body) {
    (void)body;
    close_scope(state);
}

/* The fields of a tuple come next, and the symbols of a member are its own. */
static void search_leaf(void *state, const rx_expr *leaf) {
    if (leaf->kind != RX_X_TUPLE && leaf->kind != RX_X_GLOBAL) rx_search_sinfo(state, leaf->sinfo);
}

static void leave_binding(void *state, const rx_binding *binding) {
    rx_free_symbols *s = state;
    rx_search_sinfo(s, binding->value->sinfo);
    rx_define_symbols_of(&s->env, binding->var);
    if (binding->var->sinfo != binding->value->sinfo) rx_search_sinfo(s, binding->var->sinfo);
}

static rx_visitor searcher(rx_free_symbols *symbols) {
    return (rx_visitor){symbols,    enter_function,           leave_function,     enter_body,
                        leave_body, .binding = leave_binding, .leaf = search_leaf};
}

void rx_search_binding(rx_free_symbols *symbols, const rx_binding *binding) {
    rx_visitor visitor = searcher(symbols);
    rx_visit_binding(&visitor, binding);
}

void rx_search_body(rx_free_symbols *symbols, const rx_body *body) {
    rx_visitor visitor = searcher(symbols);
    rx_visit_body(&visitor, body);
}

#include "passes/memory/upper_bounds.h"

#include "arith/prove.h"
#include "passes/memory/explicit.h"

typedef struct {
    rx_context *cx;
    rx_arena *work;
    const rx_function *function;
    const rx_assumptions *assumed;
    rx_map seen;
} collector;

static void assume(collector *c, rx_symbol *symbol, rx_interval interval) {
    rx_assumptions inner = {c->assumed, rx_dim_symbol(symbol), interval, .is_index = true};
    c->assumed = RX_COPY(c->work, &inner, 1);
}

static const rx_dim *stated(const collector *c, const char *key, const rx_symbol *symbol) {
    const rx_attr *bounds = rx_dict_get(&c->function->attrs, key);
    const rx_attr *bound =
        bounds && bounds->kind == RX_A_DICT ? rx_dict_get(bounds, symbol->name->text) : NULL;
    if (bound && bound->kind == RX_A_DIM && rx_dim_is_int(bound->dim))
        return rx_dim_int(c->cx, bound->dim->integer);
    return bound && bound->kind == RX_A_INT ? rx_dim_int(c->cx, bound->integer) : NULL;
}

static void assume_stated(void *state, rx_symbol *symbol) {
    collector *c = state;
    if (rx_map_get(&c->seen, symbol)) return;
    rx_map_put(c->work, &c->seen, symbol, symbol);
    const rx_dim *high = stated(c, "tir_var_upper_bound", symbol);
    const rx_dim *low = stated(c, "tir_var_lower_bound", symbol);
    if (high) assume(c, symbol, (rx_interval){low ? low : rx_dim_int(c->cx, 0), high});
}

const rx_assumptions *rx_stated_bounds(rx_context *cx, rx_arena *work,
                                       const rx_function *function) {
    collector c = {cx, work, .function = function};
    for (uint32_t i = 0; i < function->param_count && function->attrs.count; i++)
        rx_sinfo_visit_symbols(function->params[i]->sinfo, assume_stated, &c);
    return c.assumed;
}

static void assume_unbounded(void *state, rx_symbol *symbol) {
    collector *c = state;
    for (const rx_assumptions *it = c->assumed; it; it = it->outer)
        if (it->subject->symbol == symbol) return;
    assume(c, symbol, (rx_interval){symbol->is_extent ? rx_dim_int(c->cx, 0) : NULL, NULL});
}

/* A number where there is one, as for `T.min(n, 8)`; else in terms of the unbounded dimensions. */
static const rx_dim *most_of(rx_context *cx, rx_arena *work, const rx_assumptions *bounds,
                             const rx_dim *dim) {
    if (!dim->has_symbols || (!bounds && dim->kind == RX_DIM_SYMBOL)) return dim;
    collector c = {cx, work, .assumed = bounds};
    rx_dim_visit_symbols(dim, assume_unbounded, &c);
    const rx_dim *most = rx_bounds(cx, c.assumed, dim).high;
    if (!most) most = rx_bounds(cx, bounds, dim).high;
    return most ? most : dim;
}

const rx_dim *rx_most_bytes(rx_context *cx, rx_arena *work, const rx_assumptions *bounds,
                            const rx_sinfo *tensor) {
    const rx_dim **dims = RX_NEW_ARRAY(work, const rx_dim *, (size_t)tensor->rank);
    for (int32_t i = 0; i < tensor->rank; i++) dims[i] = most_of(cx, work, bounds, tensor->dims[i]);
    return rx_bytes_of(cx, tensor->dtype, dims, tensor->rank);
}

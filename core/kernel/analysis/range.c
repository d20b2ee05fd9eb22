#include "kernel/analysis/range.h"

#include "arith/prove.h"
#include "kernel/analysis/facts.h"

typedef struct {
    rx_kwalk walk;
    const rx_kexpr *index; /* NULL once it is found */
    rx_interval range;
} seeker;

typedef struct {
    const rx_kwalk *walk;
    bool has_only_sizes;
} symbols;

static void check_size(void *state, rx_symbol *symbol) {
    symbols *met = state;
    const rx_kknown *binding = rx_map_get(&met->walk->bindings, symbol);
    met->has_only_sizes &= binding && binding->is_size;
}

/* The variable of a loop whose bounds depend on data is left in an end, which then says nothing. */
static const rx_dim *known_end(const rx_kwalk *walk, const rx_dim *end) {
    symbols met = {walk, true};
    if (end) rx_dim_visit_symbols(end, check_size, &met);
    return met.has_only_sizes ? end : NULL;
}

static bool seek(rx_kwalk *walk, const rx_kexpr *expr) {
    seeker *s = (seeker *)walk;
    if (expr != s->index) return s->index != NULL;
    s->index = NULL;
    const rx_dim *index = rx_k_resolve(walk, rx_k_dim_at(walk, expr));
    if (!index) return false;
    rx_interval range = rx_bounds(walk->cx, rx_k_assumptions(walk, walk->facts), index);
    s->range = (rx_interval){known_end(walk, range.low), known_end(walk, range.high)};
    return false;
}

rx_interval rx_k_range_of(rx_context *cx, const rx_kernel *kernel, const rx_kexpr *index) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    seeker s = {.walk = {.cx = cx, .expr = seek, .meets_regions = true}, .index = index};
    rx_k_walk(&s.walk, kernel);
    rx_arena_restore(&cx->scratch, mark);
    return s.range;
}

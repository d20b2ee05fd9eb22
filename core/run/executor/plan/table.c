#include "run/executor/plan/table.h"

#include "run/executor/plan/dependence.h"

/* A smaller nest is done sooner than it is planned again. A table stays in the second cache. */
enum { LEAST_WEIGHT = 8192, LEAST_USES = 4, MOST_ELEMENTS = 1 << 16 };

rx_plan_term *rx_fill_table(rx_planner *planner, const rx_table *table, rx_plan_steps *out) {
    rx_plan_term *offset = rx_term_index(planner, 0);
    int64_t count = 1;
    for (uint32_t i = table->depth; i--; count *= rx_trip_count(table->loops[i])) {
        const rx_plan_step *loop = table->loops[i];
        offset = rx_term_add_times(planner, offset, count,
                                   rx_term_add_times(planner, loop->variable, -1, loop->start));
    }
    const rx_plan_step *like = table->like;
    rx_plan_term *element = rx_temporary_element(
        planner, rx_new_temporary(planner, like->span, table->term->type, count), offset);
    rx_plan_step draft = {RX_STEP_STORE, like->span, like->scope, .target = element,
                          .value = table->term};
    for (uint32_t i = table->depth; i--;) {
        rx_plan_steps body = {0};
        rx_add_step(planner, &body, draft);
        draft = *table->loops[i];
        draft.body = body;
    }
    rx_add_step(planner, out, draft);
    return element;
}

typedef struct {
    rx_plan_walker walker;
    const rx_loop_nest *nest;
    uint64_t writes; /* the bits of the memories that the nest changes */
    rx_table table;  /* its term is NULL until one is found */
} table_search;

/* Looking a term up costs as much as one quick operation. */
static bool is_costly_operation(const rx_plan_term *term) {
    for (uint32_t i = 0; i < term->count; i++)
        if (term->operands[i]->kind == RX_TERM_OPERATION) return true;
    return rx_find_primitive(term->primitive, term->operands[0]->type).cost > RX_COST_WIDE;
}

/* As `B[j, k]` in a sum over k for each j: lanes would run along j, and so lie far apart. */
static bool is_costly_load(const rx_loop_nest *nest, const rx_plan_term *element) {
    int64_t across = 0;
    bool is_adjacent_in_series = false;
    for (uint32_t i = 0; i < nest->depth; i++) {
        int64_t stride = rx_stride_along(element, nest->loops[i]);
        if (nest->is_parallel[i]) across = stride;
        is_adjacent_in_series |= !nest->is_parallel[i] && stride == 1;
    }
    return is_adjacent_in_series && across > 2 && rx_is_affine_in(nest, element);
}

/* Gives the table the loops that change the term, and says whether that pays. The parallel ones
 * come last, since lanes run along them. */
static bool lay_out(rx_table *table, const rx_loop_nest *nest, const rx_plan_term *term) {
    double elements = 1, uses = 1;
    table->depth = 0;
    for (int parallel = 0; parallel < 2; parallel++) {
        for (uint32_t i = 0; i < nest->depth; i++) {
            const rx_plan_step *loop = nest->loops[i];
            if (nest->is_parallel[i] != parallel) continue;
            if (rx_trip_count(loop) <= 0) return false;
            bool changes = term->variables & loop->variable->variables;
            *(changes ? &elements : &uses) *= (double)rx_trip_count(loop);
            if (changes) table->loops[table->depth++] = loop;
        }
    }
    return uses >= LEAST_USES && elements <= MOST_ELEMENTS;
}

/* Only a term that every iteration computes may be computed ahead, since a load can fault. So the
 * search keeps out of choices. */
static bool find_term(rx_plan_walker *walker, rx_plan_term *term) {
    table_search *search = (table_search *)walker;
    const rx_loop_nest *nest = search->nest;
    if (search->table.term || !(term->variables & nest->variables)) return false;
    bool is_costly = term->kind == RX_TERM_OPERATION
                         ? is_costly_operation(term)
                         : term->kind == RX_TERM_ELEMENT && is_costly_load(nest, term);
    if (is_costly && !term->may_fault && !(term->reads & search->writes) &&
        lay_out(&search->table, nest, term))
        search->table.term = term;
    return term->kind != RX_TERM_CHOICE;
}

bool rx_tabulate_nest(rx_planner *planner, const rx_loop_nest *nest, rx_plan_steps *out) {
    const rx_plan_step *outermost = nest->loops[0];
    if (!nest->is_perfect || nest->guard || nest->depth < 2 || outermost->weight < LEAST_WEIGHT)
        return false;
    table_search search = {
        {planner, NULL, find_term}, nest, .writes = rx_accesses_of(planner, nest->body).writes};
    for (uint32_t i = 0; i < nest->body.count && !search.table.term; i++) {
        search.table.like = nest->body.items[i];
        rx_plan_step header = *search.table.like;
        header.body = header.otherwise = (rx_plan_steps){0};
        rx_walk_steps(&search.walker, rx_steps_of(planner, &header));
    }
    if (!search.table.term) return false;
    rx_substitute_term(planner, out, rx_steps_of(planner, outermost), search.table.term,
                       rx_fill_table(planner, &search.table, out));
    return true;
}

#include "run/executor/plan/transform.h"

/* Lowering gives variables the lower half of the bits. */
enum { FIRST_BIT = 32, MOST_SPLITS = 32 };

typedef struct {
    rx_plan_walker walker;
    const rx_plan_step *loop;
    int64_t inner_count; /* 0 until a quotient asks for one */
} divisor_search;

/* A split that leaves a rest needs a guard, which pays only if the quotient then goes away. */
static bool find_divisor(rx_plan_walker *walker, rx_plan_term *term) {
    divisor_search *search = (divisor_search *)walker;
    const rx_plan_term *variable = search->loop->variable;
    if (search->inner_count || !term->has_quotient || !(term->variables & variable->variables))
        return false;
    if (!rx_term_is_quotient(term)) return true;
    int64_t factor = rx_factor_of(term->operands[0], variable), by = term->operands[1]->constant;
    if (factor <= 0 || by % factor != 0) return true;
    int64_t count = by / factor, trips = rx_trip_count(search->loop);
    bool is_alone = rx_addends_of(term->operands[0]).count == 1;
    if (count > 1 && count < trips && (is_alone || trips % count == 0)) search->inner_count = count;
    return true;
}

static rx_plan_steps split(rx_planner *planner, const rx_plan_step *loop, int64_t inner_count,
                           uint64_t bit) {
    int64_t outer_count = (rx_trip_count(loop) - 1) / inner_count + 1;
    rx_plan_term *outer =
        rx_term_variable(planner, (rx_term_range){0, outer_count - 1}, loop->variable->variables);
    rx_plan_term *inner = rx_term_variable(planner, (rx_term_range){0, inner_count - 1}, bit);
    rx_plan_term *value = rx_term_sum(planner, (rx_index_sum){loop->start->constant, 2,
                                                              (rx_plan_term *[]){outer, inner},
                                                              (int64_t[]){inner_count, 1}});
    rx_plan_step guard = {RX_STEP_IF, loop->span,
                          .value = rx_term_precedes(planner, value, 1, loop->end)};
    rx_substitute_term(planner, &guard.body, loop->body, loop->variable, value);
    rx_plan_steps guarded = {0}, inner_loop = {0}, outer_loop = {0};
    rx_add_step(planner, &guarded, guard);
    rx_add_counted_loop(planner, &inner_loop, loop, inner, guarded);
    rx_add_counted_loop(planner, &outer_loop, loop, outer, inner_loop);
    return outer_loop;
}

static int64_t wanted_inner_count(rx_planner *planner, const rx_plan_step *step) {
    if (step->kind != RX_STEP_LOOP || step->has_jump || rx_trip_count(step) < 0 ||
        !rx_range_is_bounded(step->variable->range))
        return 0;
    divisor_search search = {{planner, NULL, find_divisor}, step, 0};
    rx_walk_steps(&search.walker, step->body);
    return search.inner_count;
}

static void unfuse(rx_planner *planner, rx_plan_steps *out, rx_plan_steps steps, uint32_t splits) {
    for (uint32_t i = 0; i < steps.count; i++) {
        const rx_plan_step *step = steps.items[i];
        if (!step->has_quotient || splits == MOST_SPLITS || planner->effort < 0) {
            RX_PUSH(planner->scratch, *out, step);
            continue;
        }
        int64_t inner_count = wanted_inner_count(planner, step);
        if (inner_count) {
            uint64_t bit = (uint64_t)1 << (FIRST_BIT + splits);
            unfuse(planner, out, split(planner, step, inner_count, bit), splits + 1);
            continue;
        }
        rx_plan_step draft = *step;
        draft.body = draft.otherwise = (rx_plan_steps){0};
        unfuse(planner, &draft.body, step->body, splits);
        unfuse(planner, &draft.otherwise, step->otherwise, splits);
        rx_add_step(planner, out, draft);
    }
}

rx_plan_steps rx_unfuse_loops(rx_planner *planner, rx_plan_steps steps) {
    rx_plan_steps out = {0};
    unfuse(planner, &out, steps, 0);
    return out;
}

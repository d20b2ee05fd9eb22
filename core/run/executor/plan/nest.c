#include "run/executor/plan/nest.h"

#include "arith/checked.h"
#include "run/executor/plan/dependence.h"

static bool may_join(const rx_loop_nest *nest, const rx_plan_step *loop) {
    if (!nest->depth) return true;
    return nest->depth < RX_MOST_NESTED && rx_term_is_pure(loop->start) &&
           rx_term_is_pure(loop->end) &&
           !((loop->start->variables | loop->end->variables | loop->variable->variables) &
             nest->variables);
}

static void gather_loops(rx_planner *planner, rx_loop_nest *nest) {
    while (nest->body.count == 1) {
        const rx_plan_step *step = nest->body.items[0];
        if (step->kind == RX_STEP_LOOP && may_join(nest, step)) {
            nest->loops[nest->depth++] = step;
            nest->variables |= step->variable->variables;
        } else if (rx_step_is_guard(step)) {
            nest->guard = nest->guard
                              ? rx_term_apply(planner, RX_P_AND, nest->guard, step->value, NULL)
                              : step->value;
        } else {
            return;
        }
        nest->body = step->body;
    }
}

static bool can_run_in_lanes(rx_plan_steps steps) {
    for (uint32_t i = 0; i < steps.count; i++) {
        const rx_plan_step *step = steps.items[i];
        if (step->kind == RX_STEP_LOOP || step->kind == RX_STEP_FRESH ||
            !can_run_in_lanes(step->body) || !can_run_in_lanes(step->otherwise))
            return false;
    }
    return true;
}

bool rx_is_affine_in(const rx_loop_nest *nest, const rx_plan_term *element) {
    if (element->may_fault) return false;
    rx_index_sum form = rx_addends_of(element->operands[0]);
    for (uint32_t i = 0; i < form.count; i++) {
        const rx_plan_term *addend = form.operands[i];
        if (addend->reads ||
            (addend->kind != RX_TERM_VARIABLE && (addend->variables & nest->variables)))
            return false;
    }
    return true;
}

static bool indexes_by_itself(const rx_plan_term *element) {
    for (uint32_t i = 0; i < element->count; i++)
        if (element->operands[i]->reads & element->view->memory->bit) return true;
    return false;
}

/* If `*total` is a product of which just one factor reads `memory`, this makes it that factor, and
 * gives the other. Else NULL. */
static rx_plan_term *take_weight(rx_plan_term **total, const rx_plan_memory *memory) {
    if (!rx_term_applies(*total, RX_P_MUL)) return NULL;
    rx_plan_term *const *factors = (*total)->operands;
    bool is_second = factors[1]->reads & memory->bit;
    if (is_second == (bool)(factors[0]->reads & memory->bit)) return NULL;
    *total = factors[is_second];
    return factors[!is_second];
}

/* The order of the operands matters to a float's minimum and maximum, when one is a NaN. */
static rx_accumulation find_accumulation(rx_planner *planner, const rx_loop_nest *nest) {
    const rx_plan_step *branch = rx_only_step(nest->body, RX_STEP_IF);
    rx_plan_term *condition = branch && !branch->otherwise.count ? branch->value : NULL;
    const rx_plan_step *store = rx_only_step(condition ? branch->body : nest->body, RX_STEP_STORE);
    if (!store || (condition && (condition->reads & store->target->view->memory->bit)))
        return (rx_accumulation){0};
    const rx_plan_term *value = store->value;
    bool is_scattered = nest->guard || condition || !rx_is_affine_in(nest, store->target);
    if (value->kind != RX_TERM_OPERATION || !rx_find_fold(value->primitive, value->type) ||
        (is_scattered &&
         (!rx_find_update(value->primitive, value->type) || indexes_by_itself(store->target))))
        return (rx_accumulation){0};
    bool commutes = value->primitive < RX_P_MIN || !rx_lane_is_real(value->type);
    for (uint32_t i = 0; i <= commutes; i++) {
        rx_plan_term *total = value->operands[i], *operand = value->operands[1 - i];
        bool may_weigh = value->primitive == RX_P_ADD && value->type == RX_F32 && !is_scattered;
        rx_plan_term *weight = may_weigh ? take_weight(&total, store->target->view->memory) : NULL;
        if (total->kind != RX_TERM_ELEMENT || total->view != store->target->view ||
            (is_scattered ? total != store->target : total->may_fault) ||
            (operand->reads & total->view->memory->bit))
            continue;
        const rx_plan_term *lag =
            rx_term_add_times(planner, store->target->operands[0], -1, total->operands[0]);
        if (rx_term_is_constant(lag))
            return (rx_accumulation){total, operand, lag->constant, is_scattered,
                                     store, weight,  condition};
    }
    return (rx_accumulation){0};
}

rx_loop_nest *rx_find_nest(rx_planner *planner, const rx_plan_step *loop) {
    rx_loop_nest *nest = RX_NEW(planner->scratch, rx_loop_nest);
    nest->body = rx_steps_of(planner, loop);
    gather_loops(planner, nest);
    nest->is_perfect = can_run_in_lanes(nest->body);
    if (!nest->is_perfect) return nest;
    rx_plan_accesses accesses = rx_accesses_of(planner, nest->body);
    for (uint32_t i = 0; i < nest->depth; i++)
        nest->is_parallel[i] = rx_are_independent(planner, &accesses, &accesses,
                                                  nest->loops[i]->variable, nest->variables);
    nest->accumulation = find_accumulation(planner, nest);
    return nest;
}

int64_t rx_dense_extent(rx_planner *planner, const rx_loop_nest *nest, const rx_plan_term *element,
                        rx_plan_term **first) {
    if (!rx_is_affine_in(nest, element)) return 0;
    uint32_t left = 0;
    for (uint32_t i = 0; i < nest->depth; i++) {
        if (rx_trip_count(nest->loops[i]) <= 0) return 0;
        if (rx_stride_along(element, nest->loops[i])) left |= 1U << i;
    }
    rx_plan_term *addends[RX_MOST_NESTED + 1] = {element->operands[0]};
    int64_t factors[RX_MOST_NESTED + 1] = {1}, count = 1;
    rx_index_sum lowest = {0, 1, addends, factors};
    for (uint32_t i = 0; left && i < nest->depth;) {
        const rx_plan_step *loop = nest->loops[i];
        int64_t stride = rx_stride_along(element, loop);
        if (!(left >> i & 1) || (stride != count && stride != -count)) {
            i++;
            continue;
        }
        int64_t at = stride > 0 ? loop->start->constant : loop->end->constant - 1;
        lowest.constant = (int64_t)((uint64_t)lowest.constant + (uint64_t)stride * (uint64_t)at);
        addends[lowest.count] = loop->variable;
        factors[lowest.count++] = -stride;
        if (!rx_mul_fits(count, rx_trip_count(loop), &count)) return 0;
        left &= ~(1U << i);
        i = 0;
    }
    *first = left ? NULL : rx_term_sum(planner, lowest);
    return left ? 0 : count;
}

#include "run/executor/plan/step.h"

#include "arith/checked.h"

enum { GUESSED_TRIPS = 16 };

void rx_add_steps(rx_planner *planner, rx_plan_steps *out, rx_plan_steps steps) {
    for (uint32_t i = 0; i < steps.count; i++) RX_PUSH(planner->scratch, *out, steps.items[i]);
}

rx_plan_steps rx_steps_of(rx_planner *planner, const rx_plan_step *only) {
    return (rx_plan_steps){RX_COPY(planner->scratch, &only, 1), 1, 1};
}

int64_t rx_trip_count(const rx_plan_step *loop) {
    if (!rx_term_is_constant(loop->start) || !rx_term_is_constant(loop->end)) return -1;
    int64_t start = loop->start->constant, end = loop->end->constant, count;
    return end <= start ? 0 : rx_sub_fits(end, start, &count) ? count : -1;
}

double rx_likely_trips(const rx_plan_step *step) {
    if (step->kind != RX_STEP_LOOP) return step->kind == RX_STEP_WHILE ? GUESSED_TRIPS : 1;
    int64_t trips = rx_trip_count(step);
    if (trips >= 0) return (double)trips;
    rx_term_range range = step->variable->range;
    bool is_known = rx_term_is_pure(step->start) && rx_term_is_pure(step->end);
    return is_known ? ((double)range.most - (double)range.least + 1) / 2 : GUESSED_TRIPS;
}

double rx_likely_operations(rx_plan_steps steps) {
    double count = 0;
    for (uint32_t i = 0; i < steps.count; i++) {
        const rx_plan_step *step = steps.items[i];
        count += step->operations + rx_likely_trips(step) * rx_likely_operations(step->body) +
                 rx_likely_operations(step->otherwise);
    }
    return count;
}

rx_plan_term *rx_variable_value(rx_planner *planner, rx_plan_term *variable) {
    rx_term_range range = variable->range;
    return range.least == range.most ? rx_term_index(planner, range.least) : variable;
}

static void summarize_steps(rx_plan_step *step, rx_plan_steps parts) {
    for (uint32_t i = 0; i < parts.count; i++) {
        step->variables |= parts.items[i]->variables;
        step->reads |= parts.items[i]->reads;
        step->weight += parts.items[i]->weight;
        step->has_jump |= parts.items[i]->has_jump;
        step->has_quotient |= parts.items[i]->has_quotient;
    }
}

static void summarize(rx_plan_step *step) {
    step->variables = step->scope ? step->scope->variables : 0;
    step->has_jump = step->kind >= RX_STEP_RETURN;
    step->has_quotient = false;
    step->weight = !step->body.count;
    step->reads = step->value ? step->value->reads : 0;
    if (step->kind == RX_STEP_LOOP) step->reads |= step->start->reads;
    for (uint32_t i = 0; step->kind == RX_STEP_STORE && i < step->target->count; i++)
        step->reads |= step->target->operands[i]->reads;
    const rx_plan_term *terms[] = {step->target, step->value};
    for (uint32_t i = 0; i < RX_COUNT(terms); i++) {
        if (!terms[i]) continue;
        step->variables |= terms[i]->variables;
        step->has_quotient |= terms[i]->has_quotient;
    }
    summarize_steps(step, step->body);
    summarize_steps(step, step->otherwise);
    int64_t trips = step->kind == RX_STEP_LOOP ? rx_trip_count(step) : 1;
    step->weight *= (double)(trips < 0 ? GUESSED_TRIPS : trips);
}

/* Appends what runs of a step that need not be kept, and says whether it was one. */
static bool add_remains(rx_planner *planner, rx_plan_steps *out, const rx_plan_step *step) {
    switch (step->kind) {
    case RX_STEP_IF:
        if (!rx_term_is_constant(step->value))
            return !step->body.count && !step->otherwise.count && rx_term_is_pure(step->value);
        rx_add_steps(planner, out, step->value->constant ? step->body : step->otherwise);
        return true;
    case RX_STEP_LOOP:
        if (rx_trip_count(step) == 1 && !step->has_jump) {
            rx_substitute_term(planner, out, step->body, step->variable, step->start);
            return true;
        }
        return rx_trip_count(step) == 0 ||
               (!step->body.count && rx_term_is_pure(step->start) && rx_term_is_pure(step->end));
    case RX_STEP_EVALUATE: return rx_term_is_pure(step->value);
    default: return false;
    }
}

void rx_add_step(rx_planner *planner, rx_plan_steps *out, rx_plan_step draft) {
    summarize(&draft);
    if (add_remains(planner, out, &draft)) return;
    const rx_plan_step *step = RX_COPY(planner->scratch, &draft, 1);
    RX_PUSH(planner->scratch, *out, step);
}

void rx_add_counted_loop(rx_planner *planner, rx_plan_steps *out, const rx_plan_step *like,
                         rx_plan_term *variable, rx_plan_steps body) {
    rx_plan_step loop = *like;
    loop.variable = variable;
    loop.start = rx_term_index(planner, variable->range.least);
    loop.end = rx_term_index(planner, variable->range.most + 1);
    loop.body = body;
    rx_add_step(planner, out, loop);
}

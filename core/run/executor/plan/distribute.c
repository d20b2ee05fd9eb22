#include "run/executor/plan/dependence.h"
#include "run/executor/plan/transform.h"

static void add_with_body(rx_planner *planner, rx_plan_steps *out, const rx_plan_step *step,
                          rx_plan_steps body) {
    rx_plan_step draft = *step;
    draft.body = body;
    rx_add_step(planner, out, draft);
}

static rx_plan_steps slice(rx_plan_steps steps, uint32_t start, uint32_t end) {
    return (rx_plan_steps){steps.items + start, end - start, end - start};
}

/* Whether each iteration gives a memory of one element a value first, and nothing outside the loop
 * touches it, as with an accumulator that was allocated at the top of the kernel. */
static bool starts_private_value(rx_planner *planner, const rx_plan_step *loop, uint32_t at) {
    const rx_plan_step *step = loop->body.items[at];
    if (step->kind != RX_STEP_STORE) return false;
    const rx_plan_memory *memory = step->target->view->memory;
    if (memory->argument >= 0 || memory->is_temporary || memory->size != memory->element_bytes ||
        memory->first_statement < loop->first_statement ||
        memory->last_statement > loop->last_statement || (step->value->reads & memory->bit))
        return false;
    return !(rx_accesses_of(planner, slice(loop->body, 0, at)).reads & memory->bit);
}

/* Whether the iterations depend on one another through memory that is not their own. */
static bool is_serial(rx_planner *planner, const rx_plan_step *loop) {
    rx_plan_accesses accesses = rx_accesses_of(planner, loop->body);
    for (uint32_t i = 0; i < loop->body.count; i++)
        if (loop->body.items[i]->memory) accesses.writes &= ~loop->body.items[i]->memory->bit;
    return !rx_are_independent(planner, &accesses, &accesses, loop->variable, accesses.variables);
}

/* With `is_shared`, one copy serves all iterations. */
static void give_copies(rx_planner *planner, rx_plan_steps *out, rx_plan_step *loop,
                        rx_plan_memory *memory, bool is_shared) {
    uint64_t trips = is_shared ? 1 : (uint64_t)rx_trip_count(loop);
    if (memory->is_reinterpreted || memory->size > planner->spare_bytes / trips) return;
    rx_plan_steps rest = {0};
    for (uint32_t i = 0; i < loop->body.count; i++)
        if (loop->body.items[i]->memory != memory)
            RX_PUSH(planner->scratch, rest, loop->body.items[i]);
    loop->body = is_shared ? rest : (rx_plan_steps){0};
    if (!is_shared)
        rx_index_copies(planner, &loop->body, rest, memory,
                        rx_term_add_times(planner, loop->variable, -1, loop->start));
    memory->size *= trips;
    rx_add_step(planner, out, (rx_plan_step){RX_STEP_FRESH, loop->span, .memory = memory});
}

/* Memory that is private to an iteration gets a copy for each, which frees the iterations from one
 * another. Where nothing can free them, a temporary only moves out of the loop. */
static void expand_private_memory(rx_planner *planner, rx_plan_steps *out, rx_plan_step *loop) {
    const rx_plan_step before = *loop;
    uint32_t first_expanded = out->count;
    for (uint32_t i = 0; i < before.body.count && planner->effort >= 0; i++) {
        rx_plan_memory *memory = before.body.items[i]->memory;
        if (starts_private_value(planner, &before, i))
            memory = before.body.items[i]->target->view->memory;
        for (uint32_t j = first_expanded; j < out->count; j++)
            if (out->items[j]->memory == memory) memory = NULL;
        if (memory)
            give_copies(planner, out, loop, memory,
                        memory->is_temporary && is_serial(planner, &before));
    }
}

/* As a reduction's `T.init` does. */
static bool runs_only_at_first(rx_planner *planner, const rx_plan_step *loop,
                               const rx_plan_step *step) {
    const rx_plan_term *variable = loop->variable;
    rx_term_range later = {loop->start->constant + 1, loop->end->constant - 1};
    for (; step->kind == RX_STEP_LOOP || rx_step_is_guard(step); step = step->body.items[0]) {
        if (step->kind == RX_STEP_IF && (step->value->variables & variable->variables)) {
            rx_plan_step probe = *step;
            probe.body = rx_steps_of(planner, &(rx_plan_step){.kind = RX_STEP_BREAK});
            rx_plan_steps remains = {0};
            rx_substitute_term(planner, &remains, rx_steps_of(planner, &probe), loop->variable,
                               rx_term_variable(planner, later, variable->variables));
            if (!remains.count) return true;
        }
        if (step->body.count != 1) break;
    }
    return false;
}

static void peel_first_iteration(rx_planner *planner, rx_plan_steps *out, rx_plan_step *loop) {
    uint32_t count = 0;
    while (count < loop->body.count && runs_only_at_first(planner, loop, loop->body.items[count]))
        count++;
    if (!count) return;
    rx_substitute_term(planner, out, slice(loop->body, 0, count), loop->variable, loop->start);
    loop->body = slice(loop->body, count, loop->body.count);
}

/* A guard that the loop does not change goes outside it. */
static void add_piece(rx_planner *planner, rx_plan_steps *out, const rx_plan_step *loop,
                      rx_plan_steps body) {
    const rx_plan_step *guard = rx_only_step(body, RX_STEP_IF);
    if (!guard || !rx_step_is_guard(guard) ||
        (guard->value->variables & loop->variable->variables)) {
        add_with_body(planner, out, loop, body);
        return;
    }
    rx_plan_steps guarded = {0};
    add_piece(planner, &guarded, loop, guard->body);
    rx_plan_step outside = *guard;
    outside.scope = loop->scope;
    add_with_body(planner, out, &outside, guarded);
}

/* Cuts the body wherever no dependence between iterations spans the cut. */
static void add_pieces(rx_planner *planner, rx_plan_steps *out, const rx_plan_step *loop) {
    uint32_t count = loop->body.count;
    rx_plan_accesses *accesses = RX_NEW_ARRAY(planner->scratch, rx_plan_accesses, count);
    uint64_t varying = 0;
    for (uint32_t i = 0; count > 1 && i < count; i++) {
        accesses[i] = rx_accesses_of(planner, slice(loop->body, i, i + 1));
        varying |= accesses[i].variables;
    }
    for (uint32_t start = 0, end = 0, i = 0; i < count; i++) {
        if (end <= i) end = i + 1;
        for (uint32_t j = count - 1; j >= end; j--)
            if (planner->effort-- < 0 ||
                !rx_are_independent(planner, &accesses[i], &accesses[j], loop->variable, varying))
                end = j + 1;
        if (end > i + 1) continue;
        add_piece(planner, out, loop, slice(loop->body, start, end));
        start = end;
    }
}

static void distribute_loop(rx_planner *planner, rx_plan_steps *out, rx_plan_step loop) {
    if (rx_trip_count(&loop) > 1) {
        expand_private_memory(planner, out, &loop);
        peel_first_iteration(planner, out, &loop);
    }
    if (loop.body.count && rx_term_is_pure(loop.start) && rx_term_is_pure(loop.end))
        add_pieces(planner, out, &loop);
    else
        rx_add_step(planner, out, loop);
}

static void add_guarded(rx_planner *planner, rx_plan_steps *out, const rx_plan_step *like,
                        rx_plan_term *condition, rx_plan_steps steps) {
    rx_plan_step guard = {RX_STEP_IF, like->span, like->scope, .value = condition};
    for (uint32_t i = 0; i < steps.count; i++)
        add_with_body(planner, out, &guard, slice(steps, i, i + 1));
}

/* An allocation may always come earlier than a branch, and a temporary's than a `while`. */
static void lift_allocations(rx_planner *planner, rx_plan_steps *out, rx_plan_steps *steps,
                             bool repeats) {
    rx_plan_steps rest = {0};
    for (uint32_t i = 0; i < steps->count; i++) {
        const rx_plan_step *step = steps->items[i];
        bool is_lifted = step->memory && (!repeats || step->memory->is_temporary);
        RX_PUSH(planner->scratch, *(is_lifted ? out : &rest), step);
    }
    *steps = rest;
}

static void distribute_step(rx_planner *planner, rx_plan_steps *out, rx_plan_step step) {
    step.body = rx_distribute_loops(planner, step.body);
    step.otherwise = rx_distribute_loops(planner, step.otherwise);
    if (step.has_jump || planner->effort < 0) {
        rx_add_step(planner, out, step);
        return;
    }
    if (step.kind == RX_STEP_LOOP) {
        distribute_loop(planner, out, step);
        return;
    }
    lift_allocations(planner, out, &step.body, step.kind == RX_STEP_WHILE);
    lift_allocations(planner, out, &step.otherwise, false);
    if (step.kind != RX_STEP_IF || !rx_term_is_pure(step.value)) {
        rx_add_step(planner, out, step);
        return;
    }
    add_guarded(planner, out, &step, step.value, step.body);
    if (step.otherwise.count)
        add_guarded(planner, out, &step, rx_term_not(planner, step.value), step.otherwise);
}

rx_plan_steps rx_distribute_loops(rx_planner *planner, rx_plan_steps steps) {
    rx_plan_steps out = {0};
    for (uint32_t i = 0; i < steps.count; i++) {
        const rx_plan_step *step = steps.items[i];
        if (step->body.count || step->otherwise.count)
            distribute_step(planner, &out, *step);
        else
            RX_PUSH(planner->scratch, out, step);
    }
    return out;
}

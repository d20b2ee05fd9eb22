/* Visiting and rewriting steps. Terms are shared, so each walk notes those that it has met. */
#include "run/executor/plan/step.h"

static void walk_term(rx_plan_walker *walker, rx_plan_term *term) {
    if (!term || term->visit == walker->planner->visit) return;
    term->visit = walker->planner->visit;
    walker->planner->effort--;
    if (!walker->term(walker, term)) return;
    for (uint32_t i = 0; i < term->count; i++)
        if (rx_term_needs_operand(term, i)) walk_term(walker, term->operands[i]);
}

static void walk_steps(rx_plan_walker *walker, rx_plan_steps steps) {
    for (uint32_t i = 0; i < steps.count; i++) {
        const rx_plan_step *step = steps.items[i];
        walker->planner->effort--;
        if (walker->step) walker->step(walker, step);
        if (walker->term) {
            walk_term(walker, step->target);
            walk_term(walker, step->value);
        }
        walk_steps(walker, step->body);
        walk_steps(walker, step->otherwise);
    }
}

void rx_walk_steps(rx_plan_walker *walker, rx_plan_steps steps) {
    walker->planner->visit++;
    walk_steps(walker, steps);
}

/* It puts `value` in the place of `replaced`, or moves the elements of `memory` to copy number
 * `value`. */
typedef struct {
    rx_planner *planner;
    rx_plan_term *replaced, *value;
    const rx_plan_memory *memory;
    uint32_t visit;
} rewriter;

enum { EFFORT_OF_REWRITING = 4 };

static rx_plan_term *rewrite_term(const rewriter *rw, rx_plan_term *term) {
    if (!term) return NULL;
    if (term == rw->replaced) return rw->value;
    if (!(rw->memory ? term->reads & rw->memory->bit : term->variables & rw->replaced->variables) ||
        term->kind == RX_TERM_VARIABLE)
        return term;
    if (term->visit == rw->visit) return term->rewritten;
    rx_planner *planner = rw->planner;
    planner->effort -= EFFORT_OF_REWRITING;
    rx_plan_term draft = *term;
    rx_plan_term **operands = RX_NEW_ARRAY(planner->scratch, rx_plan_term *, term->count + 1);
    for (uint32_t i = 0; i < term->count; i++) operands[i] = rewrite_term(rw, term->operands[i]);
    if (term->kind == RX_TERM_ELEMENT && term->view->memory == rw->memory) {
        int64_t stride = (int64_t)(rw->memory->size / rw->memory->element_bytes);
        operands[0] = rx_term_add_times(planner, operands[0], stride, rw->value);
        operands[draft.count++] = rw->value;
    }
    draft.operands = operands;
    term->rewritten = rx_term_make(planner, draft);
    term->visit = rw->visit;
    return term->rewritten;
}

static void rewrite_steps(const rewriter *rw, rx_plan_steps *out, rx_plan_steps steps) {
    for (uint32_t i = 0; i < steps.count; i++) {
        const rx_plan_step *step = steps.items[i];
        if (rw->replaced && !(step->variables & rw->replaced->variables)) {
            RX_PUSH(rw->planner->scratch, *out, step);
            continue;
        }
        rw->planner->effort -= EFFORT_OF_REWRITING;
        rx_plan_step draft = *step;
        draft.value = rewrite_term(rw, step->value);
        if (step->kind == RX_STEP_IF && rx_term_is_constant(draft.value)) {
            rewrite_steps(rw, out, draft.value->constant ? step->body : step->otherwise);
            continue;
        }
        draft.target = rewrite_term(rw, step->target);
        draft.scope = rewrite_term(rw, step->scope);
        draft.body = draft.otherwise = (rx_plan_steps){0};
        rewrite_steps(rw, &draft.body, step->body);
        rewrite_steps(rw, &draft.otherwise, step->otherwise);
        rx_add_step(rw->planner, out, draft);
    }
}

void rx_substitute_term(rx_planner *planner, rx_plan_steps *out, rx_plan_steps steps,
                        rx_plan_term *term, rx_plan_term *value) {
    rewrite_steps(&(rewriter){planner, term, value, NULL, ++planner->visit}, out, steps);
}

void rx_index_copies(rx_planner *planner, rx_plan_steps *out, rx_plan_steps steps,
                     const rx_plan_memory *memory, rx_plan_term *copy) {
    rewrite_steps(&(rewriter){planner, NULL, copy, memory, ++planner->visit}, out, steps);
}

void rx_add_loop_part(rx_planner *planner, rx_plan_steps *out, const rx_plan_step *loop,
                      int64_t start, int64_t end) {
    rx_plan_term *part =
        rx_term_variable(planner, (rx_term_range){start, end - 1}, loop->variable->variables);
    rx_plan_steps body = {0};
    rx_substitute_term(planner, &body, loop->body, loop->variable,
                       rx_variable_value(planner, part));
    rx_add_counted_loop(planner, out, loop, part, body);
}

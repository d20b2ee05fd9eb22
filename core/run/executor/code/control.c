/* Branches, loops and jumps. */
#include "run/executor/code/state.h"

enum { WORK_OF_MASK = 4 };

static void aim(rx_emitter *e, uint32_t jump, uint32_t target) {
    e->instructions.items[jump].target = (int32_t)target - (int32_t)jump;
}

static void aim_here(rx_emitter *e, rx_jump_list jumps) {
    for (uint32_t i = 0; i < jumps.count; i++) aim(e, jumps.items[i], e->instructions.count);
}

static rx_code_region open_region(rx_emitter *e, rx_instruction opening) {
    uint32_t number = rx_emit(e, opening);
    rx_code_region region = {number, e->computed.count, e->least_work, e->likely_runs,
                             .mask = e->mask};
    e->least_work = 0;
    return region;
}

static void forget_terms(rx_emitter *e, uint32_t kept) {
    while (e->computed.count > kept) e->computed.items[--e->computed.count]->value = NULL;
}

/* `runs` is how often its code runs at least. */
static void close_region(rx_emitter *e, rx_code_region region, double runs) {
    aim(e, region.opening, e->instructions.count);
    forget_terms(e, region.computed);
    e->least_work = region.least_work + (runs > 0 ? runs * e->least_work : 0);
    e->likely_runs = region.likely_runs;
    e->mask = region.mask;
}

static rx_instruction branch_on(rx_emitter *e, const rx_register *condition, bool expected) {
    if (!rx_is_varying(condition))
        return (rx_instruction){RX_DO_BRANCH, .expected = expected, .operands = {condition}};
    return (rx_instruction){RX_DO_MASK,
                            true,
                            expected,
                            .lane_work = WORK_OF_MASK,
                            .out = rx_new_register(e, true),
                            .operands = {condition}};
}

rx_code_region rx_open_branch(rx_emitter *e, const rx_register *condition, bool expected) {
    rx_instruction branch = branch_on(e, condition, expected);
    rx_code_region region = open_region(e, branch);
    if (branch.out) e->mask = branch.out;
    return region;
}

void rx_close_branch(rx_emitter *e, rx_code_region branch) { close_region(e, branch, 0); }

static const rx_code_site *site_of_loop(rx_emitter *e, const rx_plan_step *loop) {
    rx_enter_scope(e, NULL);
    return rx_new_site(e, loop->span);
}

rx_code_region rx_open_loop(rx_emitter *e, const rx_plan_step *step, rx_code_loop loop) {
    loop.counter = loop.merged.count ? step->variable->value : rx_new_register(e, false);
    step->variable->value = loop.counter;
    rx_code_loop *code = RX_COPY(e->planner->arena, &loop, 1);
    rx_code_region region =
        open_region(e, (rx_instruction){RX_DO_ENTER, .loop = code, .site = site_of_loop(e, step)});
    region.loop = code;
    rx_note_writes(e, UINT64_MAX);
    return region;
}

void rx_close_loop(rx_emitter *e, const rx_plan_step *step, rx_code_region loop, double steps) {
    const rx_code_site *site = e->instructions.items[loop.opening].site;
    aim(e, rx_emit(e, (rx_instruction){RX_DO_REPEAT, .loop = loop.loop, .site = site}),
        loop.opening + 1);
    loop.loop->least_work = step->has_jump ? 0 : e->least_work;
    step->variable->value = NULL;
    close_region(e, loop, step->has_jump ? 0 : steps);
}

rx_code_region rx_open_plain_loop(rx_emitter *e, const rx_plan_step *step) {
    const rx_register *start = rx_emit_term(e, step->start), *end = rx_emit_term(e, step->end);
    rx_code_region loop =
        rx_open_loop(e, step, (rx_code_loop){.start = start, .end = end, .width = 1});
    e->likely_runs *= rx_likely_trips(step);
    return loop;
}

void rx_close_plain_loop(rx_emitter *e, const rx_plan_step *step, rx_code_region loop) {
    rx_close_loop(e, step, loop, (double)rx_trip_count(step));
}

rx_code_axis rx_open_axis(rx_emitter *e, const rx_plan_step *loop) {
    loop->variable->value = rx_new_register(e, false);
    return (rx_code_axis){loop->variable->value, loop->start->constant,
                          .count = rx_trip_count(loop)};
}

/* A `continue` lands after it. Gives the `break`s, for the caller to aim. */
static rx_jump_list emit_loop_body(rx_emitter *e, rx_plan_steps body) {
    rx_jump_list breaks = {0}, continues = {0}, *outer_breaks = e->breaks, *outer = e->continues;
    e->breaks = &breaks, e->continues = &continues;
    rx_emit_steps(e, body);
    aim_here(e, continues);
    e->breaks = outer_breaks, e->continues = outer;
    return breaks;
}

static void emit_loop(rx_emitter *e, const rx_plan_step *step) {
    if (rx_emit_nest(e, step)) return;
    rx_code_region loop = rx_open_plain_loop(e, step);
    rx_jump_list breaks = emit_loop_body(e, step->body);
    rx_close_plain_loop(e, step, loop);
    aim_here(e, breaks);
}

/* In a strip, lanes leave the mask as they finish, and the loop ends with the last of them. */
static void emit_while(rx_emitter *e, const rx_plan_step *step) {
    const rx_register *outer_mask = e->mask;
    rx_register *running = NULL;
    if (e->column_variable) {
        running = rx_new_register(e, true);
        const rx_register *all = rx_emit_term(e, rx_term_integer(e->planner, 1, RX_I32));
        rx_emit(e, (rx_instruction){RX_DO_MASK, true, true, .target = 1, .out = running,
                                    .operands = {all}});
        e->mask = running;
    }
    uint32_t top = e->instructions.count, computed = e->computed.count;
    rx_note_writes(e, UINT64_MAX);
    const rx_register *condition = rx_emit_term(e, step->value);
    rx_code_region loop = open_region(
        e, (rx_instruction){running ? RX_DO_MASK : RX_DO_BRANCH, running != NULL, true,
                            .lane_work = WORK_OF_MASK, .out = running, .operands = {condition}});
    e->likely_runs *= rx_likely_trips(step);
    rx_jump_list breaks = emit_loop_body(e, step->body);
    aim(e, rx_emit(e, (rx_instruction){RX_DO_JUMP, .site = site_of_loop(e, step)}), top);
    loop.computed = computed, loop.mask = outer_mask;
    rx_close_branch(e, loop);
    aim_here(e, breaks);
}

static void emit_if(rx_emitter *e, const rx_plan_step *step) {
    const rx_register *condition = rx_emit_term(e, step->value);
    rx_code_region branch = rx_open_branch(e, condition, true);
    rx_emit_steps(e, step->body);
    rx_close_branch(e, branch);
    if (!step->otherwise.count) return;
    branch = rx_open_branch(e, condition, false);
    rx_emit_steps(e, step->otherwise);
    rx_close_branch(e, branch);
}

/* Memory is new at its first stage, so this matters only where a loop comes back to it. */
static void emit_fresh(rx_emitter *e, rx_plan_memory *memory) {
    enum { BYTES_PER_WORK = 256 };
    if (memory->is_temporary || !e->breaks) return;
    rx_use_memory(e, memory);
    rx_note_writes(e, memory->bit);
    rx_code_access all = {.memory = memory};
    uint32_t work = memory->size >> 32 ? UINT32_MAX / BYTES_PER_WORK
                                       : (uint32_t)(memory->size / BYTES_PER_WORK);
    rx_emit(e, (rx_instruction){RX_DO_FORGET, .work = work,
                                .access = RX_COPY(e->planner->arena, &all, 1)});
}

static void emit_jump(rx_emitter *e, rx_jump_list *jumps) {
    if (!jumps) return;
    uint32_t jump = rx_emit(e, (rx_instruction){.kind = RX_DO_JUMP});
    RX_PUSH(e->planner->scratch, *jumps, jump);
}

void rx_emit_steps(rx_emitter *e, rx_plan_steps steps) {
    for (uint32_t i = 0; i < steps.count; i++) {
        const rx_plan_step *step = steps.items[i];
        rx_enter_scope(e, step->scope);
        switch (step->kind) {
        case RX_STEP_STORE: rx_emit_store(e, step); break;
        case RX_STEP_LOOP: emit_loop(e, step); break;
        case RX_STEP_IF: emit_if(e, step); break;
        case RX_STEP_WHILE: emit_while(e, step); break;
        case RX_STEP_EVALUATE: rx_emit_term(e, step->value); break;
        case RX_STEP_FRESH: emit_fresh(e, step->memory); break;
        case RX_STEP_BREAK: emit_jump(e, e->breaks); break;
        case RX_STEP_CONTINUE: emit_jump(e, e->continues); break;
        case RX_STEP_RETURN: {
            const rx_register *result = rx_emit_term(e, step->value);
            rx_emit(e, (rx_instruction){RX_DO_RETURN, .operands = {result}});
            break;
        }
        }
    }
}

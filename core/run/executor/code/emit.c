#include "run/executor/code/state.h"

enum { WORK_OF_CALL = 8, MOST_REWRITES = 64, LEAST_EFFORT_OF_STAGE = 100000 };

void rx_count_work(rx_emitter *e, double work) {
    e->least_work += work;
    e->likely_work += e->likely_runs * work;
}

uint32_t rx_emit(rx_emitter *e, rx_instruction instruction) {
    instruction.mask = e->mask;
    instruction.work += WORK_OF_CALL;
    instruction.scalar_form = (uint8_t)rx_scalar_form(&instruction);
    for (uint32_t i = 1; i < RX_COUNT(instruction.operands); i++)
        if (!instruction.operands[i]) instruction.operands[i] = instruction.operands[0];
    rx_count_work(e, instruction.is_varying
                         ? instruction.work + e->lanes * instruction.lane_work / 16
                         : RX_WORK_OF_SCALAR);
    RX_PUSH(e->planner->scratch, e->instructions, instruction);
    return e->instructions.count - 1;
}

static void *new_vectors(rx_arena *arena, size_t size) {
    char *bytes = rx_alloc_zeroed(arena, 1, size + RX_VECTOR_BYTES - RX_ARENA_ALIGN);
    return bytes + (0 - (uintptr_t)bytes) % RX_VECTOR_BYTES;
}

rx_register *rx_new_register(rx_emitter *e, bool is_varying) {
    rx_arena *arena = e->planner->arena;
    rx_register *result = new_vectors(arena, sizeof *result);
    if (is_varying && e->homes_used == e->homes->count) {
        char *home = new_vectors(arena, RX_HOME_BYTES);
        RX_PUSH(arena, *e->homes, home);
    }
    result->home = is_varying ? e->homes->items[e->homes_used++] : (char *)&result->uniform;
    result->lanes = (rx_lanes){result->home, is_varying ? RX_VECTOR_BYTES : 0};
    return result;
}

/* A variable whose loop is not around this code is told of as at its start. One that is no plain
 * sum of counters is left out. */
static const rx_code_scope *scope_code(rx_emitter *e, const rx_plan_term *scope) {
    if (!scope) return NULL;
    const rx_code_scope *outer = scope_code(e, scope->count > 1 ? scope->operands[1] : NULL);
    rx_index_sum form = rx_addends_of(scope->operands[0]);
    rx_code_addend *addends = RX_NEW_ARRAY(e->planner->arena, rx_code_addend, form.count);
    rx_code_scope code = {scope->name->text, {(uint64_t)form.constant, .addends = addends}, outer};
    for (uint32_t i = 0; i < form.count; i++) {
        const rx_plan_term *variable = form.operands[i];
        uint64_t factor = (uint64_t)form.factors[i];
        if (variable->kind != RX_TERM_VARIABLE) return outer;
        if (variable->value)
            addends[code.value.uniform_count++] = (rx_code_addend){variable->value, factor};
        else
            code.value.constant += (uint64_t)variable->range.least * factor;
    }
    return RX_COPY(e->planner->arena, &code, 1);
}

void rx_enter_scope(rx_emitter *e, rx_plan_term *scope) {
    e->scope = scope;
    e->scope_code = NULL;
}

rx_code_site *rx_new_site(rx_emitter *e, rx_span span) {
    if (!e->scope_code) e->scope_code = scope_code(e, e->scope);
    rx_code_site site = {span, e->scope_code, .argument = -1};
    return RX_COPY(e->planner->arena, &site, 1);
}

void rx_use_memory(rx_emitter *e, rx_plan_memory *memory) {
    if (memory->argument >= 0) return;
    if (!memory->last_stage) {
        memory->next_allocated = RX_LAST(e->stages).allocated;
        RX_LAST(e->stages).allocated = memory;
    }
    memory->last_stage = e->stages.count;
}

rx_kernel_code rx_emit_kernel(rx_planner *planner, rx_register_homes *homes, rx_plan_steps steps) {
    rx_emitter e = {planner, .homes = homes, .likely_runs = 1};
    for (uint32_t i = 0; i < steps.count; i++) {
        if (steps.items[i]->kind == RX_STEP_FRESH) continue;
        RX_PUSH(planner->scratch, e.stages,
                (rx_code_stage){.first_instruction = e.instructions.count});
        e.rewrites_left = MOST_REWRITES;
        if (planner->effort < LEAST_EFFORT_OF_STAGE) planner->effort = LEAST_EFFORT_OF_STAGE;
        e.effort_to_keep = planner->effort / 2;
        rx_emit_steps(&e, (rx_plan_steps){steps.items + i, 1, 1});
        rx_emit(&e, (rx_instruction){.kind = RX_DO_STOP});
    }
    for (uint32_t i = 0; i < planner->memories.count; i++) {
        rx_plan_memory *memory = planner->memories.items[i];
        if (!memory->last_stage) continue;
        rx_code_stage *last = &e.stages.items[memory->last_stage - 1];
        memory->next_freed = last->freed;
        last->freed = memory;
    }
    return (rx_kernel_code){RX_COPY(planner->arena, e.instructions.items, e.instructions.count),
                            RX_COPY(planner->arena, e.stages.items, e.stages.count),
                            e.instructions.count, e.stages.count, e.likely_work};
}

#include "run/executor/machine/machine.h"

/* rx_run_scalars leaves a load only if its element is not written. */
static bool reject_load(rx_machine *machine, const rx_instruction *at) {
    return rx_fault_unwritten_read(machine, at->site, rx_first_active_lane(at->mask),
                                   at->access->memory, rx_place_of(at->access));
}

static bool store_once(rx_machine *machine, const rx_instruction *at) {
    size_t place = rx_place_of(at->access);
    rx_store_scalar(at, place);
    machine->outcome.operations += at->operations;
    return rx_mark_written(machine, at->access->memory, place, at->access->size);
}

static bool mark_ahead(rx_machine *machine, const rx_instruction *at) {
    const rx_code_access *access = at->access;
    return rx_mark_written(machine, access->memory, rx_place_of(access), at->count * access->size);
}

/* Gives the count of active lanes. `out` may be the instruction's own mask. */
static uint32_t narrow_mask(const rx_instruction *at, uint32_t lanes) {
    rx_lanes condition = at->operands[0]->lanes;
    rx_u32v flip = rx_u32_splat(!at->expected), counts = {0}, place = {0, 1, 2, 3};
    for (uint32_t i = 0; 4 * i < lanes; i++, place += 4, condition.data += condition.step) {
        rx_u32v active = (*(const rx_u32v *)condition.data ^ flip) & (rx_u32v)(place < lanes) & 1;
        if (at->mask) active &= ((const rx_u32v *)at->mask->lanes.data)[i];
        ((rx_u32v *)at->out->home)[i] = active;
        counts += active;
    }
    return at->out->active = counts[0] + counts[1] + counts[2] + counts[3];
}

static inline uint64_t steps_left(const rx_code_loop *loop, int64_t value) {
    int64_t end = rx_register_index(loop->end);
    return value < end ? (uint64_t)end - (uint64_t)value : 0;
}

/* With nothing left, the strip loses this loop's dimension. */
static void shape_strip(rx_machine *machine, const rx_code_loop *loop, uint64_t left) {
    uint32_t count = !left ? 1 : left < loop->width ? (uint32_t)left : loop->width;
    if (loop->role == RX_COUNTS_ROWS)
        machine->rows = count, machine->row_loop = left ? loop : NULL;
    else
        machine->columns = count, machine->column_loop = left ? loop : NULL;
    machine->lanes = machine->rows * machine->columns;
}

static inline void start_loop(rx_machine *machine, const rx_code_loop *loop, uint64_t left) {
    for (uint32_t i = 0; i < loop->merged.count; i++)
        rx_set_register_index(loop->merged.items[i].counter, loop->merged.items[i].start);
    loop->counter->uniform = loop->start->uniform;
    if (loop->role != RX_COUNTS_PLAINLY) shape_strip(machine, loop, left);
}

/* False after the last step. */
static inline bool advance(rx_machine *machine, const rx_code_loop *loop) {
    uint64_t left = steps_left(loop, rx_register_index(loop->counter));
    left = left > loop->width ? left - loop->width : 0;
    loop->counter->uniform += loop->width;
    if (loop->role != RX_COUNTS_PLAINLY) shape_strip(machine, loop, left);
    return left;
}

static bool is_within_budget(rx_machine *machine, const rx_instruction *at) {
    return rx_budget_spend(machine->budget, 0) || rx_fault_work(machine, at->site);
}

static const rx_instruction *enter(rx_machine *machine, const rx_instruction *at) {
    const rx_code_loop *loop = at->loop;
    uint64_t left = steps_left(loop, rx_register_index(loop->start));
    if (!rx_machine_affords(machine, loop->least_work * (double)left / loop->width)) {
        rx_fault_work(machine, at->site);
        return NULL;
    }
    start_loop(machine, loop, left);
    return at + (left ? 1 : at->target);
}

/* Gives the next instruction, or NULL if the run ends. The budget is looked at wherever it jumps
 * back, so no loop escapes it. */
static inline const rx_instruction *run_one(rx_machine *machine, const rx_instruction *at,
                                            uint32_t lanes) {
    bool goes_on = true;
    switch (at->kind) {
    case RX_DO_COMPUTE: rx_compute_lanes(at, at->out->home, lanes); break;
    case RX_DO_SUM: rx_spread_sum(machine, at->sum, at->out->home, at->size); break;
    case RX_DO_TEST: rx_test_sum(machine, at); break;
    case RX_DO_CHECK_INDEX: goes_on = rx_check_index(machine, at, lanes); break;
    case RX_DO_CHECK_NONZERO: goes_on = rx_check_nonzero(machine, at, lanes); break;
    case RX_DO_LOAD:
        goes_on = at->is_varying ? rx_load_strip(machine, at) : reject_load(machine, at);
        break;
    case RX_DO_STORE:
        goes_on = at->is_varying ? rx_store_strip(machine, at) : store_once(machine, at);
        break;
    case RX_DO_FOLD:
    case RX_DO_SCAN: goes_on = rx_fold_strip(machine, at); break;
    case RX_DO_UPDATE: goes_on = rx_update_strip(machine, at); break;
    case RX_DO_CONTRACT: goes_on = rx_contract(machine, at); break;
    case RX_DO_MARK: goes_on = mark_ahead(machine, at); break;
    case RX_DO_FORGET: {
        rx_storage *storage = at->access->memory->storage;
        rx_storage_forget(machine->budget, storage, 0, storage->size);
        break;
    }
    case RX_DO_MASK: return at + (narrow_mask(at, lanes) ? 1 : at->target);
    case RX_DO_JUMP: return is_within_budget(machine, at) ? at + at->target : NULL;
    case RX_DO_ENTER: return enter(machine, at);
    case RX_DO_REPEAT:
        if (!is_within_budget(machine, at)) return NULL;
        return at + (advance(machine, at->loop) ? at->target : 1);
    default: machine->returned = at->operands[0]; return NULL;
    }
    return goes_on ? at + 1 : NULL;
}

/* False if the run ends here. */
static bool run_stage(rx_machine *machine, const rx_instruction *at) {
    while (at) {
        if (!at->is_varying) at = rx_run_scalars(machine, at);
        if (at->kind == RX_DO_STOP) return is_within_budget(machine, at);
        uint32_t lanes = at->is_varying ? machine->lanes : 1;
        machine->budget->work += at->work + lanes * at->lane_work / 16;
        at = run_one(machine, at, lanes);
    }
    return false;
}

static bool allocate(rx_machine *machine, rx_plan_memory *first) {
    for (rx_plan_memory *memory = first; memory; memory = memory->next_allocated) {
        memory->storage = &memory->allocation;
        if (!rx_storage_allocate(machine->budget, memory->storage, memory->size))
            return rx_fault_memory(machine, memory);
        if (memory->is_temporary) memory->storage->written = memory->storage->size;
    }
    return true;
}

void rx_run_code(rx_machine *machine, const rx_kernel_code *code) {
    machine->rows = machine->columns = machine->lanes = 1;
    bool goes_on = true;
    for (const rx_code_stage *stage = code->stages; stage < code->stages + code->stage_count;
         stage++) {
        goes_on = goes_on && allocate(machine, stage->allocated) &&
                  run_stage(machine, code->instructions + stage->first_instruction);
        for (rx_plan_memory *memory = stage->freed; memory; memory = memory->next_freed)
            rx_storage_free(machine->budget, &memory->allocation);
    }
}

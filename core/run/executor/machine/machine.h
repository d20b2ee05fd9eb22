/* Runs instructions. */
#ifndef RX_RUN_EXECUTOR_MACHINE_MACHINE_H
#define RX_RUN_EXECUTOR_MACHINE_MACHINE_H
#include "run/executor/executor.h"
#include "run/executor/machine/code.h"
#include "run/executor/simd/basic.h"

/* Room for the work of single instructions. */
typedef struct {
    uint64_t offsets[RX_STRIP_LANES + 2]; /* or lanes of any other kind */
    char packed_left[RX_PRODUCT_ROWS * RX_PRODUCT_DEPTH * 8];
    char packed_right[RX_PRODUCT_DEPTH * RX_PRODUCT_COLUMNS * 8];
} rx_machine_room;

/* Set the first three, and the outcome's argument to -1. */
typedef struct {
    rx_budget *budget;
    rx_arena *messages;
    rx_machine_room *room;
    rx_kernel_outcome outcome;
    const rx_register *returned;

    /* The strip. Its lanes go row by row. */
    uint32_t rows, columns, lanes;
    const rx_code_loop *row_loop, *column_loop;
} rx_machine;

/* Runs the stages in turn, until one faults or returns. The arguments' memories are set. */
void rx_run_code(rx_machine *machine, const rx_kernel_code *code);

/* Runs instructions from `at` for as long as they are simple, and gives the first that is not. */
const rx_instruction *rx_run_scalars(rx_machine *machine, const rx_instruction *at);

/* ---- sum.c */

/* `size` is 4 or 8. Like a primitive, it may write to the end of a vector. */
void rx_spread_sum(const rx_machine *machine, const rx_code_sum *sum, char *out, uint32_t size);
void rx_test_sum(const rx_machine *machine, const rx_instruction *test);

/* ---- check.c. Here and below, false means a fault, which is then in the outcome. */

bool rx_check_index(rx_machine *machine, const rx_instruction *at, uint32_t lanes);
bool rx_check_nonzero(rx_machine *machine, const rx_instruction *at, uint32_t lanes);

/* ---- transfer.c */

bool rx_mark_written(rx_machine *machine, const rx_plan_memory *memory, size_t place, size_t size);
bool rx_load_strip(rx_machine *machine, const rx_instruction *at);
bool rx_store_strip(rx_machine *machine, const rx_instruction *at);
bool rx_fold_strip(rx_machine *machine, const rx_instruction *at);
bool rx_update_strip(rx_machine *machine, const rx_instruction *at);

/* ---- footprint.c */

/* Elements of `size` bytes: the one at `start`, and those that steps along the axes reach. */
typedef struct {
    size_t start;
    uint32_t size, axis_count;
    struct {
        ptrdiff_t stride;
        size_t count;
    } axes[RX_MOST_NESTED];
} rx_footprint;

/* True if one is not written. It then sets `steps` to those that reach it, and gives its place. */
bool rx_find_unwritten(const rx_storage *storage, const rx_footprint *footprint, size_t *steps,
                       size_t *place);

/* ---- contract.c */

bool rx_contract(rx_machine *machine, const rx_instruction *at);

/* ---- fault.c. A lane is one of the strip, and a place is in the memory's storage. */

bool rx_fault_index(rx_machine *machine, const rx_code_site *site, uint32_t lane, int64_t index,
                    int64_t extent);
bool rx_fault_zero(rx_machine *machine, const rx_code_site *site, uint32_t lane);
bool rx_fault_unwritten_read(rx_machine *machine, const rx_code_site *site, uint32_t lane,
                             const rx_plan_memory *memory, size_t place);
bool rx_fault_unwritten_output(rx_machine *machine, const rx_plan_memory *memory, size_t place);
bool rx_fault_memory(rx_machine *machine, const rx_plan_memory *memory);
/* Cancelled, or out of work. The site may be NULL. */
bool rx_fault_work(rx_machine *machine, const rx_code_site *site);

static inline void rx_compute_lanes(const rx_instruction *at, char *out, uint32_t lanes) {
    at->compute(out, &at->operands[0]->lanes, &at->operands[1]->lanes, &at->operands[2]->lanes,
                lanes);
}

/* That of the first lane. It wraps if a mask leaves that lane out. */
static inline size_t rx_place_of(const rx_code_access *access) {
    return access->memory->offset + (size_t)rx_first_lane_of(&access->offset) * access->size;
}

static inline void rx_load_scalar(const rx_instruction *at, size_t place) {
    const char *element = at->access->memory->storage->bytes + place;
    uint32_t size = at->access->size;
    at->out->uniform = size == 4   ? (rx_u64v)rx_u32_splat(*(const rx_u32 *)element)
                       : size == 8 ? rx_u64_splat(*(const rx_u64 *)element)
                       : size == 2 ? (rx_u64v)rx_u32_splat(*(const rx_u16 *)element)
                                   : (rx_u64v)rx_u32_splat(*(const rx_u8 *)element);
}

static inline void rx_store_scalar(const rx_instruction *at, size_t place) {
    char *element = at->access->memory->storage->bytes + place;
    uint64_t bits = at->operands[0]->uniform[0];
    uint32_t size = at->access->size;
    if (size == 4) *(rx_u32 *)element = (uint32_t)bits;
    if (size == 8) *(rx_u64 *)element = bits;
    if (size == 2) *(rx_u16 *)element = (uint16_t)bits;
    if (size == 1) *(rx_u8 *)element = (uint8_t)bits;
}

static inline bool rx_lane_is_active(const rx_register *mask, uint32_t lane) {
    return !mask || ((const rx_i32 *)mask->lanes.data)[lane];
}

/* The lane that a fault of a uniform instruction is told of. */
static inline uint32_t rx_first_active_lane(const rx_register *mask) {
    uint32_t lane = 0;
    while (!rx_lane_is_active(mask, lane)) lane++;
    return lane;
}

/* Whether `work` more is within the limit. */
static inline bool rx_machine_affords(const rx_machine *machine, double work) {
    return work < 0x1p64 && rx_budget_affords(machine->budget, (uint64_t)work);
}

#endif

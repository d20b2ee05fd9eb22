/* Runs a contraction as blocks of a matrix product or of a reduction. Its rows, depth and columns
 * are each a group of loops, whose iterations are numbered in their order. */
#include "run/executor/machine/machine.h"

enum { PRODUCTS_PER_WORK = 16, REDUCED_PER_WORK = 8, WORK_PER_BLOCK = 100, LONGEST_WINDOW = 32 };

static double iterations(rx_code_axes axes) {
    double count = 1;
    for (uint32_t i = 0; i < axes.count; i++) count *= (double)axes.items[i].count;
    return count;
}

/* The offsets that one access has in `count` iterations, from number `first`. */
static void tabulate(rx_code_axes axes, int access, uint64_t first, uint32_t count,
                     ptrdiff_t *offsets) {
    int64_t steps[RX_MOST_NESTED];
    ptrdiff_t offset = 0;
    for (uint32_t i = axes.count; i--; first /= (uint64_t)axes.items[i].count) {
        steps[i] = (int64_t)(first % (uint64_t)axes.items[i].count);
        offset += (ptrdiff_t)(steps[i] * axes.items[i].strides[access]);
    }
    for (ptrdiff_t *end = offsets + count; offsets < end;) {
        *offsets++ = offset;
        for (uint32_t i = axes.count; i--; steps[i] = 0) {
            ptrdiff_t stride = axes.items[i].strides[access];
            int64_t step = steps[i], last = axes.items[i].count - 1;
            for (; i + 1 == axes.count && step < last && offsets < end; step++)
                *offsets++ = offset += stride;
            if (step < last) {
                steps[i]++, offset += stride;
                break;
            }
            offset -= (ptrdiff_t)(last * stride);
        }
    }
}

/* The axes along which an access moves, the longest stride first. Gives their count. */
static uint32_t axes_by_stride(const rx_code_contraction *c, int access,
                               const rx_code_axis **sorted) {
    const rx_code_axes groups[] = {c->rows, c->columns, c->depth};
    uint32_t count = 0;
    for (const rx_code_axes *group = groups; group < groups + RX_COUNT(groups); group++) {
        for (const rx_code_axis *axis = group->items; axis < group->items + group->count; axis++) {
            uint64_t stride = rx_magnitude(axis->strides[access]);
            if (!stride) continue;
            uint32_t at = count++;
            for (; at && rx_magnitude(sorted[at - 1]->strides[access]) < stride; at--)
                sorted[at] = sorted[at - 1];
            sorted[at] = axis;
        }
    }
    return count;
}

static bool check_written(rx_machine *machine, const rx_code_contraction *c, int access) {
    const rx_plan_memory *memory = c->accesses[access].memory;
    if (memory->offset + memory->size <= memory->storage->written) return true;
    const rx_code_axis *axes[RX_MOST_NESTED];
    rx_footprint footprint = {rx_place_of(&c->accesses[access]), c->accesses[access].size,
                              .axis_count = axes_by_stride(c, access, axes)};
    for (uint32_t i = 0; i < footprint.axis_count; i++) {
        footprint.axes[i].stride = axes[i]->strides[access];
        footprint.axes[i].count = (size_t)axes[i]->count;
    }
    size_t steps[RX_MOST_NESTED], place;
    if (!rx_find_unwritten(memory->storage, &footprint, steps, &place)) return true;
    for (uint32_t i = 0; i < footprint.axis_count; i++)
        rx_set_register_index(axes[i]->counter, axes[i]->start + (int64_t)steps[i]);
    return rx_fault_unwritten_read(machine, c->sites[access], 0, memory, place);
}

static void rewind_axes(rx_code_axes axes) {
    for (uint32_t i = 0; i < axes.count; i++)
        rx_set_register_index(axes.items[i].counter, axes.items[i].start);
}

static uint32_t block_size(uint64_t total, uint64_t first, uint32_t most) {
    return total - first < most ? (uint32_t)(total - first) : most;
}

static char *base_of(const rx_code_access *access) {
    return access->memory->storage->bytes + rx_place_of(access);
}

static uint32_t steps_per_work(const rx_code_contraction *c) {
    return c->loops ? PRODUCTS_PER_WORK : REDUCED_PER_WORK;
}

static bool count_block(rx_machine *machine, const rx_instruction *at, uint64_t steps) {
    machine->outcome.operations += steps * at->contraction->operations;
    return rx_budget_spend(machine->budget,
                           steps / steps_per_work(at->contraction) + WORK_PER_BLOCK) ||
           rx_fault_work(machine, at->site);
}

/* Adds the products of `depth` iterations, from number `step`. */
static bool multiply_slab(rx_machine *machine, const rx_instruction *at, uint64_t step,
                          uint32_t depth) {
    const rx_code_contraction *c = at->contraction;
    ptrdiff_t steps[2][RX_PRODUCT_DEPTH], rows[2][RX_PRODUCT_ROWS], columns[2][RX_PRODUCT_COLUMNS];
    rx_scattered_matrix total = {base_of(&c->accesses[RX_TOTAL]), rows[0], columns[0]};
    rx_scattered_matrix left = {base_of(&c->accesses[RX_LEFT_FACTOR]), rows[1], steps[0]};
    rx_scattered_matrix right = {base_of(&c->accesses[RX_RIGHT_FACTOR]), steps[1], columns[1]};
    tabulate(c->depth, RX_LEFT_FACTOR, step, depth, steps[0]);
    tabulate(c->depth, RX_RIGHT_FACTOR, step, depth, steps[1]);
    rx_machine_room *room = machine->room;
    uint64_t row_count = (uint64_t)iterations(c->rows),
             column_count = (uint64_t)iterations(c->columns);
    for (uint64_t row = 0; row < row_count; row += RX_PRODUCT_ROWS) {
        uint32_t height = block_size(row_count, row, RX_PRODUCT_ROWS);
        tabulate(c->rows, RX_TOTAL, row, height, rows[0]);
        tabulate(c->rows, RX_LEFT_FACTOR, row, height, rows[1]);
        c->loops->pack_a(room->packed_left, left, height, depth);
        for (uint64_t column = 0; column < column_count; column += RX_PRODUCT_COLUMNS) {
            uint32_t width = block_size(column_count, column, RX_PRODUCT_COLUMNS);
            tabulate(c->columns, RX_TOTAL, column, width, columns[0]);
            tabulate(c->columns, RX_RIGHT_FACTOR, column, width, columns[1]);
            c->loops->pack_b(room->packed_right, right, depth, width);
            c->loops->multiply(total, room->packed_left, room->packed_right, height, depth, width);
            if (!count_block(machine, at, (uint64_t)height * depth * width)) return false;
        }
    }
    return true;
}

/* Takes in `depth` iterations, from number `step`. Long rows go fewer at a time, so that the budget
 * is looked at often. */
static bool reduce_slab(rx_machine *machine, const rx_instruction *at, uint64_t step,
                        uint32_t depth) {
    enum { MOST_TOTALS = 1 << 16 };
    const rx_code_contraction *c = at->contraction;
    ptrdiff_t steps[3][RX_PRODUCT_DEPTH], rows[3][RX_PRODUCT_ROWS];
    rx_reduction_block block = {c->primitive, .columns = (uint32_t)c->columns.items->count,
                                .depth = depth};
    rx_reduced_operand *operands[] = {&block.total, &block.left, &block.right};
    for (int i = RX_TOTAL; i <= RX_RIGHT_FACTOR; i++) {
        *operands[i] = (rx_reduced_operand){base_of(&c->accesses[i]), rows[i], steps[i],
                                            c->columns.items->strides[i]};
        if (i != RX_TOTAL) tabulate(c->depth, i, step, depth, steps[i]);
    }
    uint64_t row_count = (uint64_t)iterations(c->rows);
    uint32_t most_rows = block_size(MOST_TOTALS / block.columns + 1, 0, RX_PRODUCT_ROWS);
    for (uint64_t row = 0; row < row_count; row += block.rows) {
        block.rows = block_size(row_count, row, most_rows);
        for (int i = RX_TOTAL; i <= RX_RIGHT_FACTOR; i++)
            tabulate(c->rows, i, row, block.rows, rows[i]);
        rx_reduce_block(&block);
        if (!count_block(machine, at, (uint64_t)block.rows * block.columns * depth)) return false;
    }
    return true;
}

bool rx_contract(rx_machine *machine, const rx_instruction *at) {
    const rx_code_contraction *c = at->contraction;
    if (!rx_machine_affords(machine, rx_contraction_work(c)))
        return rx_fault_work(machine, at->site);
    rewind_axes(c->rows);
    rewind_axes(c->depth);
    rewind_axes(c->columns);
    for (int access = RX_TOTAL; access <= RX_RIGHT_FACTOR; access++)
        if (!check_written(machine, c, access)) return false;
    uint64_t step_count = (uint64_t)iterations(c->depth);
    for (uint64_t step = 0, depth; step < step_count; step += depth) {
        depth = block_size(step_count, step, RX_PRODUCT_DEPTH);
        /* A reduction is quickest on steps that come in fours. */
        if (!c->loops && depth > LONGEST_WINDOW) depth -= depth % 4;
        if (!(c->loops ? multiply_slab : reduce_slab)(machine, at, step, (uint32_t)depth))
            return false;
    }
    return true;
}

double rx_contraction_work(const rx_code_contraction *contraction) {
    return iterations(contraction->rows) * iterations(contraction->depth) *
           iterations(contraction->columns) / steps_per_work(contraction);
}

/* Runs a contraction as blocks of a matrix product. Its rows, depth and columns are each a group of
 * loops, whose iterations are numbered in their order. */
#include "run/executor/machine/machine.h"

enum { PRODUCTS_PER_WORK = 16, WORK_PER_BLOCK = 100 };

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
    for (uint32_t done = 0; done < count; done++) {
        offsets[done] = offset;
        for (uint32_t i = axes.count; i--; steps[i] = 0) {
            const rx_code_axis *axis = &axes.items[i];
            if (++steps[i] < axis->count) {
                offset += axis->strides[access];
                break;
            }
            offset -= (ptrdiff_t)((axis->count - 1) * axis->strides[access]);
        }
    }
}

static size_t magnitude(ptrdiff_t stride) { return (size_t)(stride < 0 ? -stride : stride); }

/* The axes along which an access moves, the longest stride first. Gives their count. */
static uint32_t axes_by_stride(const rx_code_contraction *c, int access,
                               const rx_code_axis **sorted) {
    const rx_code_axes groups[] = {c->rows, c->columns, c->depth};
    uint32_t count = 0;
    for (const rx_code_axes *group = groups; group < groups + RX_COUNT(groups); group++) {
        for (const rx_code_axis *axis = group->items; axis < group->items + group->count; axis++) {
            size_t stride = magnitude(axis->strides[access]);
            if (!stride) continue;
            uint32_t at = count++;
            for (; at && magnitude(sorted[at - 1]->strides[access]) < stride; at--)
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
            uint32_t products = height * depth * width;
            machine->outcome.operations += (uint64_t)products * c->operations;
            if (!rx_budget_spend(machine->budget, products / PRODUCTS_PER_WORK + WORK_PER_BLOCK))
                return rx_fault_work(machine, at->site);
        }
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
    for (uint64_t step = 0; step < step_count; step += RX_PRODUCT_DEPTH)
        if (!multiply_slab(machine, at, step, block_size(step_count, step, RX_PRODUCT_DEPTH)))
            return false;
    return true;
}

double rx_contraction_work(const rx_code_contraction *contraction) {
    return iterations(contraction->rows) * iterations(contraction->depth) *
           iterations(contraction->columns) / PRODUCTS_PER_WORK;
}

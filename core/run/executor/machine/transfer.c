/* Moves strips between memory and registers. An affine access is taken a row at a time, and in
 * place if it is contiguous. One that is masked or gathers is taken lane by lane. Elements of fewer
 * than 4 bytes are widened with zeros. */
#include "run/executor/machine/machine.h"
#include "run/executor/simd/copy.h"

static bool is_affine(const rx_code_access *access) {
    return access->offset.count == access->offset.uniform_count;
}

static const rx_register *partial_mask(const rx_machine *machine, const rx_instruction *at) {
    return at->mask && at->mask->active != machine->lanes ? at->mask : NULL;
}

/* The elements of an affine access. Rows that follow one another evenly count as one. */
typedef struct {
    rx_grid grid;
    size_t start, end; /* places: of the first lane, and past the highest */
} strip;

static inline strip strip_of(const rx_machine *machine, const rx_code_access *access) {
    strip s = {{machine->rows, machine->columns,
                (ptrdiff_t)(access->offset.row_stride * access->size),
                (ptrdiff_t)(access->offset.column_stride * access->size), access->size},
               .start = rx_place_of(access)};
    rx_grid *grid = &s.grid;
    if (grid->columns == 1) grid->column_stride = grid->rows > 1 ? grid->row_stride : access->size;
    if (grid->rows == 1 || (size_t)grid->row_stride == (size_t)grid->column_stride * grid->columns)
        grid->columns = machine->lanes, grid->rows = 1, grid->row_stride = 0;
    s.end = s.start + access->size;
    if (grid->row_stride > 0) s.end += (size_t)grid->row_stride * (grid->rows - 1);
    if (grid->column_stride > 0) s.end += (size_t)grid->column_stride * (grid->columns - 1);
    return s;
}

static bool is_contiguous(const rx_grid *grid) {
    return grid->rows == 1 && grid->column_stride == (ptrdiff_t)grid->size;
}

/* The bytes from the end of a contiguous strip to that of its last vector. */
static size_t overrun(const strip *s) { return (s->start - s->end) % RX_VECTOR_BYTES; }

/* True if a lane's element is not written. It then gives that lane and its place. */
static bool find_unwritten(const rx_storage *storage, const strip *s, uint32_t *lane,
                           size_t *place) {
    rx_footprint footprint;
    footprint.start = s->start, footprint.size = s->grid.size, footprint.axis_count = 2;
    footprint.axes[0].stride = s->grid.row_stride, footprint.axes[0].count = s->grid.rows;
    footprint.axes[1].stride = s->grid.column_stride, footprint.axes[1].count = s->grid.columns;
    size_t steps[2];
    if (!rx_find_unwritten(storage, &footprint, steps, place)) return false;
    *lane = (uint32_t)(steps[0] * s->grid.columns + steps[1]);
    return true;
}

/* The offset of each lane, in elements from the start of the memory. */
static const rx_u64 *offsets_of(rx_machine *machine, const rx_code_access *access) {
    const rx_code_sum *sum = &access->offset;
    bool is_one_index = sum->count == 1 && !sum->uniform_count && !sum->constant;
    if (is_one_index && sum->addends->factor == 1)
        return (const rx_u64 *)sum->addends->index->lanes.data;
    rx_spread_sum(machine, sum, (char *)machine->room->offsets, sizeof(uint64_t));
    return machine->room->offsets;
}

static bool check_lanes_written(rx_machine *machine, const rx_instruction *at,
                                const rx_u64 *offsets, const rx_register *mask) {
    const rx_code_access *access = at->access;
    const rx_plan_memory *memory = access->memory;
    size_t end = memory->offset + (size_t)memory->size;
    for (uint32_t lane = 0; end > memory->storage->written && lane < machine->lanes; lane++) {
        size_t place = memory->offset + (size_t)offsets[lane] * access->size;
        if (rx_lane_is_active(mask, lane) &&
            !rx_element_is_written(memory->storage, place, access->size))
            return rx_fault_unwritten_read(machine, at->site, lane, memory, place);
    }
    return true;
}

static bool gather(rx_machine *machine, const rx_instruction *at, const rx_register *mask) {
    const rx_code_access *access = at->access;
    const rx_plan_memory *memory = access->memory;
    const rx_u64 *offsets = offsets_of(machine, access);
    if (!check_lanes_written(machine, at, offsets, mask)) return false;
    rx_gather_lanes(at->out->home, memory->storage->bytes + memory->offset, offsets,
                    mask ? mask->lanes.data : NULL, machine->lanes, access->size);
    return true;
}

static inline bool load(rx_machine *machine, const rx_instruction *at, bool may_point) {
    const rx_code_access *access = at->access;
    const rx_storage *storage = access->memory->storage;
    const rx_register *mask = partial_mask(machine, at);
    at->out->lanes.data = at->out->home;
    if (!is_affine(access) || (mask && !access->is_safe)) return gather(machine, at, mask);
    strip s = strip_of(machine, access);
    uint32_t lane;
    size_t place;
    if (s.end > storage->written && find_unwritten(storage, &s, &lane, &place))
        return mask ? gather(machine, at, mask)
                    : rx_fault_unwritten_read(machine, at->site, lane, access->memory, place);

    if (may_point && is_contiguous(&s.grid) && access->size >= 4 &&
        overrun(&s) <= storage->size - s.end)
        at->out->lanes.data = storage->bytes + s.start;
    else
        rx_read_grid(at->out->home, storage->bytes + s.start, &s.grid);
    return true;
}

bool rx_load_strip(rx_machine *machine, const rx_instruction *at) {
    return load(machine, at, true);
}

bool rx_mark_written(rx_machine *machine, const rx_plan_memory *memory, size_t place, size_t size) {
    return rx_storage_mark(machine->budget, memory->storage, place, place + size) ||
           rx_fault_memory(machine, memory);
}

static inline bool mark_element(rx_machine *machine, const rx_plan_memory *memory, size_t place,
                                uint32_t size) {
    return rx_try_marking_element(memory->storage, place, size) ||
           rx_mark_written(machine, memory, place, size);
}

static bool mark_strip(rx_machine *machine, const rx_plan_memory *memory, const strip *s) {
    const rx_grid grid = s->grid;
    for (uint32_t row = 0; row < grid.rows; row++) {
        size_t place = s->start + row * (size_t)grid.row_stride;
        if (grid.column_stride == (ptrdiff_t)grid.size) {
            if (!rx_mark_written(machine, memory, place, grid.columns * grid.size)) return false;
            continue;
        }
        for (uint32_t left = grid.columns; left--; place += (size_t)grid.column_stride)
            if (!mark_element(machine, memory, place, grid.size)) return false;
    }
    return true;
}

static bool scatter(rx_machine *machine, const rx_code_access *access, const char *values,
                    const rx_register *mask) {
    const rx_plan_memory *memory = access->memory;
    const rx_u64 *offsets = offsets_of(machine, access);
    rx_scatter_lanes(memory->storage->bytes + memory->offset, offsets, values,
                     mask ? mask->lanes.data : NULL, machine->lanes, access->size);
    size_t end = memory->offset + (size_t)memory->size;
    for (uint32_t lane = 0; end > memory->storage->written && lane < machine->lanes; lane++) {
        size_t place = memory->offset + (size_t)offsets[lane] * access->size;
        if (rx_lane_is_active(mask, lane) && !mark_element(machine, memory, place, access->size))
            return false;
    }
    return true;
}

/* What the last vector overwrites past the strip is put back. */
static void compute_in_place(const rx_machine *machine, const rx_instruction *at, char *bytes,
                             const strip *s) {
    rx_u32v *after = (rx_u32v *)(bytes + s->end), kept = overrun(s) ? *after : rx_u32_splat(0);
    rx_compute_lanes(at, bytes + s->start, machine->lanes);
    if (overrun(s)) *after = kept;
}

/* The lanes to store. A uniform value comes with a copy to compute. */
static const char *values_of(const rx_machine *machine, const rx_instruction *at) {
    if (!at->compute) return at->operands[0]->lanes.data;
    rx_compute_lanes(at, at->out->home, machine->lanes);
    return at->out->home;
}

/* An index that a mask leaves out may pass the end of its row, onto another lane's element. */
static bool are_lanes_distinct(const rx_grid *grid) {
    uint64_t across = rx_magnitude(grid->column_stride), down = rx_magnitude(grid->row_stride);
    return across && (grid->rows == 1 || down >= across * grid->columns ||
                      (down && across >= down * grid->rows));
}

/* Lanes that the mask leaves out get back what they held, if all held something. */
static bool blend(rx_machine *machine, const rx_instruction *at, const strip *s,
                  const rx_register *mask) {
    const rx_storage *storage = at->access->memory->storage;
    const char *values = values_of(machine, at);
    uint32_t lane;
    size_t place;
    if (!are_lanes_distinct(&s->grid) ||
        (s->end > storage->written && find_unwritten(storage, s, &lane, &place)))
        return scatter(machine, at->access, values, mask);
    char *held = (char *)machine->room->offsets;
    rx_read_grid(held, storage->bytes + s->start, &s->grid);
    rx_find_primitive(RX_P_SELECT, at->access->size == 8 ? RX_U64 : RX_U32)
        .loop(held, &(rx_lanes){values, RX_VECTOR_BYTES}, &(rx_lanes){held, RX_VECTOR_BYTES},
              &mask->lanes, machine->lanes);
    rx_write_grid(storage->bytes + s->start, held, &s->grid);
    return true;
}

bool rx_store_strip(rx_machine *machine, const rx_instruction *at) {
    const rx_code_access *access = at->access;
    const rx_storage *storage = access->memory->storage;
    const rx_register *mask = partial_mask(machine, at);
    machine->outcome.operations +=
        (uint64_t)at->operations * (mask ? mask->active : machine->lanes);
    if (!is_affine(access) || (mask && !access->is_safe))
        return scatter(machine, access, values_of(machine, at), mask);
    strip s = strip_of(machine, access);
    if (mask) return blend(machine, at, &s, mask);
    if (at->compute && is_contiguous(&s.grid) && access->size >= 4 &&
        (overrun(&s) == 0 || storage->size - s.end >= RX_VECTOR_BYTES))
        compute_in_place(machine, at, storage->bytes, &s);
    else
        rx_write_grid(storage->bytes + s.start, values_of(machine, at), &s.grid);
    return s.end <= storage->written || mark_strip(machine, access->memory, &s);
}

/* The totals are a strip of one column. */
bool rx_fold_strip(rx_machine *machine, const rx_instruction *at) {
    uint32_t columns = machine->columns, lanes = machine->lanes;
    machine->columns = 1, machine->lanes = machine->rows;
    if (!load(machine, at, false)) return false;
    char *running = at->kind == RX_DO_SCAN ? at->operands[1]->home : NULL;
    const char *values = at->operands[0]->lanes.data;
    if (at->fold)
        at->fold(at->out->home, running, values, machine->rows, columns);
    else
        rx_fold_weighted(at->out->home, running, values, at->operands[2]->lanes.data, machine->rows,
                         columns);
    strip s = strip_of(machine, at->access);
    if (!running)
        rx_write_grid(at->access->memory->storage->bytes + s.start, at->out->home, &s.grid);
    machine->columns = columns, machine->lanes = lanes;
    machine->outcome.operations += (uint64_t)at->operations * lanes;
    return true;
}

bool rx_update_strip(rx_machine *machine, const rx_instruction *at) {
    const rx_plan_memory *memory = at->access->memory;
    const rx_u64 *offsets = offsets_of(machine, at->access);
    const rx_register *mask = partial_mask(machine, at);
    if (!check_lanes_written(machine, at, offsets, mask)) return false;
    const char *values = at->operands[0]->lanes.data;
    uint32_t lanes = mask ? mask->active : machine->lanes;
    if (mask) {
        rx_compact_lanes((char *)machine->room->offsets, (const char *)offsets, mask->lanes.data,
                         lanes, sizeof *offsets);
        rx_compact_lanes(at->out->home, values, mask->lanes.data, lanes, at->access->size);
        offsets = machine->room->offsets, values = at->out->home;
    }
    at->update(memory->storage->bytes + memory->offset, offsets, values, lanes);
    machine->outcome.operations += (uint64_t)at->operations * lanes;
    return true;
}

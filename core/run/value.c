#include "run/value.h"

#include "run/fault.h"
#include "run/text.h"
#include "support/bounds.h"

enum { MOST_PARTS = 1 << 20 };

static rx_run_value *allocate(rx_run *run, rx_run_kind kind, uint32_t count) {
    size_t footprint = sizeof(rx_run_value) + (size_t)count * sizeof(int64_t);
    rx_run_value *value = rx_run_allocate(run, footprint);
    if (!value) return NULL;
    *value = (rx_run_value){.kind = kind,
                            .count = count,
                            .references = 1,
                            .parts = 1,
                            .footprint = footprint,
                            .next = run->values,
                            .next_temporary = run->temporaries};
    if (run->values) run->values->previous = value;
    return run->values = run->temporaries = value;
}

static void destroy(rx_run *run, rx_run_value *value) {
    if (value->kind == RX_R_STORAGE && value->storage.bytes)
        rx_storage_free(&run->budget, &value->storage);
    else if (value->kind == RX_R_STORAGE)
        run->budget.memory -= value->size;
    *(value->previous ? &value->previous->next : &run->values) = value->next;
    if (value->next) value->next->previous = value->previous;
    rx_budget_free(&run->budget, value, value->footprint);
}

void rx_release_value(rx_run *run, rx_run_value *value) {
    if (!value || --value->references) return;
    if (value->kind == RX_R_TENSOR) rx_release_value(run, value->tensor.owner);
    for (uint32_t i = 0; value->fields && i < value->count; i++)
        rx_release_value(run, value->fields[i]);
    destroy(run, value);
}

void rx_release_temporaries(rx_run *run) {
    while (run->temporaries) {
        rx_run_value *value = run->temporaries;
        run->temporaries = value->next_temporary;
        rx_release_value(run, value);
    }
}

void rx_free_values(rx_run *run) {
    while (run->values) destroy(run, run->values);
    run->temporaries = NULL;
}

rx_run_value *rx_new_value(rx_run *run, rx_run_kind kind, uint32_t count) {
    if (count > RX_MAX_RANK)
        return rx_run_fail(run, RX_E_LIMIT, "a shape has %u axes, and the limit is %d", count,
                           RX_MAX_RANK);
    rx_run_value *value = allocate(run, kind, count);
    if (value) value->dims = (int64_t *)(value + 1);
    return value;
}

rx_run_value *rx_new_compound(rx_run *run, rx_run_kind kind, rx_run_values fields) {
    uint32_t height = 0;
    uint64_t parts = 1;
    for (uint32_t i = 0; i < fields.count; i++) {
        if (fields.items[i]->height >= height) height = fields.items[i]->height + 1;
        parts += fields.items[i]->parts;
    }
    if (height > RX_MAX_NESTING || parts > MOST_PARTS)
        return rx_run_fail(run, RX_E_LIMIT, "a value passes the limit of %d levels or %d parts",
                           RX_MAX_NESTING, MOST_PARTS);
    rx_run_value *value = rx_run_spend(run, parts) ? allocate(run, kind, fields.count) : NULL;
    if (!value) return NULL;
    value->fields = (rx_run_value **)(value + 1);
    value->height = height;
    value->parts = (uint32_t)parts;
    for (uint32_t i = 0; i < fields.count; i++) value->fields[i] = rx_retain(fields.items[i]);
    return value;
}

rx_run_value *rx_new_void(rx_run *run) {
    return rx_new_compound(run, RX_R_TUPLE, (rx_run_values){0});
}

rx_run_value *rx_new_shape(rx_run *run, const int64_t *dims, uint32_t count) {
    rx_run_value *shape = rx_new_value(run, RX_R_SHAPE, count);
    if (shape && count) memcpy(shape->dims, dims, count * sizeof *dims);
    return shape;
}

rx_run_value *rx_new_scalar(rx_run *run, rx_kernel_scalar scalar) {
    rx_run_value *value = rx_new_value(run, RX_R_SCALAR, 0);
    if (!value) return NULL;
    value->dtype = scalar.dtype;
    value->scalar = scalar;
    return value;
}

rx_run_value *rx_new_integer(rx_run *run, rx_dtype dtype, int64_t integer) {
    return rx_new_scalar(run, (rx_kernel_scalar){dtype, .integer = integer});
}

static rx_run_value *new_storage(rx_run *run, uint64_t size) {
    rx_run_value *value = rx_new_value(run, RX_R_STORAGE, 0);
    if (!value) return NULL;
    rx_budget *budget = &run->budget;
    if (run->options.is_dry ? size > budget->memory_limit - budget->memory
                            : !rx_storage_allocate(budget, &value->storage, size))
        return rx_lack_memory(run, size);
    value->size = size;
    if (run->options.is_dry) budget->memory += size;
    if (budget->memory > budget->peak_memory) budget->peak_memory = budget->memory;
    return value;
}

/* False after a fault. */
static bool measure(rx_run *run, rx_dtype dtype, const int64_t *dims, uint32_t rank,
                    uint64_t *bytes) {
    if (!rx_dtype_has_elements(dtype))
        return rx_run_fail(run, RX_E_CANNOT_RUN, "a tensor of dtype `%s` cannot be made",
                           rx_dtype_text(&run->cx.scratch, dtype));
    *bytes = rx_dtype_bytes(dtype);
    for (uint32_t i = 0; i < rank; i++) {
        if (dims[i] < 0)
            return rx_run_fail(run, RX_E_RUN_ARGUMENT, "a tensor cannot have the shape %s",
                               rx_extents_text(&run->cx.scratch, dims, rank));
        if (__builtin_mul_overflow(*bytes, (uint64_t)dims[i], bytes)) *bytes = UINT64_MAX;
    }
    return true;
}

rx_run_value *rx_new_view(rx_run *run, rx_run_value *storage, int64_t offset, rx_dtype dtype,
                          const int64_t *dims, uint32_t rank) {
    uint64_t bytes = 0, size = storage->size;
    if (!measure(run, dtype, dims, rank, &bytes)) return NULL;
    if (offset < 0 || (uint64_t)offset > size || bytes > size - (uint64_t)offset)
        return rx_run_fail(
            run, RX_E_RUN_ARGUMENT,
            "the tensor needs %llu bytes from byte %lld on, but its storage has %llu",
            (unsigned long long)bytes, (long long)offset, (unsigned long long)size);
    if (offset % rx_dtype_bytes(dtype))
        return rx_run_fail(run, RX_E_RUN_ARGUMENT,
                           "a tensor of %s cannot start at byte %lld, inside an element",
                           rx_dtype_text(&run->cx.scratch, dtype), (long long)offset);
    rx_run_value *view = rx_new_shape(run, dims, rank);
    if (!view) return NULL;
    view->kind = RX_R_TENSOR;
    view->dtype = dtype;
    view->tensor.owner = rx_retain(storage);
    view->tensor.offset = (size_t)offset;
    view->tensor.elements = bytes / rx_dtype_bytes(dtype);
    return view;
}

rx_run_value *rx_new_unwritten(rx_run *run, rx_dtype dtype, const int64_t *dims, uint32_t rank) {
    uint64_t bytes = 0;
    rx_run_value *storage =
        measure(run, dtype, dims, rank, &bytes) ? new_storage(run, bytes) : NULL;
    rx_run_value *tensor = storage ? rx_new_view(run, storage, 0, dtype, dims, rank) : NULL;
    if (tensor) tensor->tensor.is_fresh = true;
    return tensor;
}

rx_run_value *rx_new_filled(rx_run *run, rx_dtype dtype, const int64_t *dims, uint32_t rank,
                            rx_tensor *elements) {
    rx_run_value *tensor = rx_new_unwritten(run, dtype, dims, rank);
    if (!tensor) return NULL;
    *elements = rx_elements_of(tensor);
    if (!elements->data) elements->count = 0;
    tensor->tensor.is_fresh = false;
    rx_storage_of(tensor)->written = rx_storage_of(tensor)->size;
    return rx_run_spend(run, elements->count) ? tensor : NULL;
}

rx_run_value *rx_borrow_tensor(rx_run *run, const rx_tensor *tensor) {
    rx_run_value *storage = rx_new_value(run, RX_R_STORAGE, 0);
    if (!storage) return NULL;
    storage->storage =
        rx_storage_borrow(tensor->count ? tensor->data : "", rx_tensor_bytes(tensor));
    storage->size = storage->storage.size;
    return rx_new_view(run, storage, 0, tensor->dtype, tensor->shape, tensor->rank);
}

rx_run_value *rx_borrow_value(rx_run *run, const rx_run_value *value) {
    if (value->kind == RX_R_TENSOR) {
        rx_tensor elements = rx_elements_of(value);
        return rx_borrow_tensor(run, &elements);
    }
    if (value->kind == RX_R_SHAPE) return rx_new_shape(run, value->dims, value->count);
    if (value->kind == RX_R_SCALAR) return rx_new_scalar(run, value->scalar);
    if (value->kind != RX_R_TUPLE) return rx_new_value(run, RX_R_NULL, 0);
    rx_run_value **fields = rx_value_array(run, value->count);
    for (uint32_t i = 0; i < value->count; i++)
        if (!(fields[i] = rx_borrow_value(run, value->fields[i]))) return NULL;
    return rx_new_compound(run, RX_R_TUPLE, (rx_run_values){fields, value->count});
}

static rx_run_value *copy_tensor(rx_run *run, const rx_run_value *tensor) {
    rx_tensor from = rx_elements_of(tensor), to;
    rx_run_value *copy = rx_new_filled(run, from.dtype, from.shape, from.rank, &to);
    if (!copy || !to.count) return copy;
    size_t written = rx_first_unwritten(tensor) * rx_dtype_bytes(from.dtype);
    memcpy(to.data, from.data, written);
    memset((char *)to.data + written, 0, rx_tensor_bytes(&to) - written);
    rx_storage_of(copy)->written = written;
    return copy;
}

rx_run_value *rx_snapshot(rx_run *run, rx_run_value *value) {
    if (value->kind == RX_R_TENSOR) return copy_tensor(run, value);
    if (value->kind != RX_R_TUPLE) return value;
    rx_run_value **fields = rx_value_array(run, value->count);
    for (uint32_t i = 0; i < value->count; i++)
        if (!(fields[i] = rx_snapshot(run, value->fields[i]))) return NULL;
    return rx_new_compound(run, RX_R_TUPLE, (rx_run_values){fields, value->count});
}

rx_tensor rx_elements_of(const rx_run_value *tensor) {
    char *bytes = rx_storage_of(tensor)->bytes;
    return (rx_tensor){tensor->dtype, tensor->count, tensor->dims, (size_t)tensor->tensor.elements,
                       bytes ? bytes + tensor->tensor.offset : NULL};
}

size_t rx_first_unwritten(const rx_run_value *tensor) {
    size_t start = tensor->tensor.offset, end = start + (size_t)rx_value_bytes(tensor);
    return (rx_storage_first_unwritten(rx_storage_of(tensor), start, end) - start) /
           rx_dtype_bytes(tensor->dtype);
}

bool rx_require_written(rx_run *run, const rx_run_value *value, const char *label) {
    for (uint32_t i = 0; value->kind == RX_R_TUPLE && i < value->count; i++)
        if (!rx_require_written(run, value->fields[i], label)) return false;
    if (value->kind != RX_R_TENSOR) return true;
    if (!rx_storage_of(value)->bytes) return rx_stop_dry_run(run);
    size_t first = rx_first_unwritten(value);
    return first == value->tensor.elements ||
           rx_run_fail(run, RX_E_RUN_UNWRITTEN, "nothing has written the element %s of %s",
                       rx_position_text(&run->cx.scratch, value->dims, value->count, first), label);
}

uint64_t rx_value_bytes(const rx_run_value *value) {
    if (value->kind == RX_R_STORAGE) return value->size;
    if (value->kind == RX_R_TENSOR) return value->tensor.elements * rx_dtype_bytes(value->dtype);
    uint64_t bytes = 0;
    for (uint32_t i = 0; value->kind == RX_R_TUPLE && i < value->count; i++)
        bytes += rx_value_bytes(value->fields[i]);
    return bytes;
}

const rx_sinfo *rx_value_sinfo(rx_context *cx, const rx_run_value *value) {
    if (value->kind == RX_R_SCALAR)
        return rx_sinfo_prim(cx, value->dtype, rx_scalar_dim(cx, value->scalar));
    if (value->kind == RX_R_TUPLE) {
        const rx_sinfo **fields = RX_NEW_ARRAY(&cx->scratch, const rx_sinfo *, value->count);
        for (uint32_t i = 0; i < value->count; i++)
            fields[i] = rx_value_sinfo(cx, value->fields[i]);
        return rx_sinfo_tuple(cx, fields, value->count);
    }
    if (value->kind != RX_R_TENSOR && value->kind != RX_R_SHAPE) return rx_sinfo_object(cx);
    const rx_dim **dims = RX_NEW_ARRAY(&cx->scratch, const rx_dim *, value->count + 1);
    for (uint32_t i = 0; i < value->count; i++) dims[i] = rx_dim_int(cx, value->dims[i]);
    int32_t rank = (int32_t)value->count;
    return value->kind == RX_R_SHAPE ? rx_sinfo_shape(cx, rank, dims)
                                     : rx_sinfo_tensor(cx, value->dtype, rank, dims, NULL);
}

#include "ir/tensor.h"

bool rx_tensor_init(rx_tensor *tensor, rx_dtype dtype, uint32_t rank, const int64_t *shape) {
    size_t count = 1, bytes;
    bool overflows = false, is_empty = false;
    for (uint32_t i = 0; i < rank; i++) {
        if (shape[i] < 0) return false;
        is_empty |= shape[i] == 0;
        overflows |= __builtin_mul_overflow(count, (uint64_t)shape[i], &count);
    }
    overflows |= __builtin_mul_overflow(count, rx_dtype_bytes(dtype), &bytes);
    *tensor = (rx_tensor){.dtype = dtype, .rank = rank, .shape = shape, .count = count};
    return is_empty || !overflows;
}

rx_tensor *rx_tensor_new(rx_arena *arena, rx_dtype dtype, uint32_t rank, const int64_t *shape) {
    rx_tensor *tensor = RX_NEW(arena, rx_tensor);
    if (!rx_tensor_init(tensor, dtype, rank, RX_COPY(arena, shape, rank))) return NULL;
    tensor->data = rx_alloc_zeroed(arena, tensor->count, rx_dtype_bytes(dtype));
    return tensor;
}

const rx_sinfo *rx_tensor_sinfo(rx_context *cx, const rx_tensor *tensor) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    const rx_dim **dims = rx_alloc_array(&cx->scratch, tensor->rank, sizeof *dims);
    for (uint32_t i = 0; i < tensor->rank; i++) dims[i] = rx_dim_int(cx, tensor->shape[i]);
    const rx_sinfo *sinfo = rx_sinfo_tensor(cx, tensor->dtype, (int32_t)tensor->rank, dims, NULL);
    rx_arena_restore(&cx->scratch, mark);
    return sinfo;
}

bool rx_tensors_identical(const rx_tensor *a, const rx_tensor *b) {
    if (a->dtype != b->dtype || a->rank != b->rank) return false;
    for (uint32_t i = 0; i < a->rank; i++) {
        if (a->shape[i] != b->shape[i]) return false;
    }
    return a->data == b->data || memcmp(a->data, b->data, rx_tensor_bytes(a)) == 0;
}

rx_attr rx_tensor_item(const rx_tensor *tensor, size_t index) {
    if (rx_dtype_is_real(tensor->dtype)) return rx_attr_float(rx_tensor_real(tensor, index));
    int64_t value = rx_tensor_int(tensor, index);
    return tensor->dtype == RX_BOOL ? rx_attr_bool(value) : rx_attr_int(value);
}

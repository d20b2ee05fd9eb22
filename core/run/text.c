#include "run/text.h"

#include "doc/literal.h"
#include "run/symbols.h"

static void write_list(rx_buffer *out, const int64_t *items, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (i) rx_write(out, ", ");
        rx_write_int(out, items[i]);
    }
}

const char *rx_extents_text(rx_arena *arena, const int64_t *dims, uint32_t count) {
    rx_buffer text = {.arena = arena};
    rx_write_char(&text, '(');
    write_list(&text, dims, count);
    rx_write(&text, count == 1 ? ",)" : ")");
    return rx_buffer_text(&text);
}

const char *rx_position_text(rx_arena *arena, const int64_t *dims, uint32_t count, size_t flat) {
    int64_t *indices = RX_NEW_ARRAY(arena, int64_t, count);
    for (uint32_t i = count; i--; flat /= (size_t)dims[i]) indices[i] = (int64_t)flat % dims[i];
    rx_buffer text = {.arena = arena};
    rx_write_char(&text, '[');
    write_list(&text, indices, count);
    rx_write_char(&text, ']');
    return rx_buffer_text(&text);
}

const char *rx_bytes_text(rx_arena *arena, uint64_t bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = 0;
    while (bytes >> 10 * unit >= 1024) unit++;
    unsigned tenths = (unsigned)((double)bytes / (double)(1ULL << 10 * unit) * 10 + 0.5);
    return tenths % 10 ? rx_format(arena, "%u.%u %s", tenths / 10, tenths % 10, units[unit])
                       : rx_format(arena, "%u %s", tenths / 10, units[unit]);
}

const char *rx_run_kind_text(rx_run_kind kind) {
    static const char *const texts[] = {
        [RX_R_ANY] = "a value",       [RX_R_NULL] = "the null object",
        [RX_R_TENSOR] = "a tensor",   [RX_R_SHAPE] = "a shape",
        [RX_R_SCALAR] = "a scalar",   [RX_R_STRING] = "a string",
        [RX_R_DTYPE] = "a dtype",     [RX_R_TUPLE] = "a tuple",
        [RX_R_STORAGE] = "a storage", [RX_R_EXTERN] = "a packed function",
        [RX_R_KERNEL] = "a kernel",   [RX_R_FUNCTION] = "a function",
        [RX_R_CLOSURE] = "a closure"};
    return texts[kind];
}

const char *rx_value_description(rx_arena *arena, const rx_run_value *value) {
    switch (value->kind) {
    case RX_R_TENSOR:
        return rx_format(arena, "a tensor of shape %s and dtype %s",
                         rx_extents_text(arena, value->dims, value->count),
                         rx_dtype_text(arena, value->dtype));
    case RX_R_SHAPE:
        return rx_format(arena, "the shape %s", rx_extents_text(arena, value->dims, value->count));
    case RX_R_SCALAR:
        return rx_format(arena, "a scalar of dtype %s", rx_dtype_text(arena, value->dtype));
    case RX_R_TUPLE: return rx_format(arena, "a tuple of %u", value->count);
    case RX_R_STORAGE:
        return rx_format(arena, "a storage of %s", rx_bytes_text(arena, value->size));
    default: return rx_run_kind_text(value->kind);
    }
}

void rx_write_scalar(rx_buffer *out, rx_kernel_scalar scalar) {
    if (rx_dtype_is_real(scalar.dtype))
        rx_write_float_as(out, scalar.real, scalar.dtype);
    else if (scalar.dtype == RX_BOOL)
        rx_write(out, scalar.integer ? "True" : "False");
    else if (rx_dtype_kind_of(scalar.dtype) == RX_KIND_UINT)
        rx_write_format(out, "%llu", (unsigned long long)scalar.integer);
    else
        rx_write_int(out, scalar.integer);
}

enum { MOST_SHOWN_WHOLE = 1000, SHOWN_AT_EACH_END = 3, MOST_BYTES = 1 << 16 };

/* The `count` elements from `first` on, which share their indices before `axis`. */
static void write_rows(rx_buffer *out, const rx_tensor *tensor, uint32_t axis, size_t first,
                       size_t count) {
    if (axis == tensor->rank) {
        rx_write_scalar(out, rx_scalar_at(tensor, first));
        return;
    }
    size_t extent = count ? (size_t)tensor->shape[axis] : 0;
    rx_write_char(out, '[');
    for (size_t i = 0; i < extent; i++) {
        if (i) rx_write(out, ", ");
        if (out->length > MOST_BYTES) {
            rx_write(out, "...");
            break;
        }
        if (tensor->count > MOST_SHOWN_WHOLE && i == SHOWN_AT_EACH_END && extent > 2 * i) {
            rx_write(out, "..., ");
            i = extent - i;
        }
        write_rows(out, tensor, axis + 1, first + i * (count / extent), count / extent);
    }
    rx_write_char(out, ']');
}

void rx_write_run_value(rx_buffer *out, const rx_run_value *value) {
    rx_tensor tensor;
    switch (value->kind) {
    case RX_R_NULL: rx_write(out, "None"); return;
    case RX_R_SCALAR: rx_write_scalar(out, value->scalar); return;
    case RX_R_STRING: rx_write_bytes(out, value->string->text, value->string->length); return;
    case RX_R_DTYPE: rx_write_dtype(out, value->dtype); return;
    case RX_R_TENSOR:
        tensor = rx_elements_of(value);
        write_rows(out, &tensor, 0, 0, tensor.count);
        return;
    case RX_R_SHAPE:
        rx_write_char(out, '[');
        write_list(out, value->dims, value->count);
        rx_write_char(out, ']');
        return;
    case RX_R_TUPLE:
        rx_write_char(out, '(');
        for (uint32_t i = 0; i < value->count && out->length <= MOST_BYTES; i++) {
            if (i) rx_write(out, ", ");
            rx_write_run_value(out, value->fields[i]);
        }
        rx_write_char(out, ')');
        return;
    default: rx_write_format(out, "<%s>", rx_run_kind_text(value->kind));
    }
}

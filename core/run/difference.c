#include "run/difference.h"

#include <math.h>

#include "run/symbols.h"
#include "run/text.h"

typedef struct {
    rx_arena *arena;
    double tolerance;
    rx_value_difference found;
} comparison;

static double distance(rx_kernel_scalar a, rx_kernel_scalar b) {
    double x = rx_scalar_real(a), y = rx_scalar_real(b);
    if (!rx_dtype_is_real(a.dtype)) return a.integer == b.integer ? 0 : fmax(1, fabs(x - y));
    if (x == y || (isnan(x) && isnan(y))) return 0;
    return isfinite(x) && isfinite(y) ? fabs(x - y) : INFINITY;
}

static const char *scalar_text(rx_arena *arena, rx_kernel_scalar scalar) {
    rx_buffer text = {.arena = arena};
    rx_write_scalar(&text, scalar);
    return rx_buffer_text(&text);
}

static double mean_size(const rx_tensor *tensor) {
    double sum = 0;
    for (size_t i = 0; i < tensor->count; i++) {
        double size = fabs(rx_tensor_real(tensor, i));
        if (isfinite(size)) sum += size / (double)tensor->count;
    }
    return sum;
}

static void compare_elements(comparison *it, const rx_tensor *a, const rx_tensor *b,
                             const char *path) {
    if (!a->count || memcmp(a->data, b->data, rx_tensor_bytes(a)) == 0) return;
    double tolerance = !rx_dtype_is_real(a->dtype)    ? 0
                       : it->tolerance >= 0           ? it->tolerance
                       : rx_dtype_bits(a->dtype) < 32 ? 1e-2
                                                      : 1e-4;
    double floor_size = mean_size(a) + 0.01;
    rx_value_difference *found = &it->found;
    size_t worst = a->count;
    for (size_t i = 0; i < a->count; i++) {
        rx_kernel_scalar x = rx_scalar_at(a, i);
        double size = distance(x, rx_scalar_at(b, i));
        bool is_within = size == 0 || (isfinite(size) &&
                                       size <= tolerance * (fabs(rx_scalar_real(x)) + floor_size));
        if (is_within == found->is_within_tolerance ? size <= found->size : is_within) continue;
        found->is_within_tolerance = is_within;
        found->size = size;
        worst = i;
    }
    if (worst == a->count) return;
    found->path = rx_format(it->arena, "%s%s", path,
                            a->rank ? rx_position_text(it->arena, a->shape, a->rank, worst) : "");
    found->a = scalar_text(it->arena, rx_scalar_at(a, worst));
    found->b = scalar_text(it->arena, rx_scalar_at(b, worst));
}

static bool have_one_form(const rx_run_value *a, const rx_run_value *b) {
    if (a->kind != b->kind || a->kind >= RX_R_STORAGE || a->count != b->count) return false;
    if (a->kind == RX_R_SCALAR) return rx_dtype_is_real(a->dtype) == rx_dtype_is_real(b->dtype);
    if (a->kind == RX_R_STRING) return rx_name_compare(a->string, b->string) == 0;
    return a->dtype == b->dtype &&
           (a->fields || memcmp(a->dims, b->dims, a->count * sizeof *a->dims) == 0);
}

static rx_tensor elements_of(const rx_run_value *value) {
    if (value->kind == RX_R_TENSOR) return rx_elements_of(value);
    rx_dtype held_as = rx_dtype_is_real(value->dtype) ? RX_FLOAT64 : RX_INT64;
    return (rx_tensor){.dtype = held_as, .count = 1, .data = (void *)&value->scalar.integer};
}

static void compare(comparison *it, const rx_run_value *a, const rx_run_value *b,
                    const char *path) {
    if (!have_one_form(a, b)) {
        it->found = (rx_value_difference){
            false, path,    rx_value_description(it->arena, a), rx_value_description(it->arena, b),
            true,  INFINITY};
    } else if (a->kind == RX_R_TENSOR || a->kind == RX_R_SCALAR) {
        rx_tensor x = elements_of(a), y = elements_of(b);
        compare_elements(it, &x, &y, path);
    }
    for (uint32_t i = 0; a->kind == RX_R_TUPLE && !it->found.is_of_form && i < a->count; i++)
        compare(it, a->fields[i], b->fields[i], rx_format(it->arena, "%s[%u]", path, i));
}

rx_value_difference rx_compare_values(rx_arena *arena, const rx_run_value *a, const rx_run_value *b,
                                      double tolerance) {
    comparison it = {arena, tolerance, {.is_within_tolerance = true}};
    compare(&it, a, b, "result");
    return it.found;
}

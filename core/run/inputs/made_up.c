#include "run/inputs/made_up.h"

#include <math.h>

#include "run/convert.h"
#include "run/executor/simd/vector.h"
#include "run/fault.h"
#include "sinfo/describe.h"

enum { INTEGER_CHOICES = 10, CHUNK = 1024 };

/* A counter is hashed, so any element can be made without those before it, four at a time. */
static inline rx_u32v scramble_lanes(rx_u32v x) {
    x = (x ^ x >> 16) * 0x7FEB352DU;
    x = (x ^ x >> 15) * 0x846CA68BU;
    return x ^ x >> 16;
}

static uint32_t scramble(uint32_t x) { return scramble_lanes(rx_u32_splat(x))[0]; }

static uint32_t substream(uint32_t stream, uint32_t index) {
    return scramble(scramble(stream) + index + 1);
}

/* From 0 up to 1. */
static inline rx_f32v uniform(rx_u32v counters) {
    return __builtin_convertvector((rx_i32v)(scramble_lanes(counters) >> 8), rx_f32v) * 0x1p-24F;
}

/* How many of its elements one element of a product sums over, at most, going by its shape. */
static double fan_in(const rx_tensor *weight) {
    if (weight->rank < 2 || !weight->count) return 1;
    int64_t first = weight->shape[0], rest = (int64_t)weight->count / first;
    return (double)(weight->rank == 2 && first > rest ? first : rest);
}

static void fill_reals(rx_tensor *tensor, uint32_t start, rx_making making) {
    float reach = making.is_weight ? (float)fmin(1, sqrt(3 / fan_in(tensor))) : 1;
    float low = making.need->is_positive ? 0.25F : -reach;
    float width = making.need->is_positive ? 0.75F : 2 * reach;
    rx_f32v chunk[CHUNK / 4];
    rx_u32v counters = start + (rx_u32v){0, 1, 2, 3};
    for (size_t done = 0; done < tensor->count; done += CHUNK) {
        rx_tensor part = {tensor->dtype, .count = tensor->count - done,
                          .data = rx_tensor_element(tensor, done)};
        if (part.count > CHUNK) part.count = CHUNK;
        for (size_t i = 0; 4 * i < part.count; i++, counters += 4)
            chunk[i] = low + width * uniform(counters);
        rx_convert_elements(&part, &(rx_tensor){RX_FLOAT32, .data = chunk});
    }
}

static const int64_t *asked_size(const rx_run *run, const rx_name *name) {
    for (size_t i = 0; i < run->options.size_count; i++)
        if (run->options.sizes[i].name == name) return &run->options.sizes[i].value;
    return NULL;
}

static const rx_dim *size_of(void *state, const rx_dim *symbol) {
    rx_run *run = state;
    const rx_kernel_scalar *known = rx_value_of_symbol(run, symbol->symbol);
    return known ? rx_scalar_dim(&run->cx, *known) : NULL;
}

static int64_t count_choices(rx_run *run, rx_dtype dtype, const rx_need *need) {
    int64_t choices = INTEGER_CHOICES;
    if (need->bound) {
        const rx_dim *bound = rx_dim_substitute(&run->cx, need->bound, size_of, run);
        choices = bound && rx_dim_is_int(bound) && bound->integer > 0 ? bound->integer : 1;
    }
    uint32_t bits =
        dtype == RX_BOOL ? 1 : rx_dtype_bits(dtype) - (rx_dtype_kind_of(dtype) == RX_KIND_INT);
    return bits < 32 && choices > 1LL << bits ? 1LL << bits : choices;
}

static void fill(rx_run *run, rx_tensor *tensor, rx_making making) {
    uint32_t start = substream(making.stream, run->options.seed);
    if (!tensor->count) return;
    if (making.is_zero) {
        memset(tensor->data, 0, rx_tensor_bytes(tensor));
    } else if (rx_dtype_is_real(tensor->dtype)) {
        fill_reals(tensor, start, making);
    } else {
        int64_t end = count_choices(run, tensor->dtype, making.need);
        int64_t low = making.need->is_positive && end > 1;
        for (size_t i = 0; i < tensor->count; i++)
            rx_tensor_set_int(tensor, i, low + scramble(start + (uint32_t)i) % (end - low));
    }
}

void rx_settle_symbol(void *state, rx_symbol *symbol) {
    rx_run *run = state;
    if (rx_value_of_symbol(run, symbol)) return;
    const int64_t *asked = asked_size(run, symbol->name);
    int64_t size = asked ? *asked : symbol->dtype == RX_BOOL ? 1 : RX_DEFAULT_SIZE;
    rx_give_symbol(run, symbol,
                   rx_dtype_is_real(symbol->dtype)
                       ? (rx_kernel_scalar){symbol->dtype, .real = (double)size}
                       : (rx_kernel_scalar){symbol->dtype, .integer = size});
}

static rx_run_value *make_shape(rx_run *run, const rx_sinfo *sinfo) {
    if (sinfo->shape_var) sinfo = sinfo->shape_var->sinfo;
    for (int32_t i = 0; sinfo->dims && i < sinfo->rank; i++)
        rx_dim_visit_symbols(sinfo->dims[i], rx_settle_symbol, run);
    if (sinfo->dims) return rx_evaluate_shape(run, sinfo->dims, (uint32_t)sinfo->rank);
    rx_run_value *shape =
        rx_new_value(run, RX_R_SHAPE, sinfo->rank < 0 ? 1 : (uint32_t)sinfo->rank);
    for (uint32_t i = 0; shape && i < shape->count; i++) shape->dims[i] = RX_DEFAULT_SIZE;
    return shape;
}

static rx_run_value *make_tensor(rx_run *run, const rx_sinfo *sinfo, rx_making making) {
    enum { WORK_PER_CONVERSION = 10 };
    const rx_sinfo *pattern = making.need->pattern ? making.need->pattern : making.need->likeness;
    if (!pattern || pattern->kind != RX_S_TENSOR) pattern = sinfo;
    rx_dtype dtype = sinfo->dtype ? sinfo->dtype : pattern->dtype;
    if (dtype == RX_VOID) dtype = making.need->bound ? RX_INT64 : RX_FLOAT32;
    bool is_own = sinfo->dims || sinfo->shape_var || pattern->rank < 0 ||
                  (sinfo->rank >= 0 && sinfo->rank != pattern->rank);
    const rx_run_value *shape = make_shape(run, is_own ? sinfo : pattern);
    rx_tensor elements;
    rx_run_value *tensor =
        shape ? rx_new_filled(run, dtype, shape->dims, shape->count, &elements) : NULL;
    if (!tensor) return NULL;
    if (dtype != RX_FLOAT32 && !rx_run_spend(run, (uint64_t)elements.count * WORK_PER_CONVERSION))
        return NULL;
    fill(run, &elements, making);
    return tensor;
}

static rx_run_value *make_scalar(rx_run *run, const rx_sinfo *sinfo, rx_making making) {
    const rx_dim *value = sinfo->value;
    rx_kernel_scalar scalar;
    if (!rx_dtype_has_elements(sinfo->dtype))
        return rx_run_fail(run, RX_E_RUN_INPUT, "no value can be made up for %s",
                           rx_sinfo_text(&run->cx, sinfo));
    bool is_free = !value || (value->kind == RX_DIM_SYMBOL && !rx_dtype_is_integer(value->dtype) &&
                              !asked_size(run, value->symbol->name));
    if (!is_free) {
        rx_dim_visit_symbols(value, rx_settle_symbol, run);
        return rx_evaluate_dim(run, value, &scalar) ? rx_new_scalar(run, scalar) : NULL;
    }
    rx_tensor one = {.dtype = sinfo->dtype, .count = 1, .data = &(int64_t){0}};
    fill(run, &one, making);
    return rx_new_scalar(run, rx_scalar_at(&one, 0));
}

static rx_run_value *make_tuple(rx_run *run, const rx_sinfo *sinfo, rx_making making) {
    rx_run_value **fields = rx_value_array(run, sinfo->count);
    for (uint32_t i = 0; i < sinfo->count; i++) {
        rx_making field = {rx_field_need(making.need, i), substream(making.stream, i),
                           making.is_weight || i > 0, false};
        if (!(fields[i] = rx_make_up(run, sinfo->fields[i], field))) return NULL;
    }
    return rx_new_compound(run, RX_R_TUPLE, (rx_run_values){fields, sinfo->count});
}

double rx_least_bytes(rx_run *run, const rx_sinfo *sinfo) {
    double bytes = sinfo->kind == RX_S_TENSOR ? rx_dtype_bytes(sinfo->dtype) : 0;
    const rx_run_value *shape = bytes > 0 ? make_shape(run, sinfo) : NULL;
    for (uint32_t i = 0; shape && sinfo->dims && i < shape->count; i++)
        bytes *= (double)shape->dims[i];
    for (uint32_t i = 0; sinfo->kind == RX_S_TUPLE && i < sinfo->count; i++)
        bytes += rx_least_bytes(run, sinfo->fields[i]);
    return bytes;
}

rx_run_value *rx_make_up(rx_run *run, const rx_sinfo *sinfo, rx_making making) {
    if (sinfo->kind == RX_S_OBJECT && making.need->pattern) sinfo = making.need->pattern;
    switch (sinfo->kind) {
    case RX_S_TENSOR: return make_tensor(run, sinfo, making);
    case RX_S_SHAPE:
        return make_shape(run, making.need->pattern && !sinfo->dims ? making.need->pattern : sinfo);
    case RX_S_PRIM: return make_scalar(run, sinfo, making);
    case RX_S_TUPLE: return make_tuple(run, sinfo, making);
    case RX_S_OBJECT: return rx_new_value(run, RX_R_NULL, 0);
    default:
        return rx_run_fail(run, RX_E_RUN_INPUT, "no value can be made up for %s",
                           rx_sinfo_text(&run->cx, sinfo));
    }
}

/* Comparing tensor constants, exactly. Each is written in the text or is bytes from metadata. */
#include <math.h>

#include "equal/state.h"
#include "support/buffer.h"

typedef RX_VEC(rx_value) elements;

static void add_written(rx_arena *arena, elements *list, const rx_value *data) {
    if (!rx_value_is_sequence(data)) {
        RX_PUSH(arena, *list, *data);
        return;
    }
    for (uint32_t i = 0; i < data->count; i++) add_written(arena, list, &data->items[i]);
}

/* An IEEE number of `bits` bits, `fraction_bits` of them after the point. */
static double decode_float(uint64_t word, int bits, int fraction_bits) {
    int all_ones = (1 << (bits - 1 - fraction_bits)) - 1;
    int exponent = (int)(word >> fraction_bits) & all_ones;
    uint64_t one = (uint64_t)1 << fraction_bits, fraction = word & (one - 1);
    double magnitude = exponent == all_ones
                           ? (fraction ? NAN : INFINITY)
                           : ldexp((double)(exponent ? one + fraction : 2 * fraction),
                                   exponent - all_ones / 2 - fraction_bits);
    return word >> (bits - 1) ? -magnitude : magnitude;
}

/* False for a dtype whose bytes we cannot read. */
static bool add_stored(rx_arena *arena, elements *list, const rx_name *bytes, rx_dtype dtype) {
    int bits = (int)rx_dtype_bits(dtype);
    rx_dtype_kind kind = rx_dtype_kind_of(dtype);
    bool is_float = rx_dtype_is_float(dtype);
    if (rx_dtype_lanes(dtype) != 1 || bits < (is_float ? 16 : 8) || bits > 64 ||
        (bits & (bits - 1)) || !(is_float || rx_dtype_is_integer(dtype) || dtype == RX_BOOL))
        return false;
    int fraction_bits = kind == RX_KIND_BFLOAT ? 7 : bits == 16 ? 10 : bits == 32 ? 23 : 52;
    uint32_t size = (uint32_t)bits / 8;
    for (uint32_t at = 0; at + size <= bytes->length; at += size) {
        uint64_t word = 0, sign = kind == RX_KIND_INT ? (uint64_t)1 << (bits - 1) : 0;
        for (uint32_t i = 0; i < size; i++) word |= (uint64_t)(uint8_t)bytes->text[at + i] << 8 * i;
        rx_value element = {.kind = dtype == RX_BOOL ? RX_V_BOOL : RX_V_INT,
                            .integer = (int64_t)((word ^ sign) - sign)};
        if (is_float)
            element =
                (rx_value){.kind = RX_V_FLOAT, .real = decode_float(word, bits, fraction_bits)};
        RX_PUSH(arena, *list, element);
    }
    return true;
}

static bool is_stored(const rx_expr *expr) { return expr->constant->data.kind == RX_V_STRING; }

static bool read_elements(rx_arena *arena, elements *list, const rx_expr *expr) {
    const rx_value *data = &expr->constant->data;
    if (is_stored(expr)) return add_stored(arena, list, data->string, expr->sinfo->dtype);
    add_written(arena, list, data);
    return true;
}

static bool same_elements(rx_comparer *c, const rx_step *at, elements a, elements b) {
    if (!rx_same_count(c, at, a.count, b.count, "element")) return false;
    double tolerance = c->tolerance;
    c->tolerance = 0;
    bool same = true;
    for (uint32_t i = 0; same && i < a.count; i++) {
        rx_step element = rx_step_named(at, a.count > 1 ? "element" : NULL, i);
        same = rx_same_attribute(c, &element, &a.items[i], &b.items[i]);
    }
    c->tolerance = tolerance;
    return same;
}

bool rx_same_constant(rx_comparer *c, const rx_step *at, const rx_expr *a, const rx_expr *b) {
    if (a->constant->is_omitted || b->constant->is_omitted) {
        c->result.uncompared++;
        return true;
    }
    if (!rx_same_sinfo(c, at, a->sinfo, b->sinfo)) return false;

    /* A stored constant may be large and used many times. */
    bool both_stored = is_stored(a) && is_stored(b);
    const rx_name *a_bytes = a->constant->data.string, *b_bytes = b->constant->data.string;
    if (both_stored && (rx_map_get(&c->equal_bytes, a_bytes) == b_bytes ||
                        rx_name_compare(a_bytes, b_bytes) == 0)) {
        rx_map_put(c->arena, &c->equal_bytes, a_bytes, b_bytes);
        return true;
    }
    elements a_list = {0}, b_list = {0};
    bool is_read = read_elements(c->arena, &a_list, a) && read_elements(c->arena, &b_list, b);
    if (is_read && !same_elements(c, at, a_list, b_list)) return false;
    if (both_stored) return rx_differ(c, at, "a constant", "one with other bytes");
    c->result.uncompared += !is_read;
    return true;
}

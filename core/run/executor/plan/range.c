/* Interval arithmetic on terms, and the types of lanes that hold each dtype. */
#include "arith/checked.h"
#include "run/executor/plan/term.h"
#include "support/element.h"

rx_lane_type rx_lane_type_of(rx_dtype dtype) {
    uint32_t bits = rx_dtype_bits(dtype);
    if (rx_dtype_is_real(dtype)) return bits == 64 ? RX_F64 : RX_F32;
    bool is_unsigned = rx_dtype_kind_of(dtype) == RX_KIND_UINT;
    if (bits > 32) return is_unsigned ? RX_U64 : RX_I64;
    return is_unsigned && bits == 32 ? RX_U32 : RX_I32;
}

rx_dtype rx_dtype_of_lane(rx_lane_type type) {
    static const rx_dtype dtypes[RX_LANE_TYPE_COUNT] = {
        RX_INT32,   RX_DTYPE(RX_KIND_UINT, 32, 1),
        RX_INT64,   RX_DTYPE(RX_KIND_UINT, 64, 1),
        RX_FLOAT32, RX_FLOAT64,
    };
    return dtypes[type];
}

rx_term_range rx_range_of_dtype(rx_dtype dtype) {
    if (rx_dtype_kind_of(dtype) == RX_KIND_BOOL) return (rx_term_range){0, 1};
    bool is_signed = rx_dtype_kind_of(dtype) == RX_KIND_INT;
    uint32_t bits = rx_dtype_bits(dtype) - is_signed;
    int64_t most = bits >= 63 ? INT64_MAX : ((int64_t)1 << bits) - 1;
    return (rx_term_range){is_signed ? -most - 1 : 0, most};
}

static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }

static rx_term_range hull(rx_term_range a, rx_term_range b) {
    return (rx_term_range){lesser(a.least, b.least), greater(a.most, b.most)};
}

rx_term_range rx_range_add_times(rx_term_range a, int64_t factor, rx_term_range b) {
    int64_t low, high;
    bool fits = rx_mul_fits(factor, factor < 0 ? b.most : b.least, &low) &&
                rx_mul_fits(factor, factor < 0 ? b.least : b.most, &high) &&
                rx_add_fits(a.least, low, &low) && rx_add_fits(a.most, high, &high);
    return fits ? (rx_term_range){low, high} : RX_ANY_INT64;
}

static rx_term_range times(rx_term_range a, int64_t factor) {
    return rx_range_add_times((rx_term_range){0, 0}, factor, a);
}

/* `b` is positive. */
static rx_term_range quotient(rx_term_range a, rx_term_range b) {
    return (rx_term_range){rx_floor_div(a.least, a.least < 0 ? b.least : b.most),
                           rx_floor_div(a.most, a.most < 0 ? b.most : b.least)};
}

static rx_term_range of_binary(rx_primitive primitive, rx_term_range a, rx_term_range b) {
    bool is_count = b.least == b.most && b.least >= 0 && b.least < 32;
    int64_t power = is_count ? (int64_t)1 << b.least : 0;
    switch (primitive) {
    case RX_P_ADD: return rx_range_add_times(a, 1, b);
    case RX_P_SUB: return rx_range_add_times(a, -1, b);
    case RX_P_MUL: return hull(times(a, b.least), times(a, b.most));
    case RX_P_DIV: return a.least >= 0 && b.least > 0 ? quotient(a, b) : RX_ANY_INT64;
    case RX_P_FLOORDIV: return b.least > 0 ? quotient(a, b) : RX_ANY_INT64;
    case RX_P_MOD:
        return b.least > 0 ? (rx_term_range){a.least < 0 ? 1 - b.most : 0, b.most - 1}
                           : RX_ANY_INT64;
    case RX_P_FLOORMOD: return b.least > 0 ? (rx_term_range){0, b.most - 1} : RX_ANY_INT64;
    case RX_P_MIN: return (rx_term_range){lesser(a.least, b.least), lesser(a.most, b.most)};
    case RX_P_MAX: return (rx_term_range){greater(a.least, b.least), greater(a.most, b.most)};
    case RX_P_AND:
        if (a.least < 0 && b.least < 0) return RX_ANY_INT64;
        return (rx_term_range){
            0, lesser(a.least < 0 ? INT64_MAX : a.most, b.least < 0 ? INT64_MAX : b.most)};
    case RX_P_OR:
    case RX_P_XOR:
        if (a.least < 0 || b.least < 0) return RX_ANY_INT64;
        return (rx_term_range){0, INT64_MAX >> (__builtin_clzll(a.most | b.most | 1) - 1)};
    case RX_P_SHIFT_LEFT: return is_count ? times(a, power) : RX_ANY_INT64;
    case RX_P_SHIFT_RIGHT:
        return is_count ? quotient(a, (rx_term_range){power, power}) : RX_ANY_INT64;
    case RX_P_SELECT: return hull(a, b);
    default: return RX_ANY_INT64;
    }
}

static rx_term_range of_operation(const rx_plan_term *term) {
    if (term->primitive >= RX_P_EQ && term->primitive <= RX_P_LE) return (rx_term_range){0, 1};
    if (term->primitive == RX_P_ENCODE) {
        uint32_t bits = rx_dtype_bits((rx_dtype)term->operands[1]->constant);
        return rx_range_of_dtype(RX_DTYPE(RX_KIND_UINT, bits, 1));
    }
    for (uint32_t i = 0; i < term->count; i++) {
        const rx_plan_term *operand = term->operands[i];
        if (rx_lane_is_real(operand->type) || (operand->type == RX_U64 && operand->range.least < 0))
            return RX_ANY_INT64;
    }
    if (term->count > 1)
        return of_binary(term->primitive, term->operands[0]->range, term->operands[1]->range);
    return term->primitive >= RX_P_COPY ? term->operands[0]->range : (rx_term_range){0, 64};
}

/* As if its type did not wrap. */
static rx_term_range exact_range(const rx_plan_term *term) {
    rx_term_range range = {term->constant, term->constant};
    switch (term->kind) {
    case RX_TERM_CONSTANT: return range;
    case RX_TERM_SUM:
        for (uint32_t i = 0; i < term->count; i++)
            range = rx_range_add_times(range, term->factors[i], term->operands[i]->range);
        return range;
    case RX_TERM_TEST: return (rx_term_range){0, 1};
    case RX_TERM_OPERATION: return of_operation(term);
    case RX_TERM_CHOICE: return hull(term->operands[0]->range, term->operands[1]->range);
    case RX_TERM_CHECKED: return (rx_term_range){0, greater(term->operands[1]->range.most, 1) - 1};
    case RX_TERM_NONZERO: return term->operands[0]->range;
    case RX_TERM_ELEMENT: {
        uint32_t bytes = rx_dtype_bytes(term->view->dtype);
        return bytes < 4 ? rx_range_of_dtype(RX_DTYPE(RX_KIND_UINT, 8 * bytes, 1)) : RX_ANY_INT64;
    }
    default: return RX_ANY_INT64;
    }
}

rx_term_range rx_range_of_term(const rx_plan_term *term) {
    if (rx_lane_is_real(term->type)) return RX_ANY_INT64;
    rx_term_range range = exact_range(term), all = rx_range_of_dtype(rx_dtype_of_lane(term->type));
    if (rx_range_within(range, all)) return range;
    return term->type == RX_U64 ? RX_ANY_INT64 : all;
}

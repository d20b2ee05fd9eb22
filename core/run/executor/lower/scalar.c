/* TVM's arithmetic for each dtype, in terms of the primitives. As in TVM, float16 rounds after each
 * operation, and the other narrow floats only when they are cast to or stored. */
#include "run/executor/lower/state.h"
#include "support/element.h"

static rx_plan_term *apply(rx_planner *planner, rx_primitive primitive, rx_plan_term *a,
                           rx_plan_term *b) {
    return rx_term_apply(planner, primitive, a, b, NULL);
}

static rx_plan_term *number(rx_planner *planner, double value, rx_lane_type type) {
    return rx_lane_is_real(type) ? rx_term_real(planner, value, type)
                                 : rx_term_integer(planner, (int64_t)value, type);
}

static bool fits(const rx_plan_term *integer, rx_dtype dtype) {
    return (integer->type != RX_U64 || integer->range.least >= 0) &&
           rx_range_within(integer->range, rx_range_of_dtype(dtype));
}

static rx_plan_term *wrap(rx_planner *planner, rx_plan_term *integer, rx_dtype dtype) {
    if (fits(integer, dtype)) return integer;
    rx_lane_type type = rx_lane_type_of(dtype);
    integer = rx_term_cast(planner, integer, type);
    uint32_t spare = 8 * rx_lane_bytes(type) - rx_dtype_bits(dtype);
    if (!spare) return integer;
    if (rx_dtype_kind_of(dtype) != RX_KIND_INT)
        return apply(planner, RX_P_AND, integer,
                     rx_term_integer(planner, rx_range_of_dtype(dtype).most, type));
    rx_plan_term *count = rx_term_integer(planner, spare, type);
    return apply(planner, RX_P_SHIFT_RIGHT, apply(planner, RX_P_SHIFT_LEFT, integer, count), count);
}

static rx_plan_term *is_nonzero(rx_planner *planner, rx_plan_term *value) {
    if (!rx_lane_is_real(value->type) && fits(value, RX_BOOL))
        return rx_term_cast(planner, value, RX_I32);
    return rx_term_not(planner, apply(planner, RX_P_EQ, value, number(planner, 0, value->type)));
}

rx_plan_term *rx_encode_element(rx_planner *planner, rx_plan_term *value, rx_dtype dtype) {
    if (!rx_is_narrow_real(dtype)) return rx_term_cast(planner, value, rx_lane_type_of(dtype));
    if (!rx_lane_is_real(value->type)) value = rx_term_cast(planner, value, RX_F32);
    return rx_term_unary(planner, RX_P_ENCODE, RX_I32, value,
                         rx_term_integer(planner, dtype, RX_U32));
}

rx_plan_term *rx_decode_element(rx_planner *planner, rx_plan_term *bits, rx_dtype dtype) {
    if (rx_is_narrow_real(dtype))
        return rx_term_unary(planner, RX_P_DECODE, RX_F32, bits,
                             rx_term_integer(planner, dtype, RX_U32));
    if (rx_dtype_is_real(dtype)) return bits;
    return dtype == RX_BOOL ? is_nonzero(planner, bits) : wrap(planner, bits, dtype);
}

rx_plan_term *rx_lower_cast(rx_planner *planner, rx_plan_term *value, rx_dtype from, rx_dtype to) {
    if (to == RX_BOOL) return is_nonzero(planner, value);
    if (rx_is_narrow_real(to))
        return rx_decode_element(planner, rx_encode_element(planner, value, to), to);
    if (rx_dtype_is_real(from) || rx_dtype_is_real(to))
        value = rx_term_cast(planner, value, rx_lane_type_of(to));
    return rx_dtype_is_real(to) ? value : wrap(planner, value, to);
}

/* Brings the result of an operation in its lanes back to its dtype. */
static rx_plan_term *settle(rx_planner *planner, rx_plan_term *result, rx_dtype dtype) {
    if (!rx_dtype_is_real(dtype)) return wrap(planner, result, dtype);
    return dtype == RX_FLOAT16 ? rx_lower_cast(planner, result, RX_FLOAT32, dtype)
                               : rx_term_cast(planner, result, rx_lane_type_of(dtype));
}

static rx_plan_term *real_operation(rx_planner *planner, rx_primitive primitive, rx_dtype dtype,
                                    rx_plan_term *a, rx_plan_term *b) {
    rx_lane_type type = rx_lane_type_of(dtype);
    if (!rx_find_primitive(primitive, type).loop) type = RX_F64;
    a = rx_term_cast(planner, a, type);
    rx_plan_term *result = apply(planner, primitive, a, b ? rx_term_cast(planner, b, type) : NULL);
    return primitive == RX_P_MIN || primitive == RX_P_MAX ? result : settle(planner, result, dtype);
}

static rx_plan_term *real_arithmetic(rx_planner *planner, rx_primitive primitive, rx_dtype dtype,
                                     rx_plan_term *a, rx_plan_term *b) {
    if (primitive != RX_P_FLOORDIV && primitive != RX_P_FLOORMOD)
        return real_operation(planner, primitive == RX_P_MOD ? RX_P_FMOD : primitive, dtype, a, b);
    rx_plan_term *whole = real_operation(planner, RX_P_DIV, dtype, a, b);
    whole = real_operation(planner, RX_P_FLOOR, dtype, whole, NULL);
    if (primitive == RX_P_FLOORDIV) return whole;
    return real_operation(planner, RX_P_SUB, dtype, a,
                          real_operation(planner, RX_P_MUL, dtype, whole, b));
}

static bool is_power_of_two(int64_t x) { return x > 0 && !(x & (x - 1)); }

static bool is_index(const rx_plan_term *term) {
    return !rx_lane_is_real(term->type) && rx_term_is_pure(term) &&
           rx_range_is_bounded(term->range);
}

/* As if integers had no bounds. NULL for what is no operation on indices. */
static rx_plan_term *index_arithmetic(rx_planner *planner, rx_primitive primitive, rx_plan_term *a,
                                      rx_plan_term *b) {
    int64_t by = rx_term_is_constant(b) ? b->constant : -1;
    bool rounds_down = a->range.least >= 0 || primitive >= RX_P_FLOORDIV;
    int64_t power = by >= 0 && by < 32 ? (int64_t)1 << by : 0;
    switch (primitive) {
    case RX_P_ADD: return rx_term_add_times(planner, a, 1, b);
    case RX_P_SUB: return rx_term_add_times(planner, a, -1, b);
    case RX_P_MUL: return rx_term_product(planner, a, b);
    case RX_P_DIV:
    case RX_P_FLOORDIV: return by > 0 && rounds_down ? rx_term_quotient(planner, a, by) : NULL;
    case RX_P_MOD:
    case RX_P_FLOORMOD: return by > 0 && rounds_down ? rx_term_remainder(planner, a, by) : NULL;
    case RX_P_MIN:
    case RX_P_MAX: return apply(planner, primitive, a, b);
    case RX_P_AND: return is_power_of_two(by + 1) ? rx_term_remainder(planner, a, by + 1) : NULL;
    case RX_P_SHIFT_LEFT:
        return power ? rx_term_product(planner, a, rx_term_index(planner, power)) : NULL;
    case RX_P_SHIFT_RIGHT: return power ? rx_term_quotient(planner, a, power) : NULL;
    default: return NULL;
    }
}

static bool divides(rx_primitive primitive) {
    return primitive >= RX_P_DIV && primitive <= RX_P_FLOORMOD;
}

static rx_plan_term *divide_by_bits(rx_planner *planner, rx_primitive primitive, rx_plan_term *a,
                                    int64_t power_of_two) {
    if (primitive == RX_P_MOD || primitive == RX_P_FLOORMOD)
        return apply(planner, RX_P_AND, a, rx_term_integer(planner, power_of_two - 1, a->type));
    return apply(planner, RX_P_SHIFT_RIGHT, a,
                 rx_term_integer(planner, __builtin_ctzll(power_of_two), a->type));
}

static rx_plan_term *arithmetic(rx_kernel_lowering *kl, rx_primitive primitive, rx_dtype dtype,
                                rx_plan_term *a, rx_plan_term *b, rx_span span) {
    rx_planner *planner = kl->planner;
    if (rx_dtype_is_real(dtype)) return real_arithmetic(planner, primitive, dtype, a, b);
    if (dtype != RX_BOOL && is_index(a) && is_index(b)) {
        rx_plan_term *index = index_arithmetic(planner, primitive, rx_term_cast(planner, a, RX_I64),
                                               rx_term_cast(planner, b, RX_I64));
        if (index && fits(index, dtype)) return index;
    }
    rx_lane_type type = rx_lane_type_of(dtype);
    a = rx_term_cast(planner, a, type);
    b = rx_term_cast(planner, b, type);
    bool rounds_down = primitive >= RX_P_FLOORDIV || a->range.least >= 0;
    if (divides(primitive) && rounds_down && rx_term_is_constant(b) && is_power_of_two(b->constant))
        return divide_by_bits(planner, primitive, a, b->constant);
    if (divides(primitive))
        b = rx_term_make(planner, (rx_plan_term){RX_TERM_NONZERO, type, .count = 1, .operands = &b,
                                                 .statement = kl->statement, .span = span});
    return wrap(planner, apply(planner, primitive, a, b), dtype);
}

/* `primitive` is RX_P_EQ, RX_P_LT or RX_P_LE. */
static rx_plan_term *compare(rx_planner *planner, rx_primitive primitive, rx_dtype dtype,
                             rx_plan_term *a, rx_plan_term *b) {
    bool are_indices = dtype != RX_BOOL && is_index(a) && is_index(b);
    bool are_small = !rx_dtype_is_real(dtype) && fits(a, RX_INT32) && fits(b, RX_INT32);
    rx_lane_type type = are_indices ? RX_I64 : are_small ? RX_I32 : rx_lane_type_of(dtype);
    a = rx_term_cast(planner, a, type);
    b = rx_term_cast(planner, b, type);
    if (!are_indices) return apply(planner, primitive, a, b);
    rx_plan_term *ordered = rx_term_precedes(planner, a, primitive == RX_P_LT, b);
    return primitive == RX_P_EQ
               ? apply(planner, RX_P_AND, ordered, rx_term_precedes(planner, b, 0, a))
               : ordered;
}

rx_plan_term *rx_lower_binary(rx_kernel_lowering *kl, rx_dim_kind op, rx_dtype dtype,
                              rx_plan_term *a, rx_plan_term *b, rx_span span) {
    static const rx_primitive primitives[] = {
        [RX_DIM_ADD] = RX_P_ADD,           [RX_DIM_SUB] = RX_P_SUB,
        [RX_DIM_MUL] = RX_P_MUL,           [RX_DIM_DIV] = RX_P_DIV,
        [RX_DIM_FLOORDIV] = RX_P_FLOORDIV, [RX_DIM_FLOORMOD] = RX_P_FLOORMOD,
        [RX_DIM_MIN] = RX_P_MIN,           [RX_DIM_MAX] = RX_P_MAX,
    };
    rx_planner *planner = kl->planner;
    switch (op) {
    case RX_DIM_EQ: return compare(planner, RX_P_EQ, dtype, a, b);
    case RX_DIM_NE: return rx_term_not(planner, compare(planner, RX_P_EQ, dtype, a, b));
    case RX_DIM_LT: return compare(planner, RX_P_LT, dtype, a, b);
    case RX_DIM_LE: return compare(planner, RX_P_LE, dtype, a, b);
    case RX_DIM_GT: return compare(planner, RX_P_LT, dtype, b, a);
    case RX_DIM_GE: return compare(planner, RX_P_LE, dtype, b, a);
    default: return arithmetic(kl, primitives[op], dtype, a, b, span);
    }
}

/* A small whole exponent is a few products, which for a float32 are nearly exact in float64. */
static rx_plan_term *power(rx_planner *planner, rx_dtype dtype, rx_plan_term *base,
                           rx_plan_term *exponent) {
    int most = dtype == RX_FLOAT64 ? 2 : 4;
    for (int whole = 2; whole <= most; whole++) {
        if (exponent != number(planner, whole, exponent->type)) continue;
        base = rx_term_cast(planner, base, whole == 2 ? rx_lane_type_of(dtype) : RX_F64);
        rx_plan_term *result = base;
        while (--whole) result = apply(planner, RX_P_MUL, result, base);
        return settle(planner, result, dtype);
    }
    return real_operation(planner, RX_P_POW, dtype, base, exponent);
}

static rx_plan_term *real_function(rx_planner *planner, rx_intrinsic intrinsic,
                                   rx_primitive primitive, rx_dtype dtype, rx_plan_term *a,
                                   rx_plan_term *b) {
    rx_plan_term *one = number(planner, 1, rx_lane_type_of(dtype));
    switch (intrinsic) {
    case RX_I_POW: return power(planner, dtype, a, b);
    case RX_I_EXP10: return power(planner, dtype, number(planner, 10, RX_F64), a);
    case RX_I_RSQRT:
        return real_operation(planner, RX_P_DIV, dtype, one,
                              real_operation(planner, RX_P_SQRT, dtype, a, NULL));
    case RX_I_SIGMOID:
        a = apply(planner, RX_P_MUL, a, number(planner, -1, a->type));
        a = real_operation(planner, RX_P_EXP, dtype, a, NULL);
        return real_operation(planner, RX_P_DIV, dtype, one,
                              real_operation(planner, RX_P_ADD, dtype, one, a));
    default: return real_operation(planner, primitive, dtype, a, b);
    }
}

static rx_plan_term *reinterpret(rx_kernel_lowering *kl, const rx_kexpr *call, rx_plan_term *value,
                                 rx_dtype from, rx_dtype to) {
    if (rx_dtype_bits(from) != rx_dtype_bits(to) ||
        rx_dtype_lanes(call->dtype) != rx_dtype_lanes(rx_k_operand(call, 0)->dtype)) {
        rx_refuse_kernel(kl, RX_KERNEL_CANNOT_RUN, call->span,
                         "`T.reinterpret` between lanes of different widths cannot be run");
        return value;
    }
    rx_planner *planner = kl->planner;
    rx_plan_term *bits = rx_encode_element(planner, value, from);
    if (rx_dtype_bits(to) < 32)
        bits = wrap(planner, bits, RX_DTYPE(RX_KIND_UINT, rx_dtype_bits(to), 1));
    else
        bits = rx_term_unary(planner, RX_P_COPY, rx_lane_type_of(to), bits, NULL);
    return rx_decode_element(planner, bits, to);
}

static rx_plan_term *count_bits(rx_planner *planner, rx_primitive primitive, rx_dtype dtype,
                                rx_plan_term *value) {
    value = wrap(planner, value, RX_DTYPE(RX_KIND_UINT, rx_dtype_bits(dtype), 1));
    value = apply(planner, primitive, rx_term_cast(planner, value, RX_U64), NULL);
    uint32_t extra = primitive == RX_P_CLZ ? 64 - rx_dtype_bits(dtype) : 0;
    value = apply(planner, RX_P_SUB, value, rx_term_integer(planner, extra, RX_U64));
    return rx_term_cast(planner, value, RX_I32);
}

#define SAME(id) [RX_I_##id] = RX_P_##id
static const rx_primitive intrinsic_primitives[RX_INTRINSIC_COUNT] = {
    SAME(EXP),
    SAME(EXP2),
    SAME(LOG),
    SAME(LOG2),
    SAME(LOG10),
    SAME(LOG1P),
    SAME(SQRT),
    SAME(ERF),
    SAME(SIN),
    SAME(COS),
    SAME(TAN),
    SAME(ASIN),
    SAME(ACOS),
    SAME(ATAN),
    SAME(SINH),
    SAME(COSH),
    SAME(TANH),
    SAME(ASINH),
    SAME(ACOSH),
    SAME(ATANH),
    SAME(ATAN2),
    SAME(HYPOT),
    SAME(COPYSIGN),
    SAME(NEXTAFTER),
    SAME(LDEXP),
    SAME(FMOD),
    SAME(FABS),
    SAME(FLOOR),
    SAME(CEIL),
    SAME(TRUNC),
    SAME(NEARBYINT),
    SAME(SHIFT_LEFT),
    SAME(SHIFT_RIGHT),
    SAME(POPCOUNT),
    SAME(CLZ),
    [RX_I_ROUND] = RX_P_NEARBYINT,
    [RX_I_TRUNCMOD] = RX_P_MOD,
    [RX_I_BITWISE_AND] = RX_P_AND,
    [RX_I_BITWISE_OR] = RX_P_OR,
    [RX_I_BITWISE_XOR] = RX_P_XOR,
};

static rx_plan_term *integer_function(rx_kernel_lowering *kl, const rx_kexpr *call, rx_dtype dtype,
                                      rx_plan_term *a, rx_plan_term *b) {
    rx_primitive primitive = intrinsic_primitives[call->intrinsic];
    if (rx_dtype_is_real(dtype) && primitive != RX_P_MOD) {
        rx_refuse_kernel(kl, RX_KERNEL_CANNOT_RUN, call->span, "`T.%s` of a float cannot be run",
                         rx_intrinsics[call->intrinsic].name);
        return a;
    }
    if (call->intrinsic == RX_I_BITWISE_NOT) {
        rx_plan_term *ones = wrap(kl->planner, rx_term_index(kl->planner, -1), dtype);
        return arithmetic(kl, RX_P_XOR, dtype, a, ones, call->span);
    }
    return b ? arithmetic(kl, primitive, dtype, a, b, call->span)
             : count_bits(kl->planner, primitive, dtype, a);
}

rx_plan_term *rx_lower_intrinsic(rx_kernel_lowering *kl, const rx_kexpr *call, rx_plan_term *a,
                                 rx_plan_term *b) {
    rx_planner *planner = kl->planner;
    rx_dtype dtype = rx_runnable_dtype(kl, rx_k_operand(call, 0)->dtype, call->span);
    rx_dtype result = rx_runnable_dtype(kl, call->dtype, call->span);
    switch (rx_intrinsics[call->intrinsic].typing) {
    case RX_TYPING_HINT: return a;
    case RX_TYPING_GIVEN: return reinterpret(kl, call, a, dtype, result);
    case RX_TYPING_TEST: return rx_term_not(planner, apply(planner, RX_P_EQ, a, a));
    case RX_TYPING_INTEGER:
    case RX_TYPING_BITS:
    case RX_TYPING_COUNT: return integer_function(kl, call, dtype, a, b);
    default: break;
    }
    rx_primitive primitive = intrinsic_primitives[call->intrinsic];
    if (rx_dtype_is_real(dtype))
        return real_function(planner, call->intrinsic, primitive, dtype, a, b);
    a = real_function(planner, call->intrinsic, primitive, RX_FLOAT64,
                      rx_term_cast(planner, a, RX_F64), b);
    return rx_lower_cast(planner, a, RX_FLOAT64, result);
}

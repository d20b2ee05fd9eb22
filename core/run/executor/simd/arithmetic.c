/* Arithmetic, comparisons and operations on bits. */
#include "arith/checked.h"
#include "run/executor/simd/basic.h"
#include "run/executor/simd/loops.h"

__attribute__((noinline)) const char *rx_lengthened(const rx_lanes *lanes, rx_u32v *room) {
    if (lanes->step) return lanes->data;
    room[0] = room[1] = room[2] = room[3] = *(const rx_u32v *)lanes->data;
    return (const char *)room;
}

RX_BASIC_ROWS(RX_UNROLLED_LOOP, RX_PAIR_LOOP)

/* Dividing the least integer by -1 wraps. */
#define SIGNED_DIVISION(T)                                                                         \
    RX_SCALAR_LOOP(div_##T, T, T, 2, b == -1 ? (int64_t)(0 - (uint64_t)a) : b ? a / b : 0)         \
    RX_SCALAR_LOOP(mod_##T, T, T, 2, b == -1 || !b ? 0 : a % b)                                    \
    RX_SCALAR_LOOP(floordiv_##T, T, T, 2,                                                          \
                   b == -1 ? (int64_t)(0 - (uint64_t)a)                                            \
                   : b     ? rx_floor_div(a, b)                                                    \
                           : 0)                                                                        \
    RX_SCALAR_LOOP(floormod_##T, T, T, 2, b ? rx_floor_mod(a, b) : 0)
#define UNSIGNED_DIVISION(T)                                                                       \
    RX_SCALAR_LOOP(div_##T, T, T, 2, b ? a / b : 0)                                                \
    RX_SCALAR_LOOP(mod_##T, T, T, 2, b ? a % b : 0)
SIGNED_DIVISION(i32)
SIGNED_DIVISION(i64)
UNSIGNED_DIVISION(u32)
UNSIGNED_DIVISION(u64)

/* Divides by one number above 1, which is to multiply by its reciprocal, scaled and rounded up.
 * That is exact below 2^31. A negative dividend is complemented, and so is its quotient. */
static void divide_by_one_number(char *out, rx_lanes dividends, uint32_t divisor, uint32_t count,
                                 bool gives_rest) {
    int shift = 63 - __builtin_clz(divisor - 1);
    rx_u64v reciprocal = rx_u64_splat((((uint64_t)1 << shift) - 1) / divisor + 1);
    for (uint32_t i = 0; 4 * i < count; i++, dividends.data += dividends.step) {
        rx_u32v a = *(const rx_u32v *)dividends.data, sign = (rx_u32v)((rx_i32v)a >> 31);
        rx_u64v pairs = (rx_u64v)(a ^ sign);
        rx_u64v even = (pairs & UINT32_MAX) * reciprocal >> shift;
        rx_u64v odd = (pairs >> 32) * reciprocal >> shift;
        rx_u32v quotient = (rx_u32v)(even | odd << 32) ^ sign;
        rx_u32v rest = a - quotient * divisor;
        ((rx_u32v *)out)[i] = gives_rest ? rest : quotient;
    }
}

#define FLOORED(name, gives_rest)                                                                  \
    RX_LANE_LOOP(name##_lanes) {                                                                   \
        int32_t divisor = RX_LANE_OF(i32, *second, 0);                                             \
        if (second->step || divisor < 2 || count == 1)                                             \
            name##_i32(out, first, second, third, count);                                          \
        else                                                                                       \
            divide_by_one_number(out, *first, (uint32_t)divisor, count, gives_rest);               \
    }
FLOORED(floordiv, false)
FLOORED(floormod, true)

/* WebAssembly shifts a vector only by one count for all of its lanes, and Clang sees that only
 * if the count is read inside the loop. */
#define SHIFT(name, T, OP)                                                                         \
    RX_SCALAR_LOOP(name##_each, T, T, 2, a OP(b &(8 * sizeof a - 1)))                              \
    RX_LANE_LOOP(name) {                                                                           \
        if (second->step) {                                                                        \
            name##_each(out, first, second, third, count);                                         \
            return;                                                                                \
        }                                                                                          \
        volatile int bits = (int)(RX_LANE_OF(T, *second, 0) & (8 * sizeof(rx_##T) - 1));           \
        rx_lanes x = *first;                                                                       \
        for (char *end = out + count * sizeof(rx_##T); out < end; out += RX_VECTOR_BYTES) {        \
            *(rx_##T##v *)out = *(const rx_##T##v *)x.data OP(rx_##T) bits;                        \
            x.data += x.step;                                                                      \
        }                                                                                          \
    }
SHIFT(shift_right_i32, i32, >>)
SHIFT(shift_right_i64, i64, >>)

#define BITS(T)                                                                                    \
    SHIFT(shift_left_##T, T, <<)                                                                   \
    SHIFT(shift_right_##T, T, >>)                                                                  \
    RX_SCALAR_LOOP(popcount_##T, T, T, 1, __builtin_popcountll(a))                                 \
    RX_SCALAR_LOOP(clz_##T, T, T, 1, 8 * sizeof a - (a ? 64 - __builtin_clzll(a) : 0))
BITS(u32)
BITS(u64)

/* Rows in the order of rx_lane_type. */
#define EACH_TYPE(name) name##_i32, name##_u32, name##_i64, name##_u64, name##_f32, name##_f64
#define INTEGERS(name) name##_i32, name##_u32, name##_i64, name##_u64
#define UNSIGNED(name) name##_u32, name##_u32, name##_u64, name##_u64
#define WRAPPING(name) UNSIGNED(name), name##_f32, name##_f64
#define BY_WIDTH(name) UNSIGNED(name), name##_u32, name##_u64

static const rx_lane_loop loops[RX_P_TO_U64 + 1][RX_LANE_TYPE_COUNT] = {
    [RX_P_ADD] = {WRAPPING(add)},
    [RX_P_SUB] = {WRAPPING(sub)},
    [RX_P_MUL] = {WRAPPING(mul)},
    [RX_P_ADD_PRODUCT] = {WRAPPING(add_product)},
    [RX_P_DIV] = {EACH_TYPE(div)},
    [RX_P_MOD] = {INTEGERS(mod)},
    [RX_P_FLOORDIV] = {floordiv_lanes, div_u32, floordiv_i64, div_u64},
    [RX_P_FLOORMOD] = {floormod_lanes, mod_u32, floormod_i64, mod_u64},
    [RX_P_MIN] = {EACH_TYPE(min)},
    [RX_P_MAX] = {EACH_TYPE(max)},
    [RX_P_EQ] = {EACH_TYPE(eq)},
    [RX_P_LT] = {EACH_TYPE(lt)},
    [RX_P_LE] = {EACH_TYPE(le)},
    [RX_P_AND] = {UNSIGNED(and)},
    [RX_P_OR] = {UNSIGNED(or)},
    [RX_P_XOR] = {UNSIGNED(xor)},
    [RX_P_SHIFT_LEFT] = {UNSIGNED(shift_left)},
    [RX_P_SHIFT_RIGHT] = {INTEGERS(shift_right)},
    [RX_P_POPCOUNT] = {UNSIGNED(popcount)},
    [RX_P_CLZ] = {UNSIGNED(clz)},
    [RX_P_SELECT] = {BY_WIDTH(select)},
    [RX_P_COPY] = {BY_WIDTH(copy)},
    [RX_P_TO_I32] = {[RX_I64] = i64_to_i32, i64_to_i32},
    [RX_P_TO_U32] = {[RX_I64] = i64_to_i32, i64_to_i32},
    [RX_P_TO_I64] = {i32_to_i64, u32_to_i64},
    [RX_P_TO_U64] = {i32_to_i64, u32_to_i64},
};

rx_primitive_entry rx_find_primitive(rx_primitive primitive, rx_lane_type type) {
    if (primitive >= RX_P_EXP) return rx_find_math(primitive, type);
    if (primitive > RX_P_TO_U64 || (primitive >= RX_P_TO_I32 && rx_lane_is_real(type)))
        return rx_find_real_cast(primitive, type);
    bool divides = primitive >= RX_P_DIV && primitive <= RX_P_FLOORMOD && !rx_lane_is_real(type);
    bool is_wide = rx_lane_bytes(type) == 8 || primitive >= RX_P_TO_I32;
    uint32_t cost = divides ? RX_COST_DIVISION : is_wide ? RX_COST_WIDE : RX_COST_VECTOR;
    return (rx_primitive_entry){loops[primitive][type], cost};
}

#define LOOP_OF(name, ...) name,

uint32_t rx_basic_number(rx_lane_loop loop) {
    static const rx_lane_loop basic[] = {RX_BASIC_ROWS(LOOP_OF, LOOP_OF)};
    uint32_t number = 0;
    while (number < RX_BASIC_COUNT && basic[number] != loop) number++;
    return number;
}

/* Arithmetic, comparisons and operations on bits, and the reductions that are made of them. */
#include "arith/checked.h"
#include "run/executor/simd/loops.h"

#define ADD(T, a, b) ((a) + (b))
#define MUL(T, a, b) ((a) * (b))
#define MIN(T, a, b) RX_BLEND(rx_##T##v, (a) < (b), a, b)
#define MAX(T, a, b) RX_BLEND(rx_##T##v, (b) < (a), a, b)

/* Rows share a vector, a lane each, so that each keeps its own order of additions. */
#define FOLD_LOOP(name, T, OP)                                                                     \
    static void name(char *totals, const char *values, uint32_t rows, uint32_t columns) {          \
        enum { LANES = RX_VECTOR_BYTES / sizeof(rx_##T) };                                         \
        for (uint32_t row = 0; row < rows; row += LANES, totals += RX_VECTOR_BYTES) {              \
            const rx_##T *from[LANES];                                                             \
            for (uint32_t i = 0; i < LANES; i++)                                                   \
                from[i] = (const rx_##T *)values + (row + i < rows ? row + i : row) * columns;     \
            rx_##T##v total = *(rx_##T##v *)totals, next = total;                                  \
            for (uint32_t column = 0; column < columns; column++) {                                \
                for (uint32_t i = 0; i < LANES; i++) next[i] = from[i][column];                    \
                total = OP(T, total, next);                                                        \
            }                                                                                      \
            *(rx_##T##v *)totals = total;                                                          \
        }                                                                                          \
    }

/* Signed integers use the unsigned loops, which wrap. */
#define RING(T)                                                                                    \
    RX_VECTOR_LOOP(add_##T, T, 2, a + b)                                                           \
    RX_VECTOR_LOOP(sub_##T, T, 2, a - b)                                                           \
    RX_VECTOR_LOOP(mul_##T, T, 2, MUL(T, a, b))                                                    \
    RX_VECTOR_LOOP(add_product_##T, T, 3, a + MUL(T, b, c))                                        \
    FOLD_LOOP(fold_add_##T, T, ADD)                                                                \
    FOLD_LOOP(fold_mul_##T, T, MUL)
RING(u32)
RING(u64)
RING(f32)
RING(f64)

#define EXTREMES(T)                                                                                \
    RX_VECTOR_LOOP(min_##T, T, 2, MIN(T, a, b))                                                    \
    RX_VECTOR_LOOP(max_##T, T, 2, MAX(T, a, b))                                                    \
    FOLD_LOOP(fold_min_##T, T, MIN)                                                                \
    FOLD_LOOP(fold_max_##T, T, MAX)
#define NARROW_ORDER(T)                                                                            \
    EXTREMES(T)                                                                                    \
    RX_VECTOR_LOOP(eq_##T, T, 2, -(a == b))                                                        \
    RX_VECTOR_LOOP(lt_##T, T, 2, -(a < b))                                                         \
    RX_VECTOR_LOOP(le_##T, T, 2, -(a <= b))
#define WIDE_ORDER(T)                                                                              \
    EXTREMES(T)                                                                                    \
    RX_SCALAR_LOOP(eq_##T, i32, T, 2, a == b)                                                      \
    RX_SCALAR_LOOP(lt_##T, i32, T, 2, a < b)                                                       \
    RX_SCALAR_LOOP(le_##T, i32, T, 2, a <= b)
NARROW_ORDER(i32)
NARROW_ORDER(u32)
NARROW_ORDER(f32)
WIDE_ORDER(i64)
WIDE_ORDER(u64)
WIDE_ORDER(f64)

RX_VECTOR_LOOP(div_f32, f32, 2, a / b)
RX_VECTOR_LOOP(div_f64, f64, 2, a / b)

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

/* WebAssembly shifts a vector only by one count for all of its lanes. */
#define SHIFT(name, T, OP)                                                                         \
    RX_SCALAR_LOOP(name##_each, T, T, 2, a OP(b &(8 * sizeof a - 1)))                              \
    RX_LANE_LOOP(name) {                                                                           \
        if (second->step) {                                                                        \
            name##_each(out, first, second, third, count);                                         \
            return;                                                                                \
        }                                                                                          \
        int bits = (int)(RX_LANE_OF(T, *second, 0) & (8 * sizeof(rx_##T) - 1));                    \
        rx_lanes x = *first;                                                                       \
        for (char *end = out + count * sizeof(rx_##T); out < end; out += RX_VECTOR_BYTES) {        \
            *(rx_##T##v *)out = *(const rx_##T##v *)x.data OP bits;                                \
            x.data += x.step;                                                                      \
        }                                                                                          \
    }
SHIFT(shift_right_i32, i32, >>)
SHIFT(shift_right_i64, i64, >>)

#define BITS(T)                                                                                    \
    RX_VECTOR_LOOP(and_##T, T, 2, (a & b))                                                         \
    RX_VECTOR_LOOP(or_##T, T, 2, a | b)                                                            \
    RX_VECTOR_LOOP(xor_##T, T, 2, a ^ b)                                                           \
    RX_VECTOR_LOOP(copy_##T, T, 1, a)                                                              \
    SHIFT(shift_left_##T, T, <<)                                                                   \
    SHIFT(shift_right_##T, T, >>)                                                                  \
    RX_SCALAR_LOOP(popcount_##T, T, T, 1, __builtin_popcountll(a))                                 \
    RX_SCALAR_LOOP(clz_##T, T, T, 1, 8 * sizeof a - (a ? 64 - __builtin_clzll(a) : 0))
BITS(u32)
BITS(u64)

RX_VECTOR_LOOP(select_u32, u32, 3, RX_BLEND(rx_u32v, 0 - c, a, b))
RX_SCALAR_LOOP(select_u64, u64, u64, 2, RX_LANE_OF(i32, *third, i) ? a : b)

/* Rows in the order of rx_lane_type. */
#define EACH_TYPE(name) name##_i32, name##_u32, name##_i64, name##_u64, name##_f32, name##_f64
#define INTEGERS(name) name##_i32, name##_u32, name##_i64, name##_u64
#define UNSIGNED(name) name##_u32, name##_u32, name##_u64, name##_u64
#define WRAPPING(name) UNSIGNED(name), name##_f32, name##_f64
#define BY_WIDTH(name) UNSIGNED(name), name##_u32, name##_u64

static const rx_lane_loop loops[RX_P_COPY + 1][RX_LANE_TYPE_COUNT] = {
    [RX_P_ADD] = {WRAPPING(add)},
    [RX_P_SUB] = {WRAPPING(sub)},
    [RX_P_MUL] = {WRAPPING(mul)},
    [RX_P_ADD_PRODUCT] = {WRAPPING(add_product)},
    [RX_P_DIV] = {EACH_TYPE(div)},
    [RX_P_MOD] = {INTEGERS(mod)},
    [RX_P_FLOORDIV] = {floordiv_i32, div_u32, floordiv_i64, div_u64},
    [RX_P_FLOORMOD] = {floormod_i32, mod_u32, floormod_i64, mod_u64},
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
};

static const rx_fold_loop folds[RX_P_MAX + 1][RX_LANE_TYPE_COUNT] = {
    [RX_P_ADD] = {WRAPPING(fold_add)},
    [RX_P_MUL] = {WRAPPING(fold_mul)},
    [RX_P_MIN] = {EACH_TYPE(fold_min)},
    [RX_P_MAX] = {EACH_TYPE(fold_max)},
};

rx_primitive_entry rx_find_primitive(rx_primitive primitive, rx_lane_type type) {
    if (primitive >= RX_P_EXP) return rx_find_math(primitive, type);
    if (primitive >= RX_P_TO_I32) return rx_find_cast(primitive, type);
    bool divides = primitive >= RX_P_DIV && primitive <= RX_P_FLOORMOD && !rx_lane_is_real(type);
    uint32_t cost = divides ? RX_COST_DIVISION : RX_COST_VECTOR * rx_lane_bytes(type) / 4;
    return (rx_primitive_entry){loops[primitive][type], cost};
}

rx_fold_loop rx_find_fold(rx_primitive primitive, rx_lane_type type) {
    return primitive <= RX_P_MAX ? folds[primitive][type] : NULL;
}

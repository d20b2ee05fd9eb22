/* Arithmetic, comparisons and operations on bits, and the reductions that are made of them. */
#include "arith/checked.h"
#include "run/executor/simd/basic.h"
#include "run/executor/simd/loops.h"

RX_BASIC_ROWS(RX_UNROLLED_LOOP, RX_SCALAR_LOOP)

/* Rows share a vector, a lane each, so that each keeps its own order of additions. Past the last
 * row, lanes repeat the first. */
#define ROW(first, i) ((first) + (i) < rows ? (first) + (i) : (first))
#define ROW_START(first, i) ROW(first, i) * columns
#define FIRST_TOTAL(T, i) ((const rx_##T *)totals)[ROW(row, i)]
#define NEXT_VALUE(T, i) ((const rx_##T *)values)[starts[i] + column]
#define KEEP_TOTAL(T, i) ((rx_##T *)running)[starts[i] + column] = total[i]
#define SAME(x, i) (x)
#define SPLAT(T, lanes, index) RX_VECTOR_OF(T, SAME, ((const rx_##T *)(lanes))[index])
#define FOLD_LOOP(name, T, OP)                                                                     \
    static void name(char *totals, char *running, const char *values, uint32_t rows,               \
                     uint32_t columns) {                                                           \
        if (rows == 1) {                                                                           \
            rx_##T##v total = SPLAT(T, totals, 0);                                                 \
            for (uint32_t column = 0; column < columns; column++) {                                \
                total = OP(T, total, SPLAT(T, values, column));                                    \
                if (running) ((rx_##T *)running)[column] = total[0];                               \
            }                                                                                      \
            *(rx_##T##v *)totals = total;                                                          \
            return;                                                                                \
        }                                                                                          \
        for (uint32_t row = 0; row < rows; row += RX_VECTOR_BYTES / sizeof(rx_##T)) {              \
            const uint32_t starts[] = {RX_EACH_LANE_##T(ROW_START, row)};                          \
            rx_##T##v total = RX_VECTOR_OF(T, FIRST_TOTAL, T);                                     \
            for (uint32_t column = 0; column < columns; column++) {                                \
                rx_##T##v next = RX_VECTOR_OF(T, NEXT_VALUE, T);                                   \
                total = OP(T, total, next);                                                        \
                if (running) RX_EACH_LANE_##T(KEEP_TOTAL, T);                                      \
            }                                                                                      \
            *(rx_##T##v *)((rx_##T *)totals + row) = total;                                        \
        }                                                                                          \
    }

#define UPDATE_LOOP(name, T, OP)                                                                   \
    static void name(char *base, const uint64_t *offsets, const char *values, uint32_t count) {    \
        for (uint32_t i = 0; i < count; i++) {                                                     \
            size_t at = (size_t)offsets[i];                                                        \
            ((rx_##T *)base)[at] = OP(T, SPLAT(T, base, at), SPLAT(T, values, i))[0];              \
        }                                                                                          \
    }

#define RING_FOLDS(T)                                                                              \
    FOLD_LOOP(fold_add_##T, T, RX_LANES_ADD)                                                       \
    FOLD_LOOP(fold_mul_##T, T, RX_LANES_MUL)                                                       \
    UPDATE_LOOP(update_add_##T, T, RX_LANES_ADD)
#define EXTREME_FOLDS(T)                                                                           \
    FOLD_LOOP(fold_min_##T, T, RX_LANES_MIN)                                                       \
    FOLD_LOOP(fold_max_##T, T, RX_LANES_MAX)                                                       \
    UPDATE_LOOP(update_min_##T, T, RX_LANES_MIN)                                                   \
    UPDATE_LOOP(update_max_##T, T, RX_LANES_MAX)
RING_FOLDS(u32)
RING_FOLDS(u64)
RING_FOLDS(f32)
RING_FOLDS(f64)
EXTREME_FOLDS(i32)
EXTREME_FOLDS(i64)
EXTREME_FOLDS(f32)
EXTREME_FOLDS(f64)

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
#define SIGNED(name) name##_i32, NULL, name##_i64, NULL, name##_f32, name##_f64
#define WRAPPING(name) UNSIGNED(name), name##_f32, name##_f64
#define BY_WIDTH(name) UNSIGNED(name), name##_u32, name##_u64

static const rx_lane_loop loops[RX_P_TO_U64 + 1][RX_LANE_TYPE_COUNT] = {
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
    [RX_P_TO_I32] = {[RX_I64] = i64_to_i32, i64_to_i32},
    [RX_P_TO_U32] = {[RX_I64] = i64_to_i32, i64_to_i32},
    [RX_P_TO_I64] = {i32_to_i64, u32_to_i64},
    [RX_P_TO_U64] = {i32_to_i64, u32_to_i64},
};

static const rx_fold_loop folds[RX_P_MAX + 1][RX_LANE_TYPE_COUNT] = {
    [RX_P_ADD] = {WRAPPING(fold_add)},
    [RX_P_MUL] = {WRAPPING(fold_mul)},
    [RX_P_MIN] = {SIGNED(fold_min)},
    [RX_P_MAX] = {SIGNED(fold_max)},
};

static const rx_update_loop updates[RX_P_MAX + 1][RX_LANE_TYPE_COUNT] = {
    [RX_P_ADD] = {WRAPPING(update_add)},
    [RX_P_MIN] = {SIGNED(update_min)},
    [RX_P_MAX] = {SIGNED(update_max)},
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

rx_fold_loop rx_find_fold(rx_primitive primitive, rx_lane_type type) {
    return primitive <= RX_P_MAX ? folds[primitive][type] : NULL;
}

rx_update_loop rx_find_update(rx_primitive primitive, rx_lane_type type) {
    return primitive <= RX_P_MAX ? updates[primitive][type] : NULL;
}

#define LOOP_OF(name, ...) name,

uint32_t rx_basic_number(rx_lane_loop loop) {
    static const rx_lane_loop basic[] = {RX_BASIC_ROWS(LOOP_OF, LOOP_OF)};
    uint32_t number = 0;
    while (number < RX_BASIC_COUNT && basic[number] != loop) number++;
    return number;
}

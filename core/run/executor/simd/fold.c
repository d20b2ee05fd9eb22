#include "run/executor/simd/fold.h"

#include "run/executor/simd/basic.h"

#define SAME(x, i) (x)
#define SPLAT(T, lanes, index) RX_VECTOR_OF(T, SAME, ((const rx_##T *)(lanes))[index])

#define FOLD_ROW_BY_ROW(name, T, OP)                                                               \
    static void fold_##name##_##T(char *totals, char *running, const char *values, uint32_t rows,  \
                                  uint32_t columns) {                                              \
        for (uint32_t row = 0, lane = 0; row < rows; row++) {                                      \
            rx_##T##v total = SPLAT(T, totals, row);                                               \
            for (uint32_t end = lane + columns; lane < end; lane++) {                              \
                total = OP(T, total, SPLAT(T, values, lane));                                      \
                if (running) ((rx_##T *)running)[lane] = total[0];                                 \
            }                                                                                      \
            ((rx_##T *)totals)[row] = total[0];                                                    \
        }                                                                                          \
    }

#define UPDATE(name, T, OP)                                                                        \
    static void update_##name##_##T(char *base, const rx_u64 *offsets, const char *values,         \
                                    uint32_t count) {                                              \
        for (uint32_t i = 0; i < count; i++) {                                                     \
            size_t at = (size_t)offsets[i];                                                        \
            ((rx_##T *)base)[at] = OP(T, SPLAT(T, base, at), SPLAT(T, values, i))[0];              \
        }                                                                                          \
    }

/* A float32 takes some cycles, so rows share a vector, a lane each. Each keeps its own order. Past
 * the last row, lanes repeat the first. */
#define ROW(first, i) ((first) + (i) < rows ? (first) + (i) : (first))
#define ROW_START(first, i) ROW(first, i) * columns
#define FIRST_TOTAL(T, i) ((const rx_##T *)totals)[ROW(row, i)]
#define NEXT_VALUE(T, i) ((const rx_##T *)values)[starts[i] + column]
#define KEEP_TOTAL(T, i) ((rx_##T *)running)[starts[i] + column] = total[i]
#define FOLD_ROWS_TOGETHER(name, T, OP)                                                            \
    static void together_##name##_##T(char *totals, char *running, const char *values,             \
                                      uint32_t rows, uint32_t columns) {                           \
        if (rows == 1) {                                                                           \
            fold_##name##_##T(totals, running, values, rows, columns);                             \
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

#define EACH_TYPE(X, name, OP, I32, I64)                                                           \
    X(name, I32, OP) X(name, I64, OP) X(name, f32, OP) X(name, f64, OP)
#define FOLDS(name, OP, I32, I64)                                                                  \
    EACH_TYPE(FOLD_ROW_BY_ROW, name, OP, I32, I64) FOLD_ROWS_TOGETHER(name, f32, OP)
FOLDS(add, RX_LANES_ADD, u32, u64)
FOLDS(mul, RX_LANES_MUL, u32, u64)
FOLDS(min, RX_LANES_MIN, i32, i64)
FOLDS(max, RX_LANES_MAX, i32, i64)
EACH_TYPE(UPDATE, add, RX_LANES_ADD, u32, u64)

/* Integers wrap, so their sum is the same in any order. */
static void regrouped_add_u32(char *totals, char *running, const char *values, uint32_t rows,
                              uint32_t columns) {
    if (running) {
        fold_add_u32(totals, running, values, rows, columns);
        return;
    }
    for (rx_u32 *total = (rx_u32 *)totals; rows--; total++) {
        rx_u32v parts = {*total};
        uint32_t left = columns;
        for (; left >= 4; left -= 4, values += sizeof parts) parts += *(const rx_u32v *)values;
        *total = parts[0] + parts[1] + parts[2] + parts[3];
        for (; left; left--, values += sizeof *total) *total += *(const rx_u32 *)values;
    }
}

void rx_fold_weighted(char *totals, char *running, const char *values, const char *weights,
                      uint32_t rows, uint32_t columns) {
    for (uint32_t row = 0, lane = 0; row < rows; row++) {
        float total = ((rx_f32 *)totals)[row];
        for (uint32_t end = lane + columns; lane < end; lane++) {
            total = total * ((const rx_f32 *)weights)[lane] + ((const rx_f32 *)values)[lane];
            if (running) ((rx_f32 *)running)[lane] = total;
        }
        ((rx_f32 *)totals)[row] = total;
    }
}

/* Rows in the order of rx_lane_type. */
#define WRAPPING(name, whole, single) whole, whole, name##_u64, name##_u64, single, name##_f64
#define SIGNED(name, single) name##_i32, NULL, name##_i64, NULL, single, name##_f64

rx_fold_loop rx_find_fold(rx_primitive primitive, rx_lane_type type) {
    static const rx_fold_loop folds[RX_P_MAX + 1][RX_LANE_TYPE_COUNT] = {
        [RX_P_ADD] = {WRAPPING(fold_add, regrouped_add_u32, together_add_f32)},
        [RX_P_MUL] = {WRAPPING(fold_mul, fold_mul_u32, together_mul_f32)},
        [RX_P_MIN] = {SIGNED(fold_min, together_min_f32)},
        [RX_P_MAX] = {SIGNED(fold_max, together_max_f32)},
    };
    return primitive <= RX_P_MAX ? folds[primitive][type] : NULL;
}

rx_update_loop rx_find_update(rx_primitive primitive, rx_lane_type type) {
    static const rx_update_loop sums[] = {WRAPPING(update_add, update_add_u32, update_add_f32)};
    return primitive == RX_P_ADD ? sums[type] : NULL;
}

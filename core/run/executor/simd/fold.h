/* Loops in which each lane of a strip needs the one before it: reductions, scans and histograms. */
#ifndef RX_RUN_EXECUTOR_SIMD_FOLD_H
#define RX_RUN_EXECUTOR_SIMD_FOLD_H
#include "run/executor/simd/primitive.h"

/* For each of `rows` rows, `totals[row] = totals[row] OP values[row][column]`, from the first
 * column to the last. `totals` is padded to whole vectors. `running` is NULL, or takes the total
 * after each value. */
typedef void (*rx_fold_loop)(char *totals, char *running, const char *values, uint32_t rows,
                             uint32_t columns);

/* The same for `total = total * weight + value`, of float32. `weights` lie as `values` do. */
void rx_fold_weighted(char *totals, char *running, const char *values, const char *weights,
                      uint32_t rows, uint32_t columns);

/* `base[offsets[i]] = base[offsets[i]] OP values[i]`, for each `i` in turn. */
typedef void (*rx_update_loop)(char *base, const rx_u64 *offsets, const char *values,
                               uint32_t count);

/* NULL if there is none. */
rx_fold_loop rx_find_fold(rx_primitive primitive, rx_lane_type type);
rx_update_loop rx_find_update(rx_primitive primitive, rx_lane_type type);

#endif

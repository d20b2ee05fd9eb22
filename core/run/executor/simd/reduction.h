/* A block of a reduction of float32 whose totals stay in registers: a pool, a depthwise
 * convolution, a sum along an axis, a matrix by a vector. A vector has four adjacent totals, and
 * each takes in its own values in order, so the result is that of the plain loops. */
#ifndef RX_RUN_EXECUTOR_SIMD_REDUCTION_H
#define RX_RUN_EXECUTOR_SIMD_REDUCTION_H
#include "run/executor/simd/primitive.h"

enum { RX_LEAST_REDUCED_COLUMNS = 4 };

/* An element is at `base + rows[row] + column * across + steps[step]`. */
typedef struct {
    char *base;
    const ptrdiff_t *rows, *steps;
    ptrdiff_t across;
} rx_reduced_operand;

/* The total is adjacent across columns, and has no steps. */
typedef struct {
    rx_primitive primitive; /* RX_P_ADD or RX_P_MAX of `left`, or RX_P_ADD_PRODUCT of both */
    rx_reduced_operand total, left, right;
    uint32_t rows, columns, depth;
} rx_reduction_block;

void rx_reduce_block(const rx_reduction_block *block);

#endif

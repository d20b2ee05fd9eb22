/* A block of a matrix product, C += A B, in the manner of BLIS: both factors are packed into
 * panels, and a tile of C stays in registers while they stream by. An element is found by adding an
 * offset for its row to one for its column, so a matrix may be any affine view of a tensor, such as
 * the windows of a convolution. Each element of C gets its products in order, and rounded one by
 * one, so the result is that of the plain loops. */
#ifndef RX_RUN_EXECUTOR_SIMD_PRODUCT_H
#define RX_RUN_EXECUTOR_SIMD_PRODUCT_H
#include <stddef.h>

#include "run/executor/simd/primitive.h"

/* The largest block. Its packed A stays in the second cache, and a panel of B in the first. */
enum { RX_PRODUCT_ROWS = 128, RX_PRODUCT_DEPTH = 256, RX_PRODUCT_COLUMNS = 64 };

typedef struct {
    char *base;
    const ptrdiff_t *rows, *columns; /* offsets in bytes */
} rx_scattered_matrix;

/* `packed_a` and `packed_b` have room for a block of 8-byte elements. */
typedef struct {
    void (*pack_a)(char *packed_a, rx_scattered_matrix a, uint32_t rows, uint32_t depth);
    void (*pack_b)(char *packed_b, rx_scattered_matrix b, uint32_t depth, uint32_t columns);
    void (*multiply)(rx_scattered_matrix c, const char *packed_a, const char *packed_b,
                     uint32_t rows, uint32_t depth, uint32_t columns);
} rx_product_loops;

const rx_product_loops *rx_find_product(rx_lane_type type);

#endif

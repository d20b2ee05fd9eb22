/* Copies between elements in memory and the dense lanes of a register. An element has 1, 2, 4 or 8
 * bytes, and its lane at least 4. Lanes may be written to the end of a vector. */
#ifndef RX_RUN_EXECUTOR_SIMD_COPY_H
#define RX_RUN_EXECUTOR_SIMD_COPY_H
#include "run/executor/simd/vector.h"

typedef struct {
    uint32_t rows, columns;
    ptrdiff_t row_stride, column_stride; /* in bytes */
    uint32_t size;
} rx_grid;

void rx_read_grid(char *lanes, const char *first, const rx_grid *grid);
void rx_write_grid(char *first, const char *lanes, const rx_grid *grid);

/* Offsets count elements. `mask` is NULL, or has 4 bytes for each lane, which are 0 to skip it. */
void rx_gather_lanes(char *lanes, const char *base, const rx_u64 *offsets, const char *mask,
                     uint32_t count, uint32_t size);
void rx_scatter_lanes(char *base, const rx_u64 *offsets, const char *lanes, const char *mask,
                      uint32_t count, uint32_t size);

/* Copies the `count` lanes that `mask` keeps, side by side. `to` may be `from`. */
void rx_compact_lanes(char *to, const char *from, const char *mask, uint32_t count, uint32_t size);

#endif

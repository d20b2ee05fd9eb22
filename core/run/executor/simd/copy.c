#include "run/executor/simd/copy.h"

#include <stdbool.h>

/* These take as many whole vectors as they have a quick way for, and give the count of lanes.
 * Elements of 1 or 2 bytes are moved by multiplying, which costs less than a shuffle of bytes. */

static inline uint32_t read_vectors_u8(rx_u32v *lanes, const char *from, ptrdiff_t stride,
                                       uint32_t count) {
    const rx_u32v to_top = {1 << 24, 1 << 16, 1 << 8, 1};
    if (stride != 1) return 0;
    for (uint32_t i = 0; i < count / 4; i++)
        lanes[i] = rx_u32_splat(((const rx_u32 *)from)[i]) * to_top >> 24;
    return count / 4 * 4;
}

static inline uint32_t read_vectors_u16(rx_u32v *lanes, const char *from, ptrdiff_t stride,
                                        uint32_t count) {
    const rx_u32v to_top = {1 << 16, 1, 1 << 16, 1};
    if (stride != 2) return 0;
    for (uint32_t i = 0; i < count / 4; i++) {
        rx_u32v pairs = (rx_u32v)rx_u64_splat(((const rx_u64 *)from)[i]);
        lanes[i] = RX_SHUFFLE(pairs, pairs, 0, 0, 1, 1) * to_top >> 16;
    }
    return count / 4 * 4;
}

static inline uint32_t read_vectors_u32(rx_u32v *lanes, const char *from, ptrdiff_t stride,
                                        uint32_t count) {
    if (stride == 8) {
        for (uint32_t i = 0; i < count / 4; i++) lanes[i] = rx_every_other(from + 32 * i);
    } else if (stride == -4) {
        for (uint32_t i = 0; i < count / 4; i++) {
            rx_u32v backwards = *(const rx_u32v *)(from - 12 - 16 * i);
            lanes[i] = RX_SHUFFLE(backwards, backwards, 3, 2, 1, 0);
        }
    } else {
        return 0;
    }
    return count / 4 * 4;
}

#define read_vectors_u64(lanes, from, stride, count) 0

/* These write one vector's lanes to adjacent elements. */

static inline void write_vector_u8(char *to, rx_u32v lanes) {
    rx_u64v pairs = (rx_u64v)(lanes & 0xFF);
    rx_u32v halves = (rx_u32v)(pairs | pairs >> 24);
    *(rx_u32 *)to = (halves[0] & 0xFFFF) | halves[2] << 16;
}

static inline void write_vector_u16(char *to, rx_u32v lanes) {
    rx_u64v pairs = (rx_u64v)(lanes & 0xFFFF);
    rx_u32v halves = (rx_u32v)(pairs | pairs >> 16);
    *(rx_u64 *)to = ((rx_u64v)RX_SHUFFLE(halves, halves, 0, 2, 0, 2))[0];
}

static inline void write_vector_u32(char *to, rx_u32v lanes) { *(rx_u32v *)to = lanes; }
static inline void write_vector_u64(char *to, rx_u64v lanes) { *(rx_u64v *)to = lanes; }

#define STRIDED(E, lane) *(const rx_##E *)(from + (ptrdiff_t)(i + (lane)) * stride)

/* `E` is the type of an element and `L` that of a lane. */
#define COPIES(E, L)                                                                               \
    enum { E##_LANES = RX_VECTOR_BYTES / sizeof(rx_##L) };                                         \
                                                                                                   \
    static inline void read_row_##E(rx_##L *lanes, const char *from, ptrdiff_t stride,             \
                                    uint32_t count) {                                              \
        if (stride == 0) {                                                                         \
            rx_##L##v same = rx_##L##_splat(*(const rx_##E *)from);                                \
            for (uint32_t i = 0; i < count; i += E##_LANES) *(rx_##L##v *)(lanes + i) = same;      \
            return;                                                                                \
        }                                                                                          \
        uint32_t i = read_vectors_##E((rx_##L##v *)lanes, from, stride, count);                    \
        for (; i + E##_LANES <= count; i += E##_LANES)                                             \
            *(rx_##L##v *)(lanes + i) = RX_VECTOR_OF(L, STRIDED, E);                               \
        for (; i < count; i++) lanes[i] = STRIDED(E, 0);                                           \
    }                                                                                              \
                                                                                                   \
    static inline void write_row_##E(char *to, ptrdiff_t stride, const rx_##L *lanes,              \
                                     uint32_t count) {                                             \
        uint32_t i = 0;                                                                            \
        for (; stride == sizeof(rx_##E) && i + E##_LANES <= count; i += E##_LANES)                 \
            write_vector_##E(to + i * sizeof(rx_##E), *(const rx_##L##v *)(lanes + i));            \
        for (; i < count; i++) *(rx_##E *)(to + (ptrdiff_t)i * stride) = (rx_##E)lanes[i];         \
    }                                                                                              \
                                                                                                   \
    static void read_##E(char *lanes, const char *first, rx_grid grid) {                           \
        for (uint32_t row = 0; row < grid.rows; row++)                                             \
            read_row_##E((rx_##L *)lanes + row * grid.columns,                                     \
                         first + (ptrdiff_t)row * grid.row_stride, grid.column_stride,             \
                         grid.columns);                                                            \
    }                                                                                              \
                                                                                                   \
    static void write_##E(char *first, const char *lanes, rx_grid grid) {                          \
        for (uint32_t row = 0; row < grid.rows; row++)                                             \
            write_row_##E(first + (ptrdiff_t)row * grid.row_stride, grid.column_stride,            \
                          (const rx_##L *)lanes + row * grid.columns, grid.columns);               \
    }                                                                                              \
                                                                                                   \
    static void gather_##E(char *lanes, const char *base, const rx_u64 *offsets,                   \
                           const rx_u32 *mask, uint32_t count) {                                   \
        for (uint32_t i = 0; i < count; i++)                                                       \
            if (!mask || mask[i]) ((rx_##L *)lanes)[i] = ((const rx_##E *)base)[offsets[i]];       \
    }                                                                                              \
                                                                                                   \
    static void scatter_##E(char *base, const rx_u64 *offsets, const char *lanes,                  \
                            const rx_u32 *mask, uint32_t count) {                                  \
        for (uint32_t i = 0; i < count; i++)                                                       \
            if (!mask || mask[i])                                                                  \
                ((rx_##E *)base)[offsets[i]] = (rx_##E)((const rx_##L *)lanes)[i];                 \
    }
COPIES(u8, u32)
COPIES(u16, u32)
COPIES(u32, u32)
COPIES(u64, u64)

/* For a grid of at least 4 by 4 whose columns are adjacent in memory. The last square of each side
 * overlaps the one before it. */
static void read_transposed(char *lanes, const char *first, rx_grid grid) {
    const ptrdiff_t stride = grid.column_stride, offsets[] = {0, stride, 2 * stride, 3 * stride};
    for (uint32_t left = 0; left < grid.columns; left += 4) {
        uint32_t column = left + 4 <= grid.columns ? left : grid.columns - 4;
        for (uint32_t top = 0; top < grid.rows; top += 4) {
            uint32_t row = top + 4 <= grid.rows ? top : grid.rows - 4;
            rx_transpose_square(lanes + 4 * (row * grid.columns + column),
                                4 * (ptrdiff_t)grid.columns,
                                first + ((ptrdiff_t)column * stride + 4 * (ptrdiff_t)row), offsets);
        }
    }
}

/* Rows of at least a vector. The last vector of each overlaps the one before it. */
static void copy_rows(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride,
                      const rx_grid *grid) {
    ptrdiff_t last = (ptrdiff_t)(grid->columns * grid->size) - RX_VECTOR_BYTES;
    for (ptrdiff_t row = 0, rows = grid->rows; row < rows; row++) {
        rx_u32v *out = (rx_u32v *)(to + row * to_stride), *end = (rx_u32v *)((char *)out + last);
        const rx_u32v *in = (const rx_u32v *)(from + row * from_stride);
        *end = *(const rx_u32v *)((const char *)in + last);
        for (; (char *)end - (char *)out >= 3 * RX_VECTOR_BYTES; out += 4, in += 4)
            out[0] = in[0], out[1] = in[1], out[2] = in[2], out[3] = in[3];
        while (out < end) *out++ = *in++;
    }
}

/* Whether a row is the same bytes in memory and in lanes. */
static bool has_plain_rows(const rx_grid *grid) {
    return grid->size >= 4 && grid->column_stride == (ptrdiff_t)grid->size && grid->columns >= 4;
}

#define FOR_SIZE(size, name)                                                                       \
    ((size) == 4 ? name##_u32 : (size) == 8 ? name##_u64 : (size) == 2 ? name##_u16 : name##_u8)

void rx_read_grid(char *lanes, const char *first, const rx_grid *grid) {
    bool is_transposed = grid->size == 4 && grid->row_stride == 4 && grid->column_stride > 8 &&
                         grid->rows >= 4 && grid->columns >= 4;
    if (has_plain_rows(grid))
        copy_rows(lanes, grid->column_stride * (ptrdiff_t)grid->columns, first, grid->row_stride,
                  grid);
    else
        (is_transposed ? read_transposed : FOR_SIZE(grid->size, read))(lanes, first, *grid);
}

void rx_write_grid(char *first, const char *lanes, const rx_grid *grid) {
    if (has_plain_rows(grid))
        copy_rows(first, grid->row_stride, lanes, grid->column_stride * (ptrdiff_t)grid->columns,
                  grid);
    else
        FOR_SIZE(grid->size, write)(first, lanes, *grid);
}

void rx_gather_lanes(char *lanes, const char *base, const rx_u64 *offsets, const char *mask,
                     uint32_t count, uint32_t size) {
    FOR_SIZE(size, gather)(lanes, base, offsets, (const rx_u32 *)mask, count);
}

void rx_scatter_lanes(char *base, const rx_u64 *offsets, const char *lanes, const char *mask,
                      uint32_t count, uint32_t size) {
    FOR_SIZE(size, scatter)(base, offsets, lanes, (const rx_u32 *)mask, count);
}

/* Every lane is copied, and the next overwrites one that is not kept, so no branch is mispredicted.
 */
void rx_compact_lanes(char *to, const char *from, const char *mask, uint32_t count, uint32_t size) {
    for (uint32_t kept = 0, lane = 0; kept < count; kept += ((const rx_u32 *)mask)[lane++]) {
        if (size == 8)
            ((rx_u64 *)to)[kept] = ((const rx_u64 *)from)[lane];
        else
            ((rx_u32 *)to)[kept] = ((const rx_u32 *)from)[lane];
    }
}

#include "run/executor/simd/copy.h"

#include "run/executor/simd/vector.h"

/* `E` is the type of an element and `L` that of a lane. `Part` holds the elements of one vector. */
#define COPIES(E, L)                                                                               \
    typedef rx_##E E##_part __attribute__((                                                        \
        vector_size(RX_VECTOR_BYTES / sizeof(rx_##L) * sizeof(rx_##E)), aligned(1), may_alias));   \
    enum { E##_LANES = RX_VECTOR_BYTES / sizeof(rx_##L) };                                         \
                                                                                                   \
    static inline void read_row_##E(rx_##L *lanes, const char *from, ptrdiff_t stride,             \
                                    uint32_t count) {                                              \
        uint32_t i = 0;                                                                            \
        if (stride == 0) {                                                                         \
            rx_##L##v same = rx_##L##_splat(*(const rx_##E *)from);                                \
            for (; i < count; i += E##_LANES) *(rx_##L##v *)(lanes + i) = same;                    \
        } else if (stride == sizeof(rx_##E)) {                                                     \
            for (; i + E##_LANES <= count; i += E##_LANES)                                         \
                *(rx_##L##v *)(lanes + i) = __builtin_convertvector(                               \
                    *(const E##_part *)(from + i * sizeof(rx_##E)), rx_##L##v);                    \
        } else {                                                                                   \
            for (; i + E##_LANES <= count; i += E##_LANES) {                                       \
                rx_##L##v vector = {0};                                                            \
                for (uint32_t j = 0; j < E##_LANES; j++)                                           \
                    vector[j] = *(const rx_##E *)(from + (ptrdiff_t)(i + j) * stride);             \
                *(rx_##L##v *)(lanes + i) = vector;                                                \
            }                                                                                      \
        }                                                                                          \
        for (; i < count; i++) lanes[i] = *(const rx_##E *)(from + (ptrdiff_t)i * stride);         \
    }                                                                                              \
                                                                                                   \
    static inline void write_row_##E(char *to, ptrdiff_t stride, const rx_##L *lanes,              \
                                     uint32_t count) {                                             \
        uint32_t i = 0;                                                                            \
        for (; stride == sizeof(rx_##E) && i + E##_LANES <= count; i += E##_LANES)                 \
            *(E##_part *)(to + i * sizeof(rx_##E)) =                                               \
                __builtin_convertvector(*(const rx_##L##v *)(lanes + i), E##_part);                \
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
    static void gather_##E(char *lanes, const char *base, const uint64_t *offsets,                 \
                           const rx_u32 *mask, uint32_t count) {                                   \
        for (uint32_t i = 0; i < count; i++)                                                       \
            if (!mask || mask[i]) ((rx_##L *)lanes)[i] = ((const rx_##E *)base)[offsets[i]];       \
    }                                                                                              \
                                                                                                   \
    static void scatter_##E(char *base, const uint64_t *offsets, const char *lanes,                \
                            const rx_u32 *mask, uint32_t count) {                                  \
        for (uint32_t i = 0; i < count; i++)                                                       \
            if (!mask || mask[i])                                                                  \
                ((rx_##E *)base)[offsets[i]] = (rx_##E)((const rx_##L *)lanes)[i];                 \
    }
COPIES(u8, u32)
COPIES(u16, u32)
COPIES(u32, u32)
COPIES(u64, u64)

#define FOR_SIZE(size, name)                                                                       \
    ((size) == 4 ? name##_u32 : (size) == 8 ? name##_u64 : (size) == 2 ? name##_u16 : name##_u8)

void rx_read_grid(char *lanes, const char *first, const rx_grid *grid) {
    FOR_SIZE(grid->size, read)(lanes, first, *grid);
}

void rx_write_grid(char *first, const char *lanes, const rx_grid *grid) {
    FOR_SIZE(grid->size, write)(first, lanes, *grid);
}

void rx_gather_lanes(char *lanes, const char *base, const uint64_t *offsets, const char *mask,
                     uint32_t count, uint32_t size) {
    FOR_SIZE(size, gather)(lanes, base, offsets, (const rx_u32 *)mask, count);
}

void rx_scatter_lanes(char *base, const uint64_t *offsets, const char *lanes, const char *mask,
                      uint32_t count, uint32_t size) {
    FOR_SIZE(size, scatter)(base, offsets, lanes, (const rx_u32 *)mask, count);
}

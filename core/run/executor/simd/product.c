#include "run/executor/simd/product.h"

/* A tile is 4 rows of 2 vectors. With its operands it fills the 16 registers of x86-64. */
enum { TILE_ROWS = 4, TILE_BYTES = 2 * RX_VECTOR_BYTES };

static inline uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* `count` is even. */
static inline bool are_adjacent(const ptrdiff_t *offsets, uint32_t count, ptrdiff_t size) {
    bool holds = offsets[1] == offsets[0] + size;
    for (uint32_t i = 2; i < count; i += 2)
        holds &= offsets[i] == offsets[i - 1] + size && offsets[i + 1] == offsets[i] + size;
    return holds;
}

#define LINE(first, i) lines[least((first) + (i), count - 1)]
#define AT_STEP(T, i) *(const rx_##T *)(base + (steps[k] + at[i]))

/* Gives `depth` vectors, `stride` bytes apart, whose lanes are from the lines at the offsets `at`.
 * Neighbouring lines are one load, and neighbouring steps of depth a transposed square. */
#define PACK_LINES(T)                                                                              \
    static void pack_lines_##T(char *out, uint32_t stride, const char *base, const ptrdiff_t *at,  \
                               const ptrdiff_t *steps, uint32_t depth) {                           \
        if (are_adjacent(at, RX_VECTOR_BYTES / sizeof(rx_##T), sizeof(rx_##T))) {                  \
            for (uint32_t k = 0; k < depth; k++)                                                   \
                *(rx_##T##v *)(out + k * stride) =                                                 \
                    *(const rx_##T##v *)(base + (steps[k] + at[0]));                               \
            return;                                                                                \
        }                                                                                          \
        uint32_t k = 0;                                                                            \
        for (; sizeof(rx_##T) == 4 && k + 4 <= depth && are_adjacent(steps + k, 4, 4); k += 4)     \
            rx_transpose_square(out + k * stride, (ptrdiff_t)stride, base + steps[k], at);         \
        for (; k < depth; k++) *(rx_##T##v *)(out + k * stride) = RX_VECTOR_OF(T, AT_STEP, T);     \
    }
PACK_LINES(u32)
PACK_LINES(u64)

/* Packs `count` lines of `depth` elements into panels of `WIDTH` lines, which hold one step of
 * depth after another. The last panel is filled up with copies of its last line. */
#define PACK(name, T, WIDTH)                                                                       \
    static void name(char *packed, const char *base, const ptrdiff_t *lines, uint32_t count,       \
                     const ptrdiff_t *steps, uint32_t depth) {                                     \
        enum { LANES = RX_VECTOR_BYTES / sizeof(rx_##T), STRIDE = (WIDTH) * sizeof(rx_##T) };      \
        for (uint32_t first = 0; first < count; first += (WIDTH), packed += depth * STRIDE) {      \
            for (uint32_t part = 0; part < (WIDTH); part += LANES) {                               \
                const ptrdiff_t at[] = {RX_EACH_LANE_##T(LINE, first + part)};                     \
                pack_lines_##T(packed + part * sizeof(rx_##T), STRIDE, base, at, steps, depth);    \
            }                                                                                      \
        }                                                                                          \
    }

#define PACKING(T)                                                                                 \
    PACK(pack_rows_##T, T, TILE_ROWS)                                                              \
    PACK(pack_columns_##T, T, TILE_BYTES / sizeof(rx_##T))                                         \
    static void pack_a_##T(char *packed, rx_scattered_matrix a, uint32_t rows, uint32_t depth) {   \
        pack_rows_##T(packed, a.base, a.rows, rows, a.columns, depth);                             \
    }                                                                                              \
    static void pack_b_##T(char *packed, rx_scattered_matrix b, uint32_t depth, uint32_t count) {  \
        pack_columns_##T(packed, b.base, b.columns, count, b.rows, depth);                         \
    }
PACKING(u32)
PACKING(u64)

#define EACH_ROW(X, T) X(T, 0) X(T, 1) X(T, 2) X(T, 3)
#define LOAD_ROW(T, i)                                                                             \
    rx_##T##v left##i = ((rx_##T##v *)rows[i])[0], right##i = ((rx_##T##v *)rows[i])[1];
#define UPDATE_ROW(T, i) left##i += a[i] * b[0], right##i += a[i] * b[1];
#define STORE_ROW(T, i) ((rx_##T##v *)rows[i])[0] = left##i, ((rx_##T##v *)rows[i])[1] = right##i;

/* Not inlined, so that a browser soon finds it hot and optimizes it. */
#define TILE(T)                                                                                    \
    __attribute__((noinline)) static void tile_##T(char *const *rows, const char *panel_a,         \
                                                   const char *panel_b, uint32_t depth) {          \
        const rx_##T *a = (const rx_##T *)panel_a;                                                 \
        const rx_##T##v *b = (const rx_##T##v *)panel_b;                                           \
        EACH_ROW(LOAD_ROW, T)                                                                      \
        for (; depth; depth--, a += TILE_ROWS, b += 2) {                                           \
            EACH_ROW(UPDATE_ROW, T)                                                                \
        }                                                                                          \
        EACH_ROW(STORE_ROW, T)                                                                     \
    }
TILE(u32)
TILE(u64)
TILE(f32)
TILE(f64)

typedef void (*tile_loop)(char *const *rows, const char *a, const char *b, uint32_t depth);

static inline void copy_element(char *to, const char *from, uint32_t size) {
    if (size == 4)
        *(rx_u32 *)to = *(const rx_u32 *)from;
    else
        *(rx_u64 *)to = *(const rx_u64 *)from;
}

/* A row of a tile is updated in place if it is whole and contiguous, and else in `spare`. */
static void multiply(tile_loop tile, uint32_t size, rx_scattered_matrix c, const char *packed_a,
                     const char *packed_b, uint32_t rows, uint32_t depth, uint32_t columns) {
    char spare[TILE_ROWS][TILE_BYTES] = {{0}};
    uint32_t tile_columns = TILE_BYTES / size;
    for (uint32_t column = 0; column < columns; column += tile_columns) {
        const ptrdiff_t *at = c.columns + column;
        uint32_t width = least(columns - column, tile_columns);
        bool in_place = width == tile_columns && are_adjacent(at, width, size);
        for (uint32_t row = 0; row < rows; row += TILE_ROWS) {
            uint32_t height = least(rows - row, TILE_ROWS);
            char *tile_rows[TILE_ROWS];
            for (uint32_t i = 0; i < TILE_ROWS; i++)
                tile_rows[i] =
                    in_place && i < height ? c.base + (c.rows[row + i] + at[0]) : spare[i];
            for (uint32_t i = 0; !in_place && i < height; i++)
                for (uint32_t j = 0; j < width; j++)
                    copy_element(spare[i] + j * size, c.base + (c.rows[row + i] + at[j]), size);
            tile(tile_rows, packed_a + row * depth * size, packed_b + column * depth * size, depth);
            for (uint32_t i = 0; !in_place && i < height; i++)
                for (uint32_t j = 0; j < width; j++)
                    copy_element(c.base + (c.rows[row + i] + at[j]), spare[i] + j * size, size);
        }
    }
}

#define MULTIPLY(T)                                                                                \
    static void multiply_##T(rx_scattered_matrix c, const char *a, const char *b, uint32_t rows,   \
                             uint32_t depth, uint32_t columns) {                                   \
        multiply(tile_##T, sizeof(rx_##T), c, a, b, rows, depth, columns);                         \
    }
MULTIPLY(u32)
MULTIPLY(u64)
MULTIPLY(f32)
MULTIPLY(f64)

const rx_product_loops *rx_find_product(rx_lane_type type) {
    static const rx_product_loops loops[RX_LANE_TYPE_COUNT] = {
        {pack_a_u32, pack_b_u32, multiply_u32}, {pack_a_u32, pack_b_u32, multiply_u32},
        {pack_a_u64, pack_b_u64, multiply_u64}, {pack_a_u64, pack_b_u64, multiply_u64},
        {pack_a_u32, pack_b_u32, multiply_f32}, {pack_a_u64, pack_b_u64, multiply_f64},
    };
    return &loops[type];
}

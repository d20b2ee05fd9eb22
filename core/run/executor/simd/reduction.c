#include "run/executor/simd/reduction.h"

#include "run/executor/simd/basic.h"

/* These are the text of many loops, and are quick only once their choices are folded away. */
#define FOLDED static inline __attribute__((always_inline))

/* A tile is four vectors of a row, so that four chains of additions hide one another's latency. */
enum { LANES = 4, TILE = 4 * LANES };

/* How the lanes of a vector lie in memory. With RUNS they lie apart, but steps come in adjacent
 * fours. */
typedef enum { SAME, ADJACENT, EVERY_OTHER, APART, RUNS } spacing;

typedef struct {
    rx_primitive primitive;
    spacing left, right;
} form;

/* The place of a lane in each operand. */
typedef struct {
    const char *left, *right;
    ptrdiff_t left_across, right_across;
} cursor;

FOLDED cursor moved(cursor at, ptrdiff_t columns) {
    at.left += columns * at.left_across, at.right += columns * at.right_across;
    return at;
}

#define LANE_AT(from, i) *(const rx_f32 *)((from) + (i)*across)

FOLDED rx_f32v fetch(spacing lanes, const char *from, ptrdiff_t across) {
    switch (lanes) {
    case SAME: return rx_f32_splat(*(const rx_f32 *)from);
    case EVERY_OTHER: return (rx_f32v)rx_every_other(from);
    case APART: return RX_VECTOR_OF(f32, LANE_AT, from);
    default: return *(const rx_f32v *)from;
    }
}

FOLDED rx_f32v value_at(form f, cursor at) {
    rx_f32v value = fetch(f.left, at.left, at.left_across);
    if (f.primitive == RX_P_ADD_PRODUCT) value *= fetch(f.right, at.right, at.right_across);
    return value;
}

FOLDED rx_f32v take_in(form f, rx_f32v total, rx_f32v value) {
    if (f.primitive == RX_P_MAX) return RX_LANES_MAX(f32, total, value);
    return total + value;
}

#define STEPS_OF(lane) (rx_u32v) value_at(f, moved(at, lane))

/* Four steps of a lane are one load, and a transposition makes them four steps of a vector. */
FOLDED rx_f32v take_step(form f, rx_f32v total, cursor at) {
    if (f.left != RUNS) return take_in(f, total, value_at(f, at));
    rx_square steps =
        rx_square_transposed((rx_square){STEPS_OF(0), STEPS_OF(1), STEPS_OF(2), STEPS_OF(3)});
    total = take_in(f, take_in(f, total, (rx_f32v)steps.a), (rx_f32v)steps.b);
    return take_in(f, take_in(f, total, (rx_f32v)steps.c), (rx_f32v)steps.d);
}

FOLDED ptrdiff_t across_of(spacing lanes, const rx_reduced_operand *operand) {
    return lanes <= EVERY_OTHER ? (ptrdiff_t)lanes * (ptrdiff_t)sizeof(float) : operand->across;
}

static inline ptrdiff_t least(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }

#define EACH_VECTOR(X) X(0) X(1) X(2) X(3)
#define TOTAL(column, i) *(rx_f32v *)(totals + (column) + starts[i])
#define READ_LAST(i) rx_f32v last##i = TOTAL(last, i);
#define READ_TOTAL(i) total##i = TOTAL(column, i);
#define TAKE_LAST(i) rx_f32v total##i = last##i;
#define TAKE_STEP(i) total##i = take_step(f, total##i, moved(at, starts[i]));
#define WRITE_TOTAL(i) TOTAL(column, i) = total##i;

/* The last tile ends with the row, and so does each vector of a short row. What overlaps starts
 * from the same totals, and so gives the same again. */
FOLDED void reduce(form f, const rx_reduction_block *block) {
    const rx_reduction_block b = *block;
    ptrdiff_t width = least((ptrdiff_t)b.columns, TILE), last = (ptrdiff_t)b.columns - width;
    const ptrdiff_t starts[] = {0, least(LANES, width - LANES), least(TILE / 2, width - LANES),
                                width - LANES};
    for (uint32_t row = 0; row < b.rows; row++) {
        rx_f32 *totals = (rx_f32 *)(b.total.base + b.total.rows[row]);
        cursor first = {b.left.base + b.left.rows[row], b.right.base + b.right.rows[row],
                        across_of(f.left, &b.left), across_of(f.right, &b.right)};
        EACH_VECTOR(READ_LAST)
        for (ptrdiff_t column = 0;; column = least(column + TILE, last)) {
            EACH_VECTOR(TAKE_LAST)
            if (column < last) {
                EACH_VECTOR(READ_TOTAL)
            }
            for (uint32_t k = 0; k < b.depth; k += f.left == RUNS ? LANES : 1) {
                cursor at = moved(first, column);
                at.left += b.left.steps[k], at.right += b.right.steps[k];
                EACH_VECTOR(TAKE_STEP)
            }
            EACH_VECTOR(WRITE_TOTAL)
            if (column == last) break;
        }
    }
}

#define LOOP(name, primitive, left, right)                                                         \
    static void name(const rx_reduction_block *block) {                                            \
        reduce((form){primitive, left, right}, block);                                             \
    }
#define LOOPS(name, primitive)                                                                     \
    LOOP(name##_adjacent, primitive, ADJACENT, SAME)                                               \
    LOOP(name##_every_other, primitive, EVERY_OTHER, SAME)                                         \
    LOOP(name##_runs, primitive, RUNS, RUNS)
LOOPS(add, RX_P_ADD)
LOOPS(max, RX_P_MAX)
LOOPS(dot, RX_P_ADD_PRODUCT)
LOOP(dot_both_adjacent, RX_P_ADD_PRODUCT, ADJACENT, ADJACENT)
LOOP(any_apart, block->primitive, APART, APART)

static bool has_runs(const rx_reduced_operand *operand, uint32_t depth) {
    for (uint32_t k = 0; k < depth; k++)
        if (k % LANES && operand->steps[k] != operand->steps[k - 1] + (ptrdiff_t)sizeof(float))
            return false;
    return depth % LANES == 0;
}

static spacing spacing_of(const rx_reduction_block *b) {
    bool is_right_same = b->primitive != RX_P_ADD_PRODUCT || !b->right.across;
    if (is_right_same && b->left.across == sizeof(float)) return ADJACENT;
    if (is_right_same && b->left.across == 2 * sizeof(float)) return EVERY_OTHER;
    return has_runs(&b->left, b->depth) && has_runs(&b->right, b->depth) ? RUNS : APART;
}

#define ROW_OF(name)                                                                               \
    { NULL, name##_adjacent, name##_every_other, any_apart, name##_runs }

void rx_reduce_block(const rx_reduction_block *block) {
    static void (*const loops[][RUNS + 1])(const rx_reduction_block *) = {ROW_OF(add), ROW_OF(max),
                                                                          ROW_OF(dot)};
    size_t row = block->primitive == RX_P_ADD ? 0 : block->primitive == RX_P_MAX ? 1 : 2;
    bool are_both_adjacent = block->primitive == RX_P_ADD_PRODUCT &&
                             block->left.across == sizeof(float) &&
                             block->right.across == sizeof(float);
    (are_both_adjacent ? dot_both_adjacent : loops[row][spacing_of(block)])(block);
}

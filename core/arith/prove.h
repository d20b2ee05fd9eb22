/* What can be proved about dimensions, for every value of their variables. Sound but incomplete:
 * an overflow or a spent budget gives "undecided", so only a proof justifies an error. Nothing here
 * reports a diagnostic, and no answer depends on what was asked before. */
#ifndef RX_ARITH_PROVE_H
#define RX_ARITH_PROVE_H
#include "arith/assume.h"

typedef enum { RX_UNDECIDED, RX_PROVEN, RX_REFUTED } rx_verdict;

/* Whether `a relation b`, for a relation from RX_DIM_EQ to RX_DIM_GE. With RX_DIM_EQ:
 *     2 * n, n + n: proven        n + 1, n: refuted        n, m: undecided */
rx_verdict rx_prove(rx_context *cx, const rx_dim *a, rx_dim_kind relation, const rx_dim *b);

/* Whether `a == b` is proven, or refuted. */
bool rx_dims_equal_assuming(rx_context *cx, const rx_assumptions *assumed, const rx_dim *a,
                            const rx_dim *b);
static inline bool rx_dims_equal(rx_context *cx, const rx_dim *a, const rx_dim *b) {
    return a == b || rx_dims_equal_assuming(cx, NULL, a, b);
}
bool rx_dims_differ(rx_context *cx, const rx_dim *a, const rx_dim *b);

/* An equal expression, written as simply as TVM's Analyzer::Simplify writes it. */
const rx_dim *rx_simplify(rx_context *cx, const rx_dim *dim);

/* The same questions, for the values that `assumed` allows. With 0 <= i < n and 0 <= j < 4:
 *     i * 4 + j < n * 4: proven        (i * 4 + j) // 4 simplifies to i
 * Indices are taken not to overflow, so int32 and int64 mix, and casts between them are ignored. */
rx_verdict rx_prove_assuming(rx_context *cx, const rx_assumptions *assumed, const rx_dim *a,
                             rx_dim_kind relation, const rx_dim *b);
const rx_dim *rx_simplify_assuming(rx_context *cx, const rx_assumptions *assumed,
                                   const rx_dim *dim);

/* An interval that holds every value of `dim`, and mentions none of the indices of `assumed`:
 * [0, n * 4 - 1] for i * 4 + j. It may be wider than the values that are taken. */
rx_interval rx_bounds(rx_context *cx, const rx_assumptions *assumed, const rx_dim *dim);

#endif

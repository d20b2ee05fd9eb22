/* What can be proved about dimensions, for every value of their variables. Sound but incomplete:
 * an overflow or a spent budget gives "undecided", so only a proof justifies an error. Nothing here
 * reports a diagnostic. */
#ifndef RX_ARITH_PROVE_H
#define RX_ARITH_PROVE_H
#include "arith/dim.h"

typedef enum { RX_UNDECIDED, RX_PROVEN, RX_REFUTED } rx_verdict;

/* Whether `a relation b`, for a relation from RX_DIM_EQ to RX_DIM_GE. With RX_DIM_EQ:
 *     2 * n, n + n: proven        n + 1, n: refuted        n, m: undecided */
rx_verdict rx_prove(rx_context *cx, const rx_dim *a, rx_dim_kind relation, const rx_dim *b);

static inline bool rx_dims_equal(rx_context *cx, const rx_dim *a, const rx_dim *b) {
    return a == b || rx_prove(cx, a, RX_DIM_EQ, b) == RX_PROVEN;
}

static inline bool rx_dims_differ(rx_context *cx, const rx_dim *a, const rx_dim *b) {
    return a != b && rx_prove(cx, a, RX_DIM_EQ, b) == RX_REFUTED;
}

/* An equal expression, written as simply as TVM's Analyzer::Simplify writes it. */
const rx_dim *rx_simplify(rx_context *cx, const rx_dim *dim);

#endif

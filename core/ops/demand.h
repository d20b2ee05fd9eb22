/* Checks that the rules of layers, calls and collectives share. Each returns whether it passed. */
#ifndef RX_OPS_DEMAND_H
#define RX_OPS_DEMAND_H
#include "ops/rule.h"

/* As rx_require_rank, but an unknown rank is rejected too. */
bool rx_require_known_rank(rx_infer *in, int param, int32_t rank);

/* As rx_require_float, for the rules that have not learnt of bfloat16. */
bool rx_require_ieee_float(rx_infer *in, int param);

/* Faults if `extent`, a number of `things` in the operand `param`, is provably no multiple of
 * `divisor`, which is not 0 and is called `divisor_name`. */
bool rx_require_multiple(rx_infer *in, rx_basis basis, int param, const rx_dim *extent,
                         const char *things, const rx_dim *divisor, const char *divisor_name);

/* Faults if an axis of an operand is provably not `expected`. TVM's own rules of this kind compare
 * only literals, so any other proof is beyond it. Passes where the shape is unknown. */
bool rx_require_extent(rx_infer *in, int param, int32_t axis, const rx_dim *expected);

/* Rejects an operand that is not written in place as `spelling`, an expression of this kind. */
bool rx_require_literal(rx_infer *in, int param, rx_expr_kind kind, const char *spelling);

#endif

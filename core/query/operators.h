/* The operator table, as an editor shows it. */
#ifndef RX_QUERY_OPERATORS_H
#define RX_QUERY_OPERATORS_H
#include "ops/ops.h"
#include "query/query.h"

/* What follows the root of a Relax path: "nn.re" for `R.nn.re` or `relax.op.nn.re`. NULL for any
 * other path. */
const char *rx_relax_member(const rx_query *q, const char *path);

/* The operator that a dotted name in the text stands for, or NULL. */
const rx_op *rx_op_written(const rx_query *q, rx_span path);

/* R.matmul(x1, x2, out_dtype=None) */
const char *rx_op_signature(rx_arena *arena, const rx_op *op);

void rx_json_operator(const rx_query *q, const char *key, const rx_op *op);

#endif

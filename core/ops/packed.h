/* Operators that TVM's runtime has as packed functions, such as "relax.run.unique". */
#ifndef RX_OPS_PACKED_H
#define RX_OPS_PACKED_H
#include "ops/ops.h"

/* The call of the packed function that the operator's entry names. */
rx_expr *rx_pack_call(rx_context *cx, const rx_expr *expr);

#endif

/* Runs an operator through its definition. The call is inferred again for the very shapes that it
 * meets, which also checks them, and its kernel is built once for each such set. */
#ifndef RX_RUN_OPERATOR_H
#define RX_RUN_OPERATOR_H
#include "run/run.h"

/* NULL after a fault. */
rx_run_value *rx_call_operator(rx_run *run, const rx_expr *call);

/* A leaf that evaluates as `leaf` does, and has the StructInfo `exact`. */
rx_expr *rx_specialize_leaf(rx_context *cx, rx_expr *leaf, const rx_sinfo *exact);

#endif

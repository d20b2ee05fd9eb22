/* Statements, for an operator that is an algorithm and no formula: a sort, a scan, a scatter.
 * Each rx_begin_ function is closed by one rx_end, and a routine is the outermost. */
#ifndef RX_OPS_TE_ROUTINE_H
#define RX_OPS_TE_ROUTINE_H
#include "ops/te/te.h"

/* A block without axes, which no pass looks into. */
void rx_begin_routine(rx_te *te, const char *name);
/* These give the index, or one for each axis, counting up from 0. */
rx_scalar rx_begin_loop(rx_te *te, const char *name, rx_scalar extent);
const rx_scalar *rx_begin_grid(rx_te *te, const char *name, rx_te_shape shape);
void rx_begin_while(rx_te *te, rx_scalar condition);
void rx_begin_if(rx_te *te, rx_scalar condition);
void rx_else(rx_te *te);
void rx_end(rx_te *te);

/* Nothing is written to it yet. */
rx_te_tensor rx_new_tensor(rx_te *te, const char *name, rx_dtype dtype, rx_te_shape shape);
/* `target` is an element, or a variable. */
void rx_assign(rx_te *te, rx_scalar target, rx_scalar value);
static inline void rx_increment(rx_te *te, rx_scalar target) {
    rx_assign(te, target, rx_plus(te, target, rx_index(te, 1)));
}
/* A scalar that may be assigned to, and starts as `value` here. */
rx_scalar rx_variable(rx_te *te, const char *name, rx_scalar value);
/* Computes a value once, for the rest of the body. */
rx_scalar rx_let(rx_te *te, const char *name, rx_scalar value);

#endif

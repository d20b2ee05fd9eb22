/* The interpreter of Relax. What gives a value gives NULL after a fault. */
#ifndef RX_RUN_INTERPRET_H
#define RX_RUN_INTERPRET_H
#include "run/run.h"

/* Calls a function or a kernel of the program, and goes on until it returns. The result of a
 * kernel is the tuple of its arguments. It lasts as long as the run. */
rx_run_value *rx_run_entry(rx_run *run, const rx_global *entry, rx_run_values inputs);

/* The rest is for the parts of the interpreter. Where they start a function or a branch, they give
 * NULL with a new body on the stack, whose result then becomes the value of the binding. */

rx_run_value *rx_run_expr(rx_run *run, const rx_expr *expr);
/* Its `items` are NULL after a fault. */
rx_run_values rx_run_exprs(rx_run *run, rx_expr *const *exprs, uint32_t count);
rx_run_value *rx_read_var(rx_run *run, const rx_var *var);
rx_run_value *rx_run_global(rx_run *run, const rx_global *global);
/* The public member of the module that a packed call of `symbol` reaches, or NULL. */
const rx_global *rx_exported_as(rx_run *run, const rx_name *symbol);
rx_run_value *rx_call_value(rx_run *run, rx_run_value *callee, rx_run_values arguments);
/* Whether a scalar, or a tensor of one element, is other than zero. False after a fault. */
bool rx_read_condition(rx_run *run, const rx_run_value *condition, bool *holds);

#endif

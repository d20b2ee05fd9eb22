/* Which releases of TVM read a call as it is written. */
#ifndef RX_OPS_PYTHON_RELEASES_H
#define RX_OPS_PYTHON_RELEASES_H
#include "ops/ops.h"

rx_releases rx_op_releases(const rx_op *op);

/* False for most operators, of which the next two functions then have nothing to say. */
bool rx_has_params_by_release(const rx_op *op);

/* A parameter that only some releases have. */
typedef struct {
    const char *name;
    rx_releases releases;
} rx_limited_param;

/* The one that takes the argument with that keyword, or without one at that position. Its name is
 * NULL if there is none. */
rx_limited_param rx_find_limited_param(const rx_op *op, uint32_t position, const char *keyword);

/* Whether 0.25 takes a number for that argument only inside `R.prim_value`. */
bool rx_is_wrapped_in_0_25(const rx_op *op, uint32_t position, const char *keyword);

/* TVM prints the result that a pass has declared, as `sinfo_args=` or `ty_args=`, even for an
 * operator whose Python function has no such parameter. This tells that keyword. */
bool rx_repeats_result(const rx_op *op, const char *keyword);

/* Whether TVM reads its declared results only as `R.Object()`, and not as the `R.Object` it prints.
 */
bool rx_needs_called_results(const rx_op *op);

/* Whether the argument at that position is a tensor, or the inputs of a kernel. */
bool rx_takes_tensors_at(const rx_op *op, uint32_t position);

#endif

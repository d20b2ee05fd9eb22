/* The most bytes that a tensor can take, given the bounds that its function states for dimensions.
 */
#ifndef RX_PASSES_MEMORY_UPPER_BOUNDS_H
#define RX_PASSES_MEMORY_UPPER_BOUNDS_H
#include "arith/assume.h"
#include "ir/module.h"

/* From `tir_var_upper_bound` and `tir_var_lower_bound`, for the dimensions of the signature. */
const rx_assumptions *rx_stated_bounds(rx_context *cx, rx_arena *work, const rx_function *function);

/* An RX_DIM_FAULT if it overflows. */
const rx_dim *rx_most_bytes(rx_context *cx, rx_arena *work, const rx_assumptions *bounds,
                            const rx_sinfo *tensor);

#endif

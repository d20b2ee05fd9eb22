/* What no shape may hold. Each of these reports at `span`, and gives whether all is well. */
#ifndef RX_OPS_EXTENT_H
#define RX_OPS_EXTENT_H
#include "arith/dim.h"

/* A dimension that is an RX_DIM_FAULT, or, as an extent, provably negative. */
bool rx_check_dim(rx_context *cx, rx_span span, const rx_dim *dim);
bool rx_check_extent(rx_context *cx, rx_span span, const rx_dim *dim);

bool rx_check_rank(rx_context *cx, rx_span span, int64_t rank);

#endif

/* The error for an access that provably leaves its buffer. */
#ifndef RX_KERNEL_ANALYSIS_BOUNDS_H
#define RX_KERNEL_ANALYSIS_BOUNDS_H
#include "kernel/kernel.h"

/* Reports an access only if it has found the round of the loops in which that happens, whatever the
 * buffers hold and for all sizes at which the access runs at all. The kernel has no errors, and its
 * spans point into `text`. */
void rx_check_kernel_bounds(rx_context *cx, const rx_kernel *kernel, const char *text);

#endif

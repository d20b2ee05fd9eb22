/* The values that an index takes under the loops and guards around it. */
#ifndef RX_KERNEL_ANALYSIS_RANGE_H
#define RX_KERNEL_ANALYSIS_RANGE_H
#include "arith/assume.h"
#include "kernel/kernel.h"

/* `index` is an integer expression in the body of `kernel`, known by its address. The interval
 * holds all its values and mentions only sizes. An end is NULL where nothing is known, as when the
 * index depends on data. One call walks the kernel once. */
rx_interval rx_k_range_of(rx_context *cx, const rx_kernel *kernel, const rx_kexpr *index);

#endif

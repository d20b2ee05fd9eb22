/* Telling kernels that differ only in names. */
#ifndef RX_PASSES_ANALYSIS_KERNEL_KEY_H
#define RX_PASSES_ANALYSIS_KERNEL_KEY_H
#include "kernel/kernel.h"
#include "passes/analysis/key.h"

/* The entry of all such kernels, which the caller must fill. `T.reads` and `T.writes` count for
 * nothing. */
const void **rx_kernel_entry(rx_keys *keys, const rx_kernel *kernel);

#endif

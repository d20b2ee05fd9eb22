/* A kernel as Relax sees it. */
#ifndef RX_KERNEL_SIGNATURE_H
#define RX_KERNEL_SIGNATURE_H
#include "kernel/kernel.h"
#include "sinfo/sinfo.h"

/* Its Callable. NULL if an extent of a parameter is no dimension, as one read from a buffer is. */
const rx_sinfo *rx_kernel_sinfo(rx_context *cx, const rx_kernel *kernel, bool is_pure);

#endif

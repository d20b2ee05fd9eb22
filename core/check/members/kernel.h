/* Kernels: the signature is read, and the body is passed through. */
#ifndef RX_CHECK_KERNEL_H
#define RX_CHECK_KERNEL_H
#include "check/checker.h"

/* The Callable of a `@T.prim_func`; opaque if its signature cannot be read, and poison after a
 * fault. */
const rx_sinfo *rx_read_kernel(rx_checker *ck, const rx_node *def);

#endif

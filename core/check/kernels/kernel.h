/* Reading a `@T.prim_func` into the kernel IR, as TVM's parser does. */
#ifndef RX_CHECK_KERNELS_KERNEL_H
#define RX_CHECK_KERNELS_KERNEL_H
#include "check/checker.h"

/* Gives `global` its kernel, and the Callable that Relax functions see. */
void rx_read_kernel(rx_checker *ck, rx_global *global, const rx_node *def);

/* Once the module has all its globals: resolves the `Module.f` that its kernels mention. */
void rx_link_kernels(rx_checker *ck);

#endif

/* What printing must know of kernel calls. Until 0.25 a kernel takes the scalars of `tir_vars`
 * after its outputs; from 0.26 they go among the arguments, so its parameters change places. */
#ifndef RX_OPS_KERNEL_CALL_H
#define RX_OPS_KERNEL_CALL_H
#include "ir/module.h"

/* The kernel's last `count` parameters move to index `position`. */
typedef struct {
    const rx_global *kernel; /* NULL unless the call has `tir_vars` */
    uint32_t position, count;
} rx_moved_scalars;

rx_moved_scalars rx_call_moved_scalars(const rx_call *call);

#endif

/* Whether a kernel only copies elements in order, which a reshape does for free. */
#ifndef RX_PASSES_MEMORY_RESHAPE_PATTERN_H
#define RX_PASSES_MEMORY_RESHAPE_PATTERN_H
#include "kernel/kernel.h"

typedef enum {
    RX_COMPUTES,       /* anything but one copy from its first buffer to its last */
    RX_COPIES,         /* but it is not proved to keep the order */
    RX_COPIES_IN_ORDER /* if the two are of one size, each element keeps its flat position */
} rx_copy_kind;

rx_copy_kind rx_copy_kind_of(rx_context *cx, rx_arena *work, const rx_kernel *kernel);

#endif

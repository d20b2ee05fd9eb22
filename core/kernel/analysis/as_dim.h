/* Index expressions for arith/, which knows no loads. */
#ifndef RX_KERNEL_ANALYSIS_AS_DIM_H
#define RX_KERNEL_ANALYSIS_AS_DIM_H
#include "kernel/kernel.h"

/* What stands in for a load, or NULL. */
typedef const rx_dim *(*rx_load_replacer)(void *state, const rx_kexpr *load);

/* NULL unless `expr` is integer arithmetic on variables, literals and loads that are replaced. */
const rx_dim *rx_k_as_dim(rx_context *cx, const rx_kexpr *expr, rx_load_replacer replace,
                          void *state);

#endif

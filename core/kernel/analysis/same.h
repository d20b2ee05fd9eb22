/* Whether two parts of one kernel are the same tree, over the same variables and buffers. */
#ifndef RX_KERNEL_ANALYSIS_SAME_H
#define RX_KERNEL_ANALYSIS_SAME_H
#include "kernel/kernel.h"

bool rx_k_same(const rx_kexpr *a, const rx_kexpr *b);
bool rx_k_same_regions(rx_kregions a, rx_kregions b);

/* Whether `expr` holds that variable, or a load from the buffer whose data it is. */
bool rx_k_mentions(const rx_kexpr *expr, const rx_symbol *var);

static inline bool rx_k_same_range(rx_krange a, rx_krange b) {
    return rx_k_same(a.min, b.min) && rx_k_same(a.extent, b.extent);
}

static inline bool rx_k_is_int(const rx_kexpr *expr, int64_t value) {
    return expr->kind == RX_K_INT && expr->integer == value;
}

#endif

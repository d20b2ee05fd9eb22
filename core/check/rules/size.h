/* Limits that keep a program printable, and its print readable. Each reports what passes one. */
#ifndef RX_CHECK_SIZE_H
#define RX_CHECK_SIZE_H
#include "check/checker.h"
#include "kernel/kernel.h"

/* Refuses one that is too large to print, as a tuple that doubles on each line is. */
bool rx_check_size(rx_checker *ck, rx_span span, const rx_sinfo *sinfo);

/* The same for a value that is bound or returned with that StructInfo. */
bool rx_check_value_size(rx_checker *ck, rx_span span, const rx_expr *value, const rx_sinfo *sinfo);
bool rx_check_attrs_size(rx_checker *ck, const rx_attr *attrs);

/* The kernel has no errors so far. */
void rx_check_kernel_depth(rx_checker *ck, const rx_kernel *kernel);

#endif

/* Evaluating an index for all values in a box at once, in plain integers. It costs no more than a
 * walk of the index, and at a single point it is exact. */
#ifndef RX_KERNEL_ANALYSIS_BOX_H
#define RX_KERNEL_ANALYSIS_BOX_H
#include "arith/dim.h"

/* Both ends belong to it. A truth value is 0 or 1. */
typedef struct {
    int64_t low, high;
} rx_kvalues;

/* What is known of a variable. */
typedef struct {
    const rx_dim *value; /* in terms of loop variables and sizes, each of which is itself */
    rx_kvalues values;
    bool is_size;
} rx_kknown;

/* Holds each value of `dim`. `known` maps symbols to their rx_kknown. Another symbol, an overflow
 * and a division by 0 may be anything. */
rx_kvalues rx_evaluate_box(const rx_map *known, const rx_dim *dim);

#endif

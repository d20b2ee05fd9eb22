/* How far the results of two runs are apart. */
#ifndef RX_RUN_DIFFERENCE_H
#define RX_RUN_DIFFERENCE_H
#include "run/value.h"

typedef struct {
    bool is_within_tolerance;
    /* Where the two differ in kind, shape or dtype; else at the largest difference of elements,
     * among those past the tolerance if there are any. NULL if they are identical. */
    const char *path; /* as in `result[1][0, 2]` */
    const char *a, *b;
    bool is_of_form;
    double size; /* of that difference; infinite against a NaN or an infinity */
} rx_value_difference;

/* Integers must be equal. Floats may differ by `tolerance` times the sum of their size, the mean
 * size in their tensor, and 0.01. A negative one is the default: 1e-4, or 1e-2 below 32 bits. */
rx_value_difference rx_compare_values(rx_arena *arena, const rx_run_value *a, const rx_run_value *b,
                                      double tolerance);

#endif

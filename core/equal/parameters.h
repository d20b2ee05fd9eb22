/* Which parameter of one function a reader would take for which of another. */
#ifndef RX_EQUAL_PARAMETERS_H
#define RX_EQUAL_PARAMETERS_H
#include "equal/state.h"

/* By the index of a parameter: its partner in the other function, or NULL. */
typedef struct {
    const rx_var **of_a, **of_b;
} rx_parameter_pairs;

/* By name and StructInfo, then by name, then by StructInfo, and last by position. */
rx_parameter_pairs rx_pair_parameters(rx_comparer *c, const rx_function *a, const rx_function *b);

#endif

/* Value numbering: bindings of one context get the same number just when their values are written
 * alike, apart from the names of the variables that those bind themselves. */
#ifndef RX_PASSES_ANALYSIS_NUMBERING_H
#define RX_PASSES_ANALYSIS_NUMBERING_H
#include "ir/module.h"
#include "passes/analysis/key.h"

/* Start one as `(rx_numbering){.arena = arena}`. */
typedef struct {
    rx_arena *arena;
    rx_keys keys;
    rx_set tensors;
    rx_map tensor_numbers;
    rx_map locals; /* the variables of the value at hand, to their places in its key */
} rx_numbering;

/* An address that stands for the value, and for the pattern too if it is a cast. */
const void *rx_value_number(rx_numbering *numbering, const rx_binding *binding);

#endif

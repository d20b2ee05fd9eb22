/* Value numbering: bindings of one context get the same number just when their values are written
 * alike, apart from the names of the variables that those bind themselves. */
#ifndef RX_PASSES_ANALYSIS_NUMBERING_H
#define RX_PASSES_ANALYSIS_NUMBERING_H
#include "ir/module.h"

/* Start one as `(rx_numbering){.arena = arena}`. */
typedef struct {
    rx_arena *arena;
    rx_set values, tensors;
    rx_map tensor_numbers;
    /* Of the value at hand: its parts as words, and the places of its own variables among them. */
    RX_VEC(uint64_t) words;
    rx_map locals;
} rx_numbering;

/* An address that stands for the value, and for the pattern too if it is a cast. */
const void *rx_value_number(rx_numbering *numbering, const rx_binding *binding);

#endif

/* Sorting inside a routine. */
#ifndef RX_OPS_TENSOR_SORT_H
#define RX_OPS_TENSOR_SORT_H
#include "ops/te/routine.h"

/* Whether the item at position `i` must come before that at `j`. It may write statements. */
typedef rx_scalar (*rx_item_order)(rx_te *te, const void *items, rx_scalar i, rx_scalar j);

/* A vector of the positions from 0 to `length`, in that order. Equal items keep theirs. */
rx_te_tensor rx_sorted_positions(rx_te *te, const rx_dim *length, rx_item_order precedes,
                                 const void *items);

/* `a < b`, where NaN is larger than any number. */
rx_scalar rx_sorts_below(rx_te *te, rx_scalar a, rx_scalar b);

#endif

/* Trial values for symbolic dimensions, with which a program is checked as if they were written. */
#ifndef RX_CHECK_NAMES_SIZES_H
#define RX_CHECK_NAMES_SIZES_H
#include "check/checker.h"

typedef struct rx_sizing {
    rx_map sizes;   /* a name, or a symbol that a cast defined, to its rx_dim */
    rx_map unsized; /* symbols of local functions, which each call binds */
} rx_sizing;

/* The value that stands for `symbol` here, or NULL. */
const rx_dim *rx_size_of(const rx_checker *ck, const rx_symbol *symbol);

/* Defines the symbols of a cast's pattern. Each that only renames a sized dimension of `found`
 * takes its size; the result is the pattern with those sizes in it. */
const rx_sinfo *rx_define_sized_symbols(rx_checker *ck, const rx_sinfo *pattern,
                                        const rx_sinfo *found);

#endif

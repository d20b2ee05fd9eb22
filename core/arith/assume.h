/* What is taken to hold while a question is asked: the ranges of loop variables, and guards. */
#ifndef RX_ARITH_ASSUME_H
#define RX_ARITH_ASSUME_H
#include "arith/dim.h"

/* Both ends belong to it. An end is NULL where there is no bound. */
typedef struct {
    const rx_dim *low, *high;
} rx_interval;

/* A list that never changes, innermost first; NULL assumes nothing. To leave a scope, go back to
 * the list from before it. */
typedef struct rx_assumptions {
    const struct rx_assumptions *outer;
    const rx_dim *subject; /* a symbol if `is_index`, else any integer expression */
    rx_interval interval;
    bool is_index; /* the subject runs over the interval, so rx_bounds leaves it out */
} rx_assumptions;

/* `index` runs over `begin <= index < end`, and there is such a value. The two may mention the
 * indices of `outer`. Costs one allocation in `arena`. */
const rx_assumptions *rx_assume_index(rx_context *cx, rx_arena *arena, const rx_assumptions *outer,
                                      rx_symbol *index, const rx_dim *begin, const rx_dim *end);

/* The boolean `condition` has the value `holds`. Comparisons of integers count, and `and`, `or`
 * and `not` of them where that yields a conjunction; the rest is left out, which is sound. */
const rx_assumptions *rx_assume(rx_context *cx, rx_arena *arena, const rx_assumptions *outer,
                                const rx_dim *condition, bool holds);

#endif

/* The interval that an index covers while the loops inside a block run. The rules are TVM's, step
 * for step, since the result is part of a kernel's canonical form. Unlike rx_bounds, they do not
 * seek the tightest interval, and its ends may hold loads. */
#ifndef RX_KERNEL_ANALYSIS_HULL_H
#define RX_KERNEL_ANALYSIS_HULL_H
#include "kernel/build.h"

/* Both ends belong to it. They are both NULL if it is unbounded, and one node if it is a point. */
typedef struct {
    const rx_kexpr *low, *high;
} rx_khull;

/* Set `kb`, and leave the rest zero. The maps live in the scratch arena. */
typedef struct {
    rx_kbuilder kb;
    rx_map hulls;        /* of the variables that the block binds; any other is a point */
    rx_map locals;       /* the buffers that it defines, which mean nothing outside it */
    const rx_kexpr *one; /* the extent of a point, once it was needed */
} rx_khulls;

void rx_hull_bind(rx_khulls *known, const rx_symbol *var, rx_khull hull);
rx_khull rx_hull_of(rx_khulls *known, const rx_kexpr *index);
rx_khull rx_hull_of_range(rx_khulls *known, rx_krange range);
rx_khull rx_hull_union(rx_khulls *known, rx_khull a, rx_khull b);
/* As a range of a dimension, all of which an unbounded hull covers. */
rx_krange rx_hull_range(rx_khulls *known, rx_khull hull, const rx_kexpr *extent);

#endif

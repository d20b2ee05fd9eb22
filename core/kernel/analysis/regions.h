/* What a block reads and writes: the `T.reads` and `T.writes` that TVM fills in. */
#ifndef RX_KERNEL_ANALYSIS_REGIONS_H
#define RX_KERNEL_ANALYSIS_REGIONS_H
#include "kernel/kernel.h"

typedef struct {
    rx_kregions reads, writes;
} rx_kfootprint;

/* The regions that follow from the body of `block`, a statement, whatever it was given. Buffers
 * come in the order of their first access. NULL if the text does not tell, as where an opaque call
 * takes a whole buffer. The answer is kept, so asking again costs nothing. */
const rx_kfootprint *rx_k_infer_regions(rx_context *cx, const rx_kstmt *block);

/* The regions that were given, or else the inferred ones. NULL if there are neither. */
const rx_kregions *rx_k_reads(rx_context *cx, const rx_kstmt *block);
const rx_kregions *rx_k_writes(rx_context *cx, const rx_kstmt *block);

#endif

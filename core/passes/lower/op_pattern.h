/* How a kernel's results depend on its inputs, which decides what it may be fused with. */
#ifndef RX_PASSES_LOWER_OP_PATTERN_H
#define RX_PASSES_LOWER_OP_PATTERN_H
#include "kernel/kernel.h"

/* With TVM's numbers. Each is harder to fuse than those before it. */
typedef enum {
    RX_PATTERN_ELEMENTWISE,
    RX_PATTERN_BROADCAST,
    RX_PATTERN_INJECTIVE,
    RX_PATTERN_REDUCTION,
    RX_PATTERN_COMPLEX, /* a reduction that takes elementwise work after it: kOutEWiseFusable */
    RX_PATTERN_OPAQUE = 8,
} rx_op_pattern;

typedef struct {
    rx_op_pattern pattern;
    /* A remark's, in which {number} and {text} are the pattern, and {name} is `block`. */
    const char *wording;
    const rx_name *block; /* the one that decided, or NULL */
} rx_pattern_verdict;

/* From the indices at which its blocks read and write. */
rx_pattern_verdict rx_find_op_pattern(rx_context *cx, const rx_kernel *kernel);

/* The number in its attribute "op_pattern", or -1. */
int64_t rx_stated_op_pattern(const rx_kernel *kernel);

/* "elementwise" */
const char *rx_op_pattern_name(rx_op_pattern pattern);

#endif

/* A call of the call_tir family against the signature of its kernel. */
#ifndef RX_OPS_CALLS_KERNEL_MATCH_H
#define RX_OPS_CALLS_KERNEL_MATCH_H
#include "ops/calls/signature.h"

/* The first two parameters of every entry. */
enum { RX_KERNEL, RX_KERNEL_ARGS };

/* The indices of the others; -1 for one that the call does not have. */
typedef struct {
    int outputs, scalars, in_place;
} rx_kernel_params;

/* The kernel's parameters are the inputs, the outputs that are not in place, then the scalars. */
void rx_match_kernel(rx_infer *in, rx_kernel_params params);

#endif

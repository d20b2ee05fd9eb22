/* A call of the call_tir family against the signature of its kernel. */
#ifndef RX_OPS_CALLS_KERNEL_MATCH_H
#define RX_OPS_CALLS_KERNEL_MATCH_H
#include "ops/calls/signature.h"

/* The first two parameters of every entry. */
enum { RX_KERNEL, RX_KERNEL_ARGS };

/* The kernel's parameters are the inputs, the outputs that are not in place, then the scalars. */
void rx_match_kernel(rx_infer *in, const rx_expr *scalars_or_null);

#endif

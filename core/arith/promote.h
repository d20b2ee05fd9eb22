/* TVM's promotion of the operands of `+`, `T.max` and the like. */
#ifndef RX_ARITH_PROMOTE_H
#define RX_ARITH_PROMOTE_H
#include "support/dtype.h"

/* The one of the two that both operands are cast to. */
rx_dtype rx_promoted_dtype(rx_dtype a, rx_dtype b);

#endif

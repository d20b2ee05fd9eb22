#include "ops/extent.h"

#include "arith/prove.h"
#include "sinfo/describe.h"
#include "support/bounds.h"
#include "support/diag.h"

bool rx_check_dim(rx_context *cx, rx_span span, const rx_dim *dim) {
    if (dim->kind != RX_DIM_FAULT) return true;
    if (dim->fault == RX_FAULT_TOO_LARGE) {
        rx_report(cx, RX_E_LIMIT, span, "this dimension has more terms than the limit of %d",
                  RX_MAX_HEIGHT);
    } else {
        rx_report(cx, RX_E_ARITHMETIC, span, "%s",
                  dim->fault == RX_FAULT_OVERFLOW ? "this arithmetic does not fit in 64 bits"
                                                  : "this divides by a value that is always zero")
            ->basis = dim->fault != RX_FAULT_ZERO_DIVISOR ? RX_BEYOND_TVM : RX_TVM_RULE;
    }
    return false;
}

bool rx_check_extent(rx_context *cx, rx_span span, const rx_dim *dim) {
    if (dim->kind == RX_DIM_SYMBOL || (rx_dim_is_int(dim) && dim->integer >= 0)) return true;
    if (!rx_check_dim(cx, span, dim)) return false;
    if (rx_prove(cx, dim, RX_DIM_LT, rx_dim_int(cx, 0)) != RX_PROVEN) return true;
    rx_diag *diag =
        rx_report(cx, RX_E_NEGATIVE_EXTENT, span,
                  "an extent cannot be negative, but this one is %s", rx_dim_text(cx, dim));
    diag->basis = RX_BEYOND_TVM;
    if (rx_dim_is(dim, -1))
        rx_diag_help(cx, diag, "for a size that varies, use a symbolic dimension such as `\"n\"`");
    return false;
}

bool rx_check_rank(rx_context *cx, rx_span span, int64_t rank) {
    if (rank <= RX_MAX_RANK) return true;
    rx_report(cx, RX_E_LIMIT, span, "a rank of %lld is past the limit of %d", (long long)rank,
              RX_MAX_RANK);
    return false;
}

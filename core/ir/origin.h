/* Where a dimension came from, for related places and for Explain. */
#ifndef RX_IR_ORIGIN_H
#define RX_IR_ORIGIN_H
#include "ir/expr.h"
#include "support/diag.h"

/* For messages: "`x`", "`t[0]`", or `fallback` if the expression has no short name. */
const char *rx_expr_label(rx_context *cx, const rx_expr *expr, const char *fallback);

typedef struct {
    rx_span span;
    const rx_var *var; /* the parameter or binding at `span`; NULL for a literal */
} rx_origin;

/* Follows `dim`, a dimension of `expr`, back through the operands that carry it. The walk is
 * bounded, so a far origin gives a place on the way. */
rx_origin rx_dim_origin(const rx_expr *expr, const rx_dim *dim);

/* Adds that origin to a diagnostic: "784 comes from the parameter `x`". */
void rx_relate_dim(rx_context *cx, rx_diag *diag, const rx_expr *expr, const rx_dim *dim);

#endif

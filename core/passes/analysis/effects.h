/* What evaluating an expression may do besides giving a value. */
#ifndef RX_PASSES_ANALYSIS_EFFECTS_H
#define RX_PASSES_ANALYSIS_EFFECTS_H
#include "ir/module.h"

/* The first impure call that evaluating `value` may make, in its branches too; else NULL. Defining
 * a local function calls nothing. */
const rx_expr *rx_first_impure_call(const rx_expr *value);
const rx_expr *rx_first_impure_call_in(const rx_body *body);

#endif

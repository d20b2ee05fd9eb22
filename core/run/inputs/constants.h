/* Makes up the constants that a print has omitted. The text has neither their shapes nor their
 * dtypes, so those come from the first use. */
#ifndef RX_RUN_INPUTS_CONSTANTS_H
#define RX_RUN_INPUTS_CONSTANTS_H
#include "run/run.h"

/* Makes up those among the operands of a call. False after a fault. */
bool rx_make_up_operands(rx_run *run, const rx_expr *call);
/* The same for those that `expr` is, or holds as a tuple. */
bool rx_make_up_annotated(rx_run *run, const rx_expr *expr, const rx_sinfo *annotation);
/* One that was made up so. NULL after a fault. */
rx_run_value *rx_omitted_constant(rx_run *run, const rx_expr *constant);

#endif

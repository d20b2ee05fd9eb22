/* The names that LambdaLift gives, which are TVM's. */
#ifndef RX_PASSES_TIDY_LAMBDA_NAMES_H
#define RX_PASSES_TIDY_LAMBDA_NAMES_H
#include "ir/module.h"

/* The binding of each local function, to a name for it: `main_inner` if that is its own alone, or
 * else `main_outer_inner`, or else `main_inner_0`. */
rx_map rx_name_lambdas(rx_context *cx, rx_arena *arena, const rx_module *module);

#endif

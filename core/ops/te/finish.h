/* From a definition to its kernel. */
#ifndef RX_OPS_TE_FINISH_H
#define RX_OPS_TE_FINISH_H
#include "ops/te/te.h"

/* Runs the definition of `in->op` for a call with this result, and fills in `legalization`, all but
 * the inputs of its call. It gives their sources, in the context's arena. */
const rx_input_source *rx_run_definition(rx_infer *in, const rx_sinfo *result,
                                         rx_legalization *legalization);

/* Sets the inputs of `kernel_call` from the operands of `call`. */
void rx_pass_inputs(rx_context *cx, const rx_call *call, const rx_input_source *sources,
                    rx_kernel_call *kernel_call);

#endif

/* Hands the values of a run to the executor, and words what goes wrong there. */
#ifndef RX_RUN_KERNEL_CALL_H
#define RX_RUN_KERNEL_CALL_H
#include "run/run.h"

/* Each gives what the kernel returns, or `()`; NULL after a fault. The kernel must write all of the
 * `output_count` arguments from `first_output` on. */
rx_run_value *rx_run_kernel(rx_run *run, const rx_global *kernel, rx_run_values arguments,
                            uint32_t first_output, uint32_t output_count);
/* The same for the kernel of an operator, whose faults are reported at its call. */
rx_run_value *rx_call_definition(rx_run *run, const rx_op *op, const rx_kernel *kernel,
                                 rx_run_values arguments, uint32_t first_output,
                                 uint32_t output_count);

#endif

/* The warnings about memory that a kernel leaves as it found it: a reduction that starts from such
 * memory, and an output that stays so. */
#ifndef RX_KERNEL_ANALYSIS_WRITES_H
#define RX_KERNEL_ANALYSIS_WRITES_H
#include "kernel/kernel.h"

#define RX_OUTPUTS_UNKNOWN UINT32_MAX

/* `inputs` is the number of buffers that the kernel's calls pass before its outputs. Without a
 * call it is RX_OUTPUTS_UNKNOWN, and the outputs are taken to come last. The kernel has no errors.
 */
void rx_check_kernel_writes(rx_context *cx, const rx_kernel *kernel, uint32_t inputs);

#endif

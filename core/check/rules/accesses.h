/* What the kernels of a module do to their buffers. */
#ifndef RX_CHECK_RULES_ACCESSES_H
#define RX_CHECK_RULES_ACCESSES_H
#include "ir/module.h"

/* Runs once the module is read, since only its calls tell which buffers are a kernel's outputs.
 * If the user gave sizes, a kernel is also checked at the extents that its calls pass. */
void rx_check_accesses(rx_context *cx, const rx_module *module, const char *text, bool has_sizes);

#endif

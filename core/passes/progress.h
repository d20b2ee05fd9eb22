/* How far a module has been lowered: what tells that an earlier pass is missing. */
#ifndef RX_PASSES_PROGRESS_H
#define RX_PASSES_PROGRESS_H
#include "ir/module.h"

/* Whether it is a pure call that LegalizeOps could change. */
bool rx_calls_operator(const rx_binding *binding);

bool rx_needs_legalizing(const rx_module *module);
bool rx_needs_patterns(const rx_module *module);
/* It calls kernels, but never in a dataflow block. */
bool rx_needs_dataflow(const rx_module *module);
/* It calls kernels, and has no group of them. */
bool rx_needs_grouping(const rx_module *module);

bool rx_has_dataflow(const rx_module *module);
bool rx_checks_purity(const rx_module *module);
bool rx_has_implicit_outputs(const rx_module *module);

#endif

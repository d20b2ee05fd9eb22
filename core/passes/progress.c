#include "passes/progress.h"

#include "ir/visit.h"
#include "kernel/build.h"
#include "passes/lower/kernels.h"
#include "passes/memory/explicit.h"

bool rx_calls_operator(const rx_binding *binding) {
    const rx_expr *value = binding->value;
    return value->kind == RX_X_CALL && value->call.op && rx_op_can_legalize(value->call.op) &&
           !rx_call_is_impure(&value->call);
}

static bool calls_kernel(const rx_binding *binding) { return rx_called_kernel(binding->value); }

static bool calls_kernel_in_dataflow(const rx_binding *binding) {
    return binding->block->is_dataflow && calls_kernel(binding);
}

static bool calls_kernel_without_pattern(const rx_binding *binding) {
    const rx_global *callee = rx_called_kernel(binding->value);
    return callee && !rx_k_attr(callee->kernel->attrs, "op_pattern");
}

bool rx_needs_legalizing(const rx_module *module) {
    return rx_module_has_binding(module, rx_calls_operator);
}

bool rx_needs_patterns(const rx_module *module) {
    return rx_module_has_binding(module, calls_kernel_without_pattern);
}

bool rx_needs_dataflow(const rx_module *module) {
    return rx_module_has_binding(module, calls_kernel) &&
           !rx_module_has_binding(module, calls_kernel_in_dataflow);
}

bool rx_needs_grouping(const rx_module *module) {
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_function *function = module->globals.items[i]->function;
        if (function && rx_is_primitive(function)) return false;
    }
    return rx_module_has_binding(module, calls_kernel);
}

static bool is_in_dataflow(const rx_binding *binding) { return binding->block->is_dataflow; }

bool rx_has_dataflow(const rx_module *module) {
    return rx_module_has_binding(module, is_in_dataflow);
}

bool rx_checks_purity(const rx_module *module) {
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_function *function = module->globals.items[i]->function;
        if (function && rx_is_checked_for_purity(function)) return true;
    }
    return false;
}

static bool binds_implicit_output(const rx_binding *binding) {
    return rx_allocates_outputs(binding->value);
}

bool rx_has_implicit_outputs(const rx_module *module) {
    return rx_module_has_binding(module, binds_implicit_output);
}

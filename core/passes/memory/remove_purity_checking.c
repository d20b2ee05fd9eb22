/* A pure function is taken at its word, and the calls that vouched for purity become plain ones. */
#include "ops/ops.h"
#include "passes/memory/explicit.h"
#include "passes/table.h"

static void leave_function(rx_ir_rewriter *rw, rx_function *output) {
    const rx_attr *forced = rx_dict_get(&output->attrs, RX_FORCE_PURE);
    if (!output->is_pure || (forced && forced->kind == RX_A_BOOL && forced->integer)) return;
    output->attrs = rx_dict_with(rw->cx, &output->attrs, RX_FORCE_PURE, rx_attr_bool(true));
    if (!output->is_local)
        RX_APPLIED((rx_pass_run *)rw->state, NULL,
                   "stays pure to its callers, but may now have effects inside",
                   .member = rw->global->name);
}

static void visit_binding(rx_ir_rewriter *rw, const rx_binding *binding) {
    rx_pass_run *run = rw->state;
    const rx_expr *value = binding->value;
    bool is_closure = rx_is_call_of(value, "invoke_pure_closure");
    if (!is_closure && !rx_is_call_of(value, "call_pure_packed") &&
        !rx_is_call_of(value, "call_inplace_packed"))
        return;
    if (rw->input->block->is_dataflow) {
        RX_DECLINED(run, binding->var, "still {value}: {text}", .value = value,
                    .text = rx_bar_to_effects(rw));
        return;
    }
    rx_call_parts parts = {value->call.operands, value->call.operand_count,
                           .sinfo_args = value->call.sinfo_args,
                           .sinfo_arg_count = value->call.sinfo_arg_count};
    RX_APPLIED(run, binding->var,
               "is a plain call now, since nothing needs {value} to vouch for it", .value = value);
    rx_replace_computation(rw, binding,
                           is_closure ? rx_make_call(rw->cx, value->span, "invoke_closure", &parts)
                                      : rx_plain_call(rw->cx, value->span, parts));
}

static const rx_module *remove_checking(rx_pass_run *run) {
    static const rx_rewrite_hooks hooks = {.leave_function = leave_function,
                                           .visit_binding = visit_binding};
    return rx_rewrite_module(run->cx, run->work, run->module, &hooks, run);
}

const rx_pass rx_remove_purity_checking = {
    .name = "RemovePurityChecking",
    .summary = "Lets pure functions have effects inside, as explicit memory needs.",
    .example = "@R.function\n"
               "def main(x: R.Tensor((4,), \"float32\")):\n"
               "    y = R.call_pure_packed(\"f\", x, sinfo_args=R.Tensor((4,), \"float32\"))\n"
               "    return y\n",
    .run = remove_checking,
};

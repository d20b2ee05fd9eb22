/* Dataflow blocks become ordinary bindings. */
#include "ir/visit.h"
#include "passes/table.h"
#include "sinfo/relate.h"

static void enter_block(rx_ir_rewriter *rw, const rx_block *input) {
    if (!input->is_dataflow) return;
    rw->builder.at.in_dataflow = false;
    RX_APPLIED((rx_pass_run *)rw->state, input->first->var,
               "its dataflow block is dissolved, so that later passes may add effects here");
}

static void find_dataflow_var(void *state, const rx_var *var) {
    *(bool *)state |= var->is_dataflow;
}

/* TVM infers a value again where one of its variables is new, and drops a vaguer annotation. A cast
 * then gives the call that it holds a binding of its own. */
static void visit_binding(rx_ir_rewriter *rw, const rx_binding *binding) {
    const rx_sinfo *inferred = binding->value->sinfo;
    if (!binding->is_match_cast && binding->var->sinfo == inferred) return;
    bool is_renewed = false;
    rx_visit_expr(&(rx_visitor){&is_renewed, .use = find_dataflow_var}, rw->input->value);
    if (binding->is_match_cast) {
        if (is_renewed || rw->input->var->is_dataflow)
            rx_replace_value(rw, rx_leaf(rw->cx, binding->value));
    } else if (is_renewed &&
               rx_sinfo_match(rw->cx, binding->var->sinfo, inferred).fit == RX_FIT_ALWAYS) {
        binding->var->sinfo = inferred;
    }
}

static const rx_module *dissolve(rx_pass_run *run) {
    static const rx_rewrite_hooks hooks = {.enter_block = enter_block,
                                           .visit_binding = visit_binding};
    return rx_rewrite_module(run->cx, run->work, run->module, &hooks, run);
}

const rx_pass rx_to_non_dataflow = {
    .name = "ToNonDataflow",
    .summary = "Dissolves the dataflow blocks, which allow no effects.",
    .example = "@R.function\n"
               "def main(x: R.Tensor((4,), \"float32\")):\n"
               "    with R.dataflow():\n"
               "        y = R.exp(x)\n"
               "        R.output(y)\n"
               "    return y\n",
    .run = dissolve,
};

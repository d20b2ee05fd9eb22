/* A tensor that no plan has placed gets a storage of its own. */
#include "ops/ops.h"
#include "passes/memory/explicit.h"
#include "passes/progress.h"
#include "passes/table.h"

static void visit_binding(rx_ir_rewriter *rw, const rx_binding *binding) {
    rx_pass_run *run = rw->state;
    const rx_expr *value = binding->value;
    if (!rx_is_call_of(value, "builtin.alloc_tensor")) return;
    const rx_sinfo *tensor = value->sinfo;
    const rx_dim *bytes = rx_bytes_of(rw->cx, tensor->dtype, tensor->dims, tensor->rank);
    if (bytes->kind == RX_DIM_FAULT) {
        RX_DECLINED(run, binding->var, "gets no storage: its size in bytes overflows");
        return;
    }
    RX_APPLIED(run, binding->var, "gets a storage of its own");
    rx_dtype byte = RX_DTYPE(RX_KIND_UINT, 8, 1);
    rx_place_in_storage(rw, binding, rx_build_storage(rw, value, bytes, byte));
}

static const rx_module *lower(rx_pass_run *run) {
    static const rx_rewrite_hooks hooks = {.visit_binding = visit_binding};
    return rx_rewrite_module(run->cx, run->work, run->module, &hooks, run);
}

const rx_pass rx_lower_alloc_tensor = {
    .name = "LowerAllocTensor",
    .summary = "Gives each tensor that was not planned a storage of its own.",
    .needs = {{"LegalizeOps", "it lowers what kernels write, and operators have none yet",
               rx_needs_legalizing},
              {"CallTIRRewrite", "it lowers explicit allocations", rx_has_implicit_outputs}},
    .example = "@R.function\n"
               "def main():\n"
               "    y = R.builtin.alloc_tensor(R.shape([4]), \"float32\", 0)\n"
               "    return y\n",
    .run = lower,
};

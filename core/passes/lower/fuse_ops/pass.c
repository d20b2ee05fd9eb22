/* a = call_tir(add, x, y); b = call_tir(exp, a)  becomes  b = fused_add_exp(x, y),
 * a private function that is marked "Primitive". graph.h has the steps. */
#include "passes/lower/fuse_ops/graph.h"
#include "passes/lower/kernels.h"
#include "passes/members.h"
#include "passes/progress.h"
#include "passes/table.h"

enum { FUSE_OPT_LEVEL };

typedef struct {
    rx_pass_run *run;
    rx_keys functions;
    rx_map weights;
    rx_mutation mutation; /* of the member at hand */
    uint32_t depth;       /* of bodies: 1 in that of a member */
} fuser;

static void explain_boundary(rx_pass_run *run, const rx_fusion_node *last) {
    const rx_boundary *boundary = &last->boundary;
    if (!boundary->wording) return;
    RX_DECLINED(run, last->binding->var, boundary->wording,
                .var = boundary->partner ? boundary->partner->binding->var : NULL,
                .value = boundary->culprit ? boundary->culprit->binding->value : NULL,
                .text = boundary->text, .number = RX_MAX_GROUP_SIZE);
}

static void place_group(rx_ir_rewriter *rw, const rx_fusion_group *group) {
    fuser *f = rw->state;
    const rx_fusion_nodes *members = &group->members;
    const rx_binding *last = RX_LAST(*members)->binding;
    rw->builder.statement = last->statement;
    if (members->count == 1) {
        rx_copy_binding(rw, last);
    } else if (group->outputs.count) {
        const rx_name *name = rx_outline_group(rw, &f->functions, group)->name;
        for (uint32_t i = 0; i + 1 < members->count; i++)
            RX_APPLIED(f->run, members->items[i]->binding->var, "fused with {var} in {name}",
                       .var = last->var, .name = name);
        RX_APPLIED(f->run, last->var, "ends a group of {number} bindings, now one call of {name}",
                   .number = members->count, .name = name);
    } else {
        for (uint32_t i = 0; i < members->count; i++)
            RX_APPLIED(f->run, members->items[i]->binding->var,
                       "removed: nothing uses its group, which ends at {var}", .var = last->var);
        return;
    }
    explain_boundary(f->run, RX_LAST(*members));
}

static bool is_fusing(const rx_ir_rewriter *rw, const rx_block *block) {
    return block->is_dataflow && ((const fuser *)rw->state)->depth == 1;
}

static void enter_block(rx_ir_rewriter *rw, const rx_block *block) {
    fuser *f = rw->state;
    if (!is_fusing(rw, block)) return;
    rx_fusion_graph graph =
        rx_fusion_graph_of(rw->work, block, &f->weights, &rw->builder.env, &f->mutation);
    rx_fusion_schedule schedule = {0};
    rx_partition(&graph);
    if (!rx_schedule_groups(&graph, &schedule)) {
        rx_complete_fusion_graph(&graph);
        rx_partition(&graph);
        rx_schedule_groups(&graph, &schedule);
    }
    for (uint32_t i = 0; i < schedule.count; i++) place_group(rw, schedule.items[i]);
}

static bool intercept(rx_ir_rewriter *rw, const rx_binding *input) {
    if (is_fusing(rw, input->block)) return true;
    if (rx_called_kernel(input->value))
        RX_DECLINED(((fuser *)rw->state)->run, input->var,
                    input->block->is_dataflow
                        ? "not fused: TVM fuses nothing in a branch or a local function"
                        : "not fused: it is outside any dataflow block, so its place is fixed");
    return false;
}

static void enter_body(rx_ir_rewriter *rw, const rx_body *input) {
    (void)input;
    ((fuser *)rw->state)->depth++;
}

static void leave_body(rx_ir_rewriter *rw) { ((fuser *)rw->state)->depth--; }

static void find_weights(fuser *f, const rx_function *function) {
    const rx_attr *inputs = rx_dict_get(&function->attrs, "num_input");
    if (!inputs || inputs->kind != RX_A_INT || inputs->integer < 0) return;
    for (int64_t i = inputs->integer; i < function->param_count; i++)
        rx_map_put(f->run->work, &f->weights, function->params[i], function->params[i]);
}

/* NULL if it is to be fused. */
static const char *exemption(const rx_pass_run *run, const rx_function *function) {
    if (rx_is_primitive(function)) return "it is a group already, marked `Primitive`";
    if (rx_dict_get(&function->attrs, "Codegen"))
        return "its `Codegen` gives it to another compiler";
    return run->arguments[FUSE_OPT_LEVEL].integer ? NULL : "`fuse_opt_level` is 0";
}

static const rx_module *fuse(rx_pass_run *run) {
    static const rx_rewrite_hooks hooks = {.enter_body = enter_body,
                                           .leave_body = leave_body,
                                           .enter_block = enter_block,
                                           .intercept = intercept};
    fuser f = {run, .functions = {.arena = run->work}};
    rx_ir_rewriter *rw = rx_start_rewrite(run->cx, run->work, run->module, &f);
    rx_map writers = rx_find_writers(run->cx, run->work, run->module);
    rx_members functions = rx_functions_by_name(run->work, run->module);
    for (uint32_t i = 0; i < functions.count; i++) {
        const rx_global *global = functions.items[i];
        const char *reason = exemption(run, global->function);
        if (reason) {
            RX_DECLINED(run, NULL, "not fused: {text}", .member = global->name, .text = reason);
            continue;
        }
        find_weights(&f, global->function);
        f.mutation = rx_find_mutation(run->work, global->function, writers);
        rx_rewrite_member(rw, global, &hooks);
    }
    return rx_finish_rewrite(rw);
}

const rx_pass rx_fuse_ops = {
    .name = "FuseOps",
    .summary = "Groups the kernel calls of a dataflow block that can become one kernel, and moves "
               "each group into a function of its own.",
    .params = {{"fuse_opt_level", RX_TAKES_INT, "-1",
                "0 fuses nothing; all other levels are alike."}},
    .needs = {{"LegalizeOps", "it groups calls of kernels, not operators", rx_needs_legalizing},
              {"AnnotateTIROpPattern", "it groups kernels by their `op_pattern`",
               rx_needs_patterns},
              {"ConvertToDataflow", "it works only inside dataflow blocks", rx_needs_dataflow}},
    .example = "@R.function\n"
               "def main(x: R.Tensor((2, 3), \"float32\"), w: R.Tensor((3, 4), \"float32\")):\n"
               "    with R.dataflow():\n"
               "        y = R.matmul(x, w)\n"
               "        z = R.exp(y)\n"
               "        total = R.sum(z)\n"
               "        R.output(total)\n"
               "    return total\n",
    .example_passes = "LegalizeOps, AnnotateTIROpPattern, FuseOps",
    .run = fuse,
};

/* Each function that is marked "Primitive" becomes one kernel, and
 * y = fused_add_exp(x)  becomes  y = R.call_tir(fused_add_exp, (x,), ...).
 * As in TVM, the module is tidied before and after. */
#include "ir/visit.h"
#include "passes/lower/fuse_tir/steps.h"
#include "passes/progress.h"
#include "passes/table.h"
#include "passes/tidy/tidy.h"

typedef struct {
    rx_arena *arena;
    const rx_module *module;
    rx_map vars; /* empty until one is asked for */
} var_set;

static void add_var(void *state, const rx_binding *binding) {
    var_set *set = state;
    rx_map_put(set->arena, &set->vars, binding->var, binding);
}

/* A binding that this pass made and then removed stands in neither text, so it gets no remark. */
static bool is_about_input(var_set *input, const rx_remark *remark) {
    const rx_var *var = remark->at;
    if (!var) return true;
    if (!input->vars.count)
        rx_visit_module(&(rx_visitor){input, .binding = add_var}, input->module);
    while (var && !rx_map_get(&input->vars, var)) var = var->origin;
    return var != NULL;
}

/* What such a pass leaves alone is not worth a remark here. */
static const rx_module *tidied(rx_pass_run *run, const rx_module *module, const rx_pass *pass) {
    static const rx_attr no_arguments[RX_MAX_PASS_PARAMS];
    rx_pass_run inner = *run;
    inner.module = module;
    inner.arguments = no_arguments;
    rx_remarks *remarks = run->remarks;
    uint32_t kept = remarks->count;
    module = pass->run(&inner);
    var_set input = {run->work, .module = run->module};
    for (uint32_t i = kept; i < remarks->count; i++) {
        if (remarks->items[i].outcome == RX_REMARK_APPLIED &&
            is_about_input(&input, &remarks->items[i]))
            remarks->items[kept++] = remarks->items[i];
    }
    remarks->count = kept;
    return module;
}

static const rx_module *canonicalized(rx_pass_run *run, const rx_module *module) {
    const rx_module *next = tidied(run, module, &rx_canonicalize_bindings);
    run->has_specialized = next != module && rx_canonical_form_may_specialize(module);
    return next;
}

static const rx_module *without_dead_code(rx_pass_run *run, const rx_module *module) {
    return tidied(run, module, &rx_dead_code_elimination);
}

static const rx_module *fuse(rx_pass_run *run) {
    static const rx_module *(*const steps[])(rx_pass_run *, const rx_module *) = {
        rx_expand_tuple_parameters,  canonicalized,  without_dead_code,
        rx_remove_unused_parameters, rx_fuse_groups, without_dead_code};
    const rx_module *module = run->module;
    for (size_t i = 0; i < RX_COUNT(steps) && !module->has_errors; i++)
        module = steps[i](run, module);
    return module;
}

const rx_pass rx_fuse_tir = {
    .name = "FuseTIR",
    .summary =
        "Turns each group that `FuseOps` made into one kernel, and removes what is then unused.",
    .needs = {{"LegalizeOps", "it merges kernels, and operators have none yet",
               rx_needs_legalizing},
              {"FuseOps", "it merges the functions that are marked `Primitive`",
               rx_needs_grouping}},
    .example = "@R.function\n"
               "def main(x: R.Tensor((4,), \"float32\")):\n"
               "    with R.dataflow():\n"
               "        y = R.add(x, x)\n"
               "        z = R.exp(y)\n"
               "        R.output(z)\n"
               "    return z\n",
    .example_passes = "LegalizeOps, AnnotateTIROpPattern, FuseOps, FuseTIR",
    .run = fuse,
};

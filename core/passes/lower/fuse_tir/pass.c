/* Each function that is marked "Primitive" becomes one kernel, and
 * y = fused_add_exp(x)  becomes  y = R.call_tir(fused_add_exp, (x,), ...).
 * As in TVM, the module is tidied before and after. */
#include "ir/visit.h"
#include "passes/lower/fuse_tir/steps.h"
#include "passes/lower/kernels.h"
#include "passes/lower/progress.h"
#include "passes/table.h"
#include "passes/tidy/tidy.h"

typedef struct {
    const rx_function *function;
    rx_merged_kernel merged;
} fusion;

typedef struct {
    rx_pass_run *run;
    rx_map fusions; /* by name */
} fuser;

/* The outputs that a call must declare. NULL unless they are `count` tensors of known shapes. */
static const rx_sinfo *const *outputs_of(const rx_expr *call, uint32_t count) {
    bool is_tuple = call->sinfo->kind == RX_S_TUPLE;
    const rx_sinfo *const *outputs = is_tuple ? call->sinfo->fields : &call->sinfo;
    if (count != (is_tuple ? call->sinfo->count : 1)) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (outputs[i]->kind != RX_S_TENSOR || !outputs[i]->dims || outputs[i]->dtype == RX_VOID)
            return NULL;
    }
    return outputs;
}

/* NULL unless the arguments tell them all. */
static const rx_dim *const *scalars_of(rx_arena *work, const fusion *f, rx_expr *const *arguments) {
    const rx_dim **values = RX_NEW_ARRAY(work, const rx_dim *, f->merged.scalars.count + 1);
    if (!f->merged.scalars.count) return values;
    rx_map sizes = rx_sizes_at_call(work, f->function, arguments);
    for (uint32_t i = 0; i < f->merged.scalars.count; i++) {
        values[i] = rx_map_get(&sizes, f->merged.scalars.items[i]);
        if (!values[i]) return NULL;
    }
    return values;
}

static const char *obstacle_at_calls(rx_arena *work, const fusion *f, const rx_call_sites *sites) {
    if (sites->mentions != sites->calls.count)
        return "it is used as a value, and a kernel cannot be";
    for (uint32_t i = 0; i < sites->calls.count; i++) {
        const rx_expr *call = sites->calls.items[i];
        if (!outputs_of(call, f->merged.overwritten.count))
            return "a call of it does not know the shape of its result, which it would have to "
                   "allocate";
        if (!scalars_of(work, f, call->call.operands))
            return "a call of it does not know the sizes to pass";
    }
    return NULL;
}

static bool call_kernel(rx_ir_rewriter *rw, const rx_binding *input) {
    const fuser *state = rw->state;
    const fusion *f = rx_entry_of_callee(&state->fusions, input);
    if (!f) return false;
    const rx_expr *value = input->value;
    const rx_global *callee = value->call.callee->global;
    rx_expr **inputs = RX_NEW_ARRAY(rw->work, rx_expr *, value->call.operand_count);
    rx_kernel_call call = {.inputs = inputs,
                           .outputs = outputs_of(value, f->merged.overwritten.count),
                           .tir_vars = scalars_of(rw->work, f, value->call.operands),
                           .output_count = f->merged.overwritten.count,
                           .tir_var_count = f->merged.scalars.count};
    for (uint32_t i = 0; i < value->call.operand_count; i++) {
        if (f->function->params[i]->sinfo->kind == RX_S_TENSOR)
            inputs[call.input_count++] = rx_rewritten(rw, value->call.operands[i]);
    }
    const int64_t *in_place = f->merged.is_in_place ? f->merged.overwritten.items : NULL;
    rx_bind_in_place_of(rw, input,
                        rx_call_kernel(rw->cx, rx_use_member(rw, value->span, callee), &call,
                                       in_place, value->sinfo));
    RX_APPLIED(state->run, input->var,
               f->merged.merged_count > 1
                   ? "calls {name}, which is now one kernel in place of {number}"
                   : "calls {name}, which is now a kernel",
               .name = callee->name, .number = f->merged.merged_count);
    return true;
}

static void fuse_member(rx_ir_rewriter *rw, const rx_global *global, const rx_call_sites *sites) {
    fuser *state = rw->state;
    fusion f = {global->function, rx_merge_kernels(rw->cx, rw->work, global->function)};
    const char *obstacle =
        f.merged.kernel ? obstacle_at_calls(rw->work, &f, sites) : f.merged.obstacle;
    if (obstacle) {
        RX_DECLINED(state->run, NULL, "stays a function: {text}", .member = global->name,
                    .text = obstacle);
        return;
    }
    rx_global member = rx_kernel_member(rw->cx, global->name, global->span, f.merged.kernel);
    member.name_span = global->name_span;
    rx_replace_member(rw, &member);
    rx_map_put(rw->work, &state->fusions, global->name, RX_COPY(rw->work, &f, 1));
    RX_APPLIED(state->run, NULL,
               f.merged.inner_count
                   ? "becomes one kernel, which keeps {number} intermediate tensor{s} to itself"
                   : "becomes one kernel",
               .member = global->name, .number = f.merged.inner_count);
}

static const rx_module *fuse_members(rx_pass_run *run, const rx_module *module) {
    static const rx_rewrite_hooks hooks = {.intercept = call_kernel};
    fuser state = {.run = run};
    rx_map sites = rx_find_call_sites(run->work, module);
    rx_ir_rewriter *rw = rx_start_rewrite(run->cx, run->work, module, &state);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        if (global->function && rx_is_primitive(global->function))
            fuse_member(rw, global, rx_map_get(&sites, global->name));
    }
    for (uint32_t i = 0; state.fusions.count && i < module->globals.count; i++) {
        const rx_global *global = rx_find_member(rw, module->globals.items[i]->name);
        if (global->function) rx_rewrite_member(rw, global, &hooks);
    }
    return rx_finish_rewrite(rw);
}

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
        rx_expand_tuple_parameters,  canonicalized, without_dead_code,
        rx_remove_unused_parameters, fuse_members,  without_dead_code};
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

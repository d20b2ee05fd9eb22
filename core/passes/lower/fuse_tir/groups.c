/* Each group becomes a kernel, and each call of it an `R.call_tir`. */
#include "passes/lower/fuse_tir/steps.h"
#include "passes/lower/kernels.h"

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

const rx_module *rx_fuse_groups(rx_pass_run *run, const rx_module *module) {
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

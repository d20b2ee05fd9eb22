#include "check/rules/accesses.h"

#include "ir/visit.h"
#include "kernel/analysis/bounds.h"
#include "kernel/analysis/writes.h"
#include "kernel/copy.h"
#include "ops/calls/kernel_match.h"
#include "ops/ops.h"

typedef struct {
    rx_arena *arena;
    rx_map inputs; /* by global: the fewest tensors that a call passes before the outputs */
} callers;

static bool calls_kernel(const rx_binding *binding) {
    const rx_call *call = &binding->value->call;
    return binding->value->kind == RX_X_CALL && rx_call_has(call, RX_CALLS_KERNEL) &&
           call->operands[RX_KERNEL]->kind == RX_X_GLOBAL &&
           call->operands[RX_KERNEL_ARGS]->sinfo->kind == RX_S_TUPLE;
}

static void note_call(void *state, const rx_binding *binding) {
    callers *found = state;
    const rx_call *call = &binding->value->call;
    if (!calls_kernel(binding)) return;
    const rx_global *callee = call->operands[RX_KERNEL]->global;
    const rx_sinfo *arguments = call->operands[RX_KERNEL_ARGS]->sinfo;
    uint32_t count = 0;
    for (uint32_t i = 0; i < arguments->count; i++)
        count += arguments->fields[i]->kind != RX_S_PRIM;
    const uint32_t *known = rx_map_get(&found->inputs, callee);
    if (!known || count < *known)
        rx_map_put(found->arena, &found->inputs, callee, RX_COPY(found->arena, &count, 1));
}

/* ---- A kernel at the extents of a call */

enum { MOST_SIZINGS = 8 }; /* of one kernel, since each costs a copy of it */

typedef struct {
    const rx_sinfo *tried[MOST_SIZINGS];
    uint32_t count;
    bool has_fault;
} sizings;

typedef struct {
    rx_context *cx;
    const char *text;
    rx_map kernels; /* each that has no fault at every size, to its sizings */
} sized_calls;

static void take_extents(rx_kcopier *copier, const rx_kbuffer *buffer, const rx_sinfo *passed) {
    if (!buffer || passed->kind != RX_S_TENSOR || !passed->dims ||
        passed->rank != (int32_t)buffer->shape.count)
        return;
    for (uint32_t i = 0; i < buffer->shape.count; i++) {
        const rx_kexpr *extent = buffer->shape.items[i];
        if (extent->kind != RX_K_VAR || !rx_dim_is_int(passed->dims[i]) ||
            passed->dims[i]->integer > INT32_MAX)
            continue;
        rx_k_replace_var(copier, extent->var,
                         rx_k_int(&(rx_kbuilder){copier->cx, extent->span},
                                  passed->dims[i]->integer, extent->dtype));
    }
}

/* What is in a branch or a local function may not run at these sizes, and is skipped. */
static bool check_sized_call(void *state, const rx_binding *binding) {
    sized_calls *calls = state;
    rx_context *cx = calls->cx;
    const rx_call *call = &binding->value->call;
    if (!calls_kernel(binding)) return false;
    const rx_kernel *kernel = call->operands[RX_KERNEL]->global->kernel;
    sizings *seen = kernel ? rx_map_get(&calls->kernels, kernel) : NULL;
    const rx_sinfo *inputs = call->operands[RX_KERNEL_ARGS]->sinfo;
    if (!seen || seen->has_fault || seen->count == MOST_SIZINGS) return false;
    for (uint32_t i = 0; i < seen->count; i++) {
        if (seen->tried[i] == inputs) return false;
    }
    seen->tried[seen->count++] = inputs;

    rx_kcopier copier = {.cx = cx};
    for (uint32_t i = 0; i < inputs->count && i < kernel->param_count; i++)
        take_extents(&copier, kernel->params[i].buffer, inputs->fields[i]);
    /* Of several outputs, some may be in place and have no parameter. */
    if (call->sinfo_arg_count == 1 && inputs->count < kernel->param_count)
        take_extents(&copier, kernel->params[inputs->count].buffer, call->sinfo_args[0]);
    if (!copier.vars.count) return false;
    uint32_t first = cx->diags.count;
    rx_check_kernel_bounds(cx, rx_k_copy_kernel(&copier, kernel), calls->text);
    seen->has_fault = cx->diags.count > first;
    for (uint32_t i = first; i < cx->diags.count; i++)
        rx_diag_related(cx, cx->diags.items[i], binding->value->span,
                        "this call gives the extents");
    return false;
}

void rx_check_accesses(rx_context *cx, const rx_module *module, const char *text, bool has_sizes) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    callers found = {.arena = &cx->scratch};
    sized_calls calls = {.cx = cx, .text = text};
    bool has_looked = false;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        if (!global->kernel || global->kernel->has_errors) continue;
        if (!has_looked) rx_visit_module(&(rx_visitor){&found, .binding = note_call}, module);
        has_looked = true;
        const uint32_t *inputs = rx_map_get(&found.inputs, global);
        uint32_t errors = cx->error_count;
        rx_check_kernel_bounds(cx, global->kernel, text);
        if (has_sizes && cx->error_count == errors)
            rx_map_put(&cx->scratch, &calls.kernels, global->kernel, RX_NEW(&cx->scratch, sizings));
        rx_check_kernel_writes(cx, global->kernel, inputs ? *inputs : RX_OUTPUTS_UNKNOWN);
    }
    if (calls.kernels.count)
        rx_visit_module(&(rx_visitor){&calls, .enter_binding = check_sized_call}, module);
    rx_arena_restore(&cx->scratch, mark);
}

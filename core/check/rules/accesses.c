#include "check/rules/accesses.h"

#include "ir/visit.h"
#include "kernel/analysis/bounds.h"
#include "kernel/analysis/writes.h"
#include "ops/ops.h"

typedef struct {
    rx_arena *arena;
    rx_map inputs; /* by global: the fewest tensors that a call passes before the outputs */
} callers;

static void note_call(void *state, const rx_binding *binding) {
    callers *found = state;
    const rx_call *call = &binding->value->call;
    if (binding->value->kind != RX_X_CALL || !rx_call_has(call, RX_CALLS_KERNEL)) return;
    const rx_sinfo *arguments = call->operands[1]->sinfo;
    if (call->operands[0]->kind != RX_X_GLOBAL || arguments->kind != RX_S_TUPLE) return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < arguments->count; i++)
        count += arguments->fields[i]->kind != RX_S_PRIM;
    const uint32_t *known = rx_map_get(&found->inputs, call->operands[0]->global);
    if (!known || count < *known)
        rx_map_put(found->arena, &found->inputs, call->operands[0]->global,
                   RX_COPY(found->arena, &count, 1));
}

void rx_check_accesses(rx_context *cx, const rx_module *module, const char *text) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    callers found = {.arena = &cx->scratch};
    bool has_looked = false;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        if (!global->kernel || global->kernel->has_errors) continue;
        if (!has_looked) rx_visit_module(&(rx_visitor){&found, .binding = note_call}, module);
        has_looked = true;
        const uint32_t *inputs = rx_map_get(&found.inputs, global);
        rx_check_kernel_bounds(cx, global->kernel, text);
        rx_check_kernel_writes(cx, global->kernel, inputs ? *inputs : RX_OUTPUTS_UNKNOWN);
    }
    rx_arena_restore(&cx->scratch, mark);
}

/* Where the calls of each kernel expect its parameters, in the chosen dialect. */
#include "ops/kernel_call.h"
#include "print/kernel/print.h"

/* After 0.25 a kernel takes its scalars before its outputs, so all its callers must agree. */
static void note_moved_scalars(void *printer, const rx_binding *binding) {
    rx_printer *p = printer;
    if (binding->value->kind != RX_X_CALL) return;
    const rx_call *call = &binding->value->call;
    const rx_expr *callee = call->op && call->operand_count ? call->operands[0] : call->callee;
    if (!callee || callee->kind != RX_X_GLOBAL || callee->global->kind != RX_G_KERNEL) return;
    rx_moved_scalars move = rx_call_moved_scalars(call);
    if (!move.kernel || !move.count) move = (rx_moved_scalars){0};
    const rx_moved_scalars *known = rx_map_get(&p->moved_scalars, callee->global);
    if (known && (known->position != move.position || known->count != move.count)) {
        rx_no_spelling(p, binding->value->span,
                       "this kernel's calls need its scalars in different places");
    }
    if (!known)
        rx_map_put(p->arena, &p->moved_scalars, callee->global, RX_COPY(p->arena, &move, 1));
}

void rx_plan_kernels(rx_printer *p) {
    p->moved_scalars = (rx_map){0};
    if (rx_dialect_of(p) >= RX_TVM_0_26)
        rx_visit_module(&(rx_visitor){p, .binding = note_moved_scalars}, p->module);
}

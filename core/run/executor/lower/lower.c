#include "run/executor/lower/state.h"

void rx_refuse_kernel(rx_kernel_lowering *kl, rx_kernel_status status, rx_span span,
                      const char *format, ...) {
    rx_kernel_outcome *refusal = &kl->result.refusal;
    if (refusal->status != RX_KERNEL_FINISHED) return;
    va_list arguments;
    va_start(arguments, format);
    refusal->message = rx_vformat(kl->messages, format, arguments);
    va_end(arguments);
    refusal->status = status;
    refusal->span = span;
}

static void lower_once(rx_kernel_lowering *kl, rx_planned_call call) {
    const rx_kernel *kernel = call.kernel;
    kl->planner->memories.count = 0;
    kl->result.refusal.argument = -1;
    kl->out = &kl->result.steps;
    kl->lane = rx_term_index(kl->planner, 0);
    if (kernel->has_errors)
        rx_refuse_kernel(kl, RX_KERNEL_CANNOT_RUN, kernel->header, "this kernel has errors");
    else
        rx_lower_arguments(kl, call);
    if (kl->result.refusal.status != RX_KERNEL_FINISHED) return;
    for (uint32_t i = 0; i < kernel->allocations.count; i++)
        rx_lower_allocation(kl, kernel->allocations.items[i]);
    rx_add_steps(kl->planner, kl->out, rx_lower_body(kl, kernel->body));
}

/* The first attempt holds no let, the second those that need it, and a third all. */
rx_lowered_kernel rx_lower_kernel(rx_planner *planner, rx_arena *messages, rx_planned_call call) {
    rx_map held = {0};
    for (int attempt = 0;; attempt++) {
        rx_kernel_lowering kl = {planner, messages, .held = held, .holds_all = attempt == 2};
        lower_once(&kl, call);
        if (!kl.must_repeat || kl.result.refusal.status != RX_KERNEL_FINISHED) return kl.result;
        held = kl.held;
    }
}

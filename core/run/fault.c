#include "run/fault.h"

#include "doc/literal.h"
#include "run/frame.h"
#include "run/text.h"

enum { MOST_CALLS_SHOWN = 4 };

static void explain(rx_run *run, rx_diag *diag) {
    run->has_stopped = true;
    diag->basis = RX_SEEN_IN_RUN;
    diag->fix_title = NULL;
    uint32_t shown = 0;
    const rx_binding *last = NULL;
    for (const rx_activation *it = run->top; it && it->caller; it = it->caller) {
        const rx_binding *call = it->caller->binding;
        if (!it->is_call || call == last) continue;
        if (shown++ == MOST_CALLS_SHOWN) break;
        rx_diag_related(&run->cx, diag, rx_binding_place(call), "in this call of `%s`",
                        it->frame->layout->function->name->text);
        last = call;
    }
}

void *rx_run_fail(rx_run *run, rx_code code, const char *format, ...) {
    if (run->has_stopped) return NULL;
    va_list arguments;
    va_start(arguments, format);
    explain(run, rx_vreport(&run->cx, code, run->place, format, arguments));
    va_end(arguments);
    return NULL;
}

rx_diag *rx_run_fault(rx_run *run) { return RX_LAST(run->cx.diags); }

void *rx_adopt_fault(rx_run *run) {
    if (!run->cx.error_count)
        return rx_run_fail(run, RX_E_RUN_ARGUMENT, "the operands do not fit the operator");
    rx_diag *diag = rx_run_fault(run);
    if (rx_span_is_empty(diag->span)) diag->span = run->place;
    explain(run, diag);
    return NULL;
}

bool rx_stop_dry_run(rx_run *run) {
    run->has_stopped = true;
    return false;
}

void *rx_lack_memory(rx_run *run, uint64_t size) {
    rx_arena *arena = &run->cx.scratch;
    const rx_budget *budget = &run->budget;
    const char *limit = rx_bytes_text(arena, run->options.budget.memory_limit);
    if (run->has_stopped) return NULL;
    if (size && budget->memory <= budget->memory_limit &&
        size <= budget->memory_limit - budget->memory)
        return rx_run_fail(run, RX_E_RUN_MEMORY, "this machine cannot give the run another %s",
                           rx_bytes_text(arena, size));
    if (size && size < UINT64_MAX)
        rx_run_fail(run, RX_E_RUN_MEMORY,
                    "the run needs another %s, which passes its memory limit of %s",
                    rx_bytes_text(arena, size), limit);
    else
        rx_run_fail(run, RX_E_RUN_MEMORY, "the run needs more than its memory limit of %s", limit);
    rx_diag_help(&run->cx, rx_run_fault(run), "use smaller sizes, or raise the limit");
    return NULL;
}

void *rx_lack_work(rx_run *run) {
    if (run->has_stopped) return NULL;
    if (run->budget.is_cancelled)
        return rx_run_fail(run, RX_E_RUN_CANCELLED, "the run was cancelled here");
    rx_buffer seconds = {.arena = &run->cx.scratch};
    rx_write_float(&seconds, (double)run->budget.work_limit / RX_WORK_PER_SECOND);
    rx_run_fail(run, RX_E_RUN_WORK, "the run needs more than its work limit of %s seconds",
                rx_buffer_text(&seconds));
    rx_diag_help(&run->cx, rx_run_fault(run), "use smaller sizes, or raise the limit");
    return NULL;
}

void *rx_run_allocate(rx_run *run, uint64_t size) {
    void *memory = rx_budget_allocate(&run->budget, size);
    return memory ? memory : rx_lack_memory(run, size);
}

bool rx_run_spend(rx_run *run, uint64_t work) {
    return rx_budget_spend(&run->budget, work < UINT32_MAX ? (uint32_t)work : UINT32_MAX) ||
           rx_lack_work(run);
}

bool rx_charge_context(rx_run *run) {
    enum { WORK_PER_BYTE = 4 };
    size_t grown = rx_arena_bytes(&run->cx.arena) - run->charged_bytes;
    if (!grown) return true;
    run->charged_bytes += grown;
    if (run->budget.memory + grown > run->budget.memory_limit) return rx_lack_memory(run, 0);
    run->budget.memory_limit -= grown; /* so that the peak is that of the values alone */
    return rx_run_spend(run, (uint64_t)grown * WORK_PER_BYTE);
}

#include "run/run.h"

#include "run/frame.h"

static void start(rx_run *run) {
    run->budget = run->options.budget;
    run->charged_bytes = rx_arena_bytes(&run->cx.arena);
    run->executor = (rx_executor){.arena = &run->cx.arena, .budget = &run->budget};
    run->legalizer = (rx_legalizer){.cx = &run->cx};
    run->printed = (rx_buffer){.arena = &run->cx.arena};
}

static void free_state(rx_run *run) {
    while (run->top) rx_leave_body(run);
    rx_free_values(run);
    rx_executor_free(&run->executor);
}

void rx_open_run(rx_run *run, const rx_context *cx, const rx_program *program,
                 const rx_run_options *options, void *escape) {
    *run = (rx_run){.program = program, .options = *options};
    run->cx.arena.escape = run->cx.scratch.escape = escape;
    rx_context_fork(&run->cx, cx);
    start(run);
}

void rx_close_run(rx_run *run) {
    run->cx.arena.escape = run->cx.scratch.escape = NULL;
    free_state(run);
    rx_context_free(&run->cx);
}

void rx_open_inner_run(rx_run *run, rx_context *cx, const rx_run_options *options) {
    *run = (rx_run){.cx = *cx, .options = *options};
    rx_divert_diags(&run->cx);
    start(run);
}

void rx_close_inner_run(rx_run *run, rx_context *cx) {
    free_state(run);
    rx_end_diversion(&run->cx, (rx_diag_log){cx->diags, cx->error_count});
    *cx = run->cx;
}

double rx_run_seconds(const rx_run *run) {
    enum { BYTES_PER_WORK = 32 }; /* for making tensors, and searching them for NaNs */
    double work = (double)run->budget.work + run->estimated_work;
    if (run->options.is_dry) work += (double)run->cost.traffic / BYTES_PER_WORK;
    return work / RX_WORK_PER_SECOND;
}

#include "passes/pipeline.h"

#include "verify/verify.h"

#ifdef NDEBUG
enum { ALWAYS_VERIFIES = false };
#else
enum { ALWAYS_VERIFIES = true };
#endif

typedef struct {
    rx_context *cx;
    rx_arena *work;
    rx_pipeline *pipeline;
    bool verifies;
} runner;

static void verify(const runner *r, const rx_pass_run *run, const rx_module *module) {
    const rx_pass *pass = run->pass;
    rx_violation violation = rx_verify(r->cx, r->work, module);
    if (!violation.message) return;
    if (run->has_specialized)
        rx_report(r->cx, RX_E_REVEALED_FAULT, violation.span, "`%s` shows that this cannot run: %s",
                  pass->name, violation.message);
    else
        rx_report(r->cx, RX_E_PASS_FAULT, violation.span, "`%s` broke the program: %s", pass->name,
                  violation.message);
}

/* A pass infers calls again, which warns of what the checker has warned of already. */
static void publish_errors(rx_context *cx, const rx_pass *pass, rx_diag_log log) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < log.diags.count; i++) {
        rx_diag *diag = log.diags.items[i];
        if (rx_code_severity(diag->code) != RX_ERROR) continue;
        if (!strstr(diag->message, pass->name))
            diag->message = rx_format(&cx->arena, "in `%s`, %s", pass->name, diag->message);
        log.diags.items[kept++] = diag;
    }
    log.diags.count = kept;
    rx_publish_diags(cx, log);
}

/* NULL if the pass failed. */
static const rx_module *run_on(const runner *r, rx_pass_step *step, const rx_module *module) {
    const rx_pass *pass = step->call->pass;
    rx_pass_run run = {r->cx,          r->work,          pass, module, step->call->arguments,
                       &step->remarks, pass->specializes};
    rx_diag_log outer = rx_divert_diags(r->cx);
    const rx_module *next = pass->run(&run);
    if (r->cx->error_count == outer.error_count && next != module &&
        (r->verifies || run.has_specialized))
        verify(r, &run, next);
    rx_diag_log log = rx_end_diversion(r->cx, outer);
    publish_errors(r->cx, pass, log);
    rx_arena_restore(r->work, (rx_arena_mark){0});
    return log.error_count ? NULL : next;
}

static bool run_step(const runner *r, rx_pass_step *step) {
    const rx_program *before = step->program;
    rx_program *after = NULL;
    for (uint32_t i = 0; i < before->modules.count; i++) {
        const rx_module *next = run_on(r, step, before->modules.items[i]);
        if (!next) return false;
        if (next == before->modules.items[i]) continue;
        if (!after) {
            step->program = after = RX_COPY(&r->cx->arena, before, 1);
            after->modules.items =
                RX_COPY(&r->cx->arena, before->modules.items, before->modules.count);
            after->modules.capacity = before->modules.count;
        }
        after->modules.items[i] = (rx_module *)next;
    }
    return true;
}

static bool has_run(const rx_pipeline *pipeline, const char *name) {
    for (uint32_t i = 1; i < pipeline->steps.count; i++) {
        if (strcmp(pipeline->steps.items[i].call->pass->name, name) == 0) return true;
    }
    return false;
}

static bool is_missing_from(const rx_prerequisite *need, const rx_program *program) {
    for (uint32_t i = 0; i < program->modules.count; i++) {
        if (need->is_missing(program->modules.items[i])) return true;
    }
    return false;
}

static const char *hint_for(const runner *r, const rx_pass_step *idle) {
    const rx_pass *pass = idle->call->pass;
    for (uint32_t i = 0; i < RX_MAX_PREREQUISITES && pass->needs[i].pass; i++) {
        const rx_prerequisite *need = &pass->needs[i];
        if (has_run(r->pipeline, need->pass) || !is_missing_from(need, idle->program)) continue;
        return rx_report(r->cx, RX_E_PASS_ORDER, rx_span_at(0),
                         "`%s` found nothing to do: %s, so run `%s` before it", pass->name,
                         need->reason, need->pass)
            ->message;
    }
    return NULL;
}

static void run_steps(const runner *r) {
    rx_pipeline *pipeline = r->pipeline;
    for (uint32_t i = 0; i < pipeline->calls.count; i++) {
        const rx_program *before = RX_LAST(pipeline->steps).program;
        rx_pass_step step = {.call = &pipeline->calls.items[i], .program = before};
        if (!run_step(r, &step)) {
            pipeline->failed_entry = step.call->entry;
            return;
        }
        if (step.program == before) step.hint = hint_for(r, &step);
        RX_PUSH(&r->cx->arena, pipeline->steps, step);
    }
}

const rx_pipeline *rx_run_pipeline(rx_context *cx, rx_arena *work, const rx_program *program,
                                   const rx_pipeline_request *request) {
    rx_pipeline *pipeline = RX_NEW(&cx->arena, rx_pipeline);
    pipeline->failed_entry = -1;
    RX_PUSH(&cx->arena, pipeline->steps, (rx_pass_step){.program = program});
    rx_diag_log outer = rx_divert_diags(cx);
    for (uint32_t i = 0; i < request->count && pipeline->failed_entry < 0; i++) {
        if (!rx_parse_passes(cx, request->texts[i], i, &pipeline->calls))
            pipeline->failed_entry = i;
    }
    if (request->is_runnable && pipeline->failed_entry < 0)
        run_steps(&(runner){cx, work, pipeline, ALWAYS_VERIFIES || request->verifies});
    pipeline->log = rx_end_diversion(cx, outer);
    return pipeline;
}

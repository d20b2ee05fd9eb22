/* What each step of a pipeline did. */
#include "api/handle.h"
#include "passes/pipeline.h"
#include "query/member.h"

static bool is_revised(const void *state, const rx_global *a, const rx_global *b) {
    (void)state;
    return a->revision != b->revision;
}

static void write_figures(rx_json *json, rx_figures figures) {
    rx_json_open(json, "figures", '{');
    rx_json_int(json, "functions", figures.functions);
    rx_json_int(json, "bindings", figures.bindings);
    rx_json_int(json, "kernels", figures.kernels);
    rx_json_int(json, "kernelCalls", figures.kernel_calls);
    rx_json_int(json, "bytes", figures.bytes);
    rx_json_int(json, "unsized", figures.unsized);
    rx_json_close(json, '}');
}

static void write_counts(rx_json *json, const rx_remarks *remarks) {
    uint32_t applied = 0;
    for (uint32_t i = 0; i < remarks->count; i++)
        applied += remarks->items[i].outcome == RX_REMARK_APPLIED;
    rx_json_int(json, "applied", applied);
    rx_json_int(json, "declined", remarks->count - applied);
}

static void write_step(rx_json *json, rx_arena *scratch, const rx_pass_step *step,
                       rx_figures figures) {
    const rx_program *before = step[step->call ? -1 : 0].program;
    rx_json_open(json, NULL, '{');
    rx_json_string(json, "name", step->call ? step->call->pass->name : "Input");
    if (step->call) {
        rx_json_string(json, "pass", step->call->text);
        rx_json_int(json, "entry", step->call->entry);
    }
    rx_json_bool(json, "changed", step->program != before);
    rx_json_member_changes(json, scratch,
                           &(rx_member_changes){before->modules.items, step->program->modules.items,
                                                before->modules.count, is_revised, NULL});
    write_figures(json, figures);
    write_counts(json, &step->remarks);
    if (step->hint) rx_json_string(json, "hint", step->hint);
    rx_json_close(json, '}');
}

static void write_steps(relax_analysis *analysis, rx_json *json, const void *sizes_text) {
    static const rx_pipeline none = {.failed_entry = -1};
    const rx_pipeline *pipeline = analysis->pipeline ? analysis->pipeline : &none;
    rx_context *cx = analysis->cx;
    rx_sizes sizes = rx_read_sizes(cx, json->out.arena, sizes_text);
    rx_figures figures = {0};
    rx_json_open(json, NULL, '{');
    if (pipeline->failed_entry >= 0) rx_json_int(json, "failed", pipeline->failed_entry);
    rx_json_open(json, "steps", '[');
    for (uint32_t i = 0; i < pipeline->steps.count; i++) {
        const rx_pass_step *step = &pipeline->steps.items[i];
        if (analysis->shared->is_sound && (!i || step->program != step[-1].program))
            figures = rx_figures_of(cx, json->out.arena, step->program, sizes);
        write_step(json, &cx->scratch, step, figures);
    }
    rx_json_close(json, ']');
    rx_json_close(json, '}');
}

relax_text relax_steps(relax_analysis *step, const char *sizes) {
    return rx_answer(step, write_steps, sizes);
}

/* What each step of a pipeline did, and the passes that there are. */
#include "api/handle.h"
#include "passes/pipeline.h"
#include "passes/table.h"

static rx_map members_by_name(rx_arena *arena, const rx_module *module) {
    rx_map members = {0};
    for (uint32_t i = 0; i < module->globals.count; i++)
        rx_map_put(arena, &members, module->globals.items[i]->name, module->globals.items[i]);
    return members;
}

/* The members of `own` that `other` lacks, or those that it has in another revision. */
static void write_members(rx_json *json, const char *key, rx_arena *scratch, const rx_program *own,
                          const rx_program *other, bool are_shared) {
    rx_json_open(json, key, '[');
    for (uint32_t m = 0; m < own->modules.count; m++) {
        const rx_module *module = own->modules.items[m];
        if (module == other->modules.items[m]) continue;
        rx_map others = members_by_name(scratch, other->modules.items[m]);
        for (uint32_t i = 0; i < module->globals.count; i++) {
            const rx_global *member = module->globals.items[i];
            const rx_global *partner = rx_map_get(&others, member->name);
            if (are_shared ? partner && partner->revision != member->revision : !partner)
                rx_json_string(json, NULL, member->name->text);
        }
    }
    rx_json_close(json, ']');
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
    rx_json_open(json, "members", '{');
    write_members(json, "added", scratch, step->program, before, false);
    write_members(json, "removed", scratch, before, step->program, false);
    write_members(json, "changed", scratch, step->program, before, true);
    rx_json_close(json, '}');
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

static void write_params(rx_json *json, const rx_pass *pass) {
    rx_buffer signature = {.arena = json->out.arena};
    rx_write_format(&signature, "%s(", pass->name);
    rx_json_open(json, "parameters", '[');
    for (uint32_t i = 0; i < rx_pass_param_count(pass); i++) {
        const rx_pass_param *param = &pass->params[i];
        rx_write_format(&signature, "%s%s", i ? ", " : "", param->name);
        if (param->fallback) rx_write_format(&signature, "=%s", param->fallback);
        rx_json_open(json, NULL, '{');
        rx_json_string(json, "name", param->name);
        rx_json_string(json, "kind", rx_pass_param_words(param->kind));
        if (param->fallback) rx_json_string(json, "default", param->fallback);
        rx_json_string(json, "summary", param->summary);
        rx_json_close(json, '}');
    }
    rx_json_close(json, ']');
    rx_write_char(&signature, ')');
    rx_json_string(json, "signature", rx_buffer_text(&signature));
}

static void write_pass(rx_json *json, const rx_pass *pass) {
    rx_json_open(json, NULL, '{');
    rx_json_string(json, "name", pass->name);
    rx_json_string(json, "summary", pass->summary);
    write_params(json, pass);
    rx_json_open(json, "needs", '[');
    for (uint32_t i = 0; i < RX_MAX_PREREQUISITES && pass->needs[i].pass; i++)
        rx_json_string(json, NULL, pass->needs[i].pass);
    rx_json_close(json, ']');
    rx_json_open(json, "example", '{');
    rx_json_string(json, "source", pass->example);
    rx_json_string(json, "passes", pass->example_passes ? pass->example_passes : pass->name);
    rx_json_close(json, '}');
    rx_json_close(json, '}');
}

static void write_pipeline(rx_json *json, const rx_named_pipeline *pipeline) {
    rx_json_open(json, NULL, '{');
    rx_json_string(json, "name", pipeline->name);
    rx_json_string(json, "summary", pipeline->summary);
    rx_json_open(json, "passes", '[');
    for (const rx_pass_row *row = rx_pass_table; row < rx_pass_table + rx_pass_count; row++) {
        if (rx_pipeline_has(pipeline, row)) rx_json_string(json, NULL, row->pass->name);
    }
    rx_json_close(json, ']');
    rx_json_close(json, '}');
}

static void write_catalogue(relax_analysis *analysis, rx_json *json, const void *question) {
    (void)analysis, (void)question;
    rx_json_open(json, NULL, '{');
    rx_json_open(json, "passes", '[');
    for (uint32_t i = 0; i < rx_pass_count; i++) write_pass(json, rx_pass_table[i].pass);
    rx_json_close(json, ']');
    rx_json_open(json, "pipelines", '[');
    for (uint32_t i = 0; i < RX_PIPELINE_COUNT; i++) write_pipeline(json, &rx_named_pipelines[i]);
    rx_json_close(json, ']');
    rx_json_close(json, '}');
}

relax_text relax_passes(relax_analysis *analysis) {
    return rx_answer(analysis, write_catalogue, NULL);
}

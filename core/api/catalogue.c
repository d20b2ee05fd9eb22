/* What the core has, whatever the text: its diagnostic codes, its limits and its passes. */
#include "api/handle.h"
#include "passes/pipeline.h"
#include "passes/table.h"
#include "support/bounds.h"

static void write_codes(relax_analysis *analysis, rx_json *json, const void *question) {
    (void)analysis, (void)question;
    rx_json_open(json, NULL, '[');
    for (rx_code code = 0; code < RX_CODE_COUNT; code++) {
        rx_json_open(json, NULL, '{');
        rx_json_string(json, "code", rx_code_name(code));
        rx_json_string(json, "severity", rx_severity_name(rx_code_severity(code)));
        rx_json_close(json, '}');
    }
    rx_json_close(json, ']');
}

relax_text relax_codes(relax_analysis *analysis) { return rx_answer(analysis, write_codes, NULL); }

static void write_limits(relax_analysis *analysis, rx_json *json, const void *question) {
    (void)analysis, (void)question;
    rx_json_open(json, NULL, '{');
    rx_json_int(json, "sourceBytes", RX_MAX_SOURCE_BYTES);
    rx_json_int(json, "nesting", RX_MAX_NESTING);
    rx_json_int(json, "passes", RX_MAX_PASSES);
    rx_json_close(json, '}');
}

relax_text relax_limits(relax_analysis *analysis) {
    return rx_answer(analysis, write_limits, NULL);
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

static void write_passes(relax_analysis *analysis, rx_json *json, const void *question) {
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
    return rx_answer(analysis, write_passes, NULL);
}

/* Printing. */
#include "api/recorded.h"

static void write_text(relax_analysis *analysis, rx_json *json, const void *style) {
    rx_print_options options = rx_print_options_of(style);
    options.reports = true;
    rx_diags_rewind(analysis->cx, analysis->diag_count);
    json->out = rx_print(analysis->cx, json->out.arena, analysis->program, &options).page.text;
}

relax_text relax_print(relax_analysis *analysis, const relax_style *style) {
    return rx_answer(analysis, write_text, style);
}

static void write_diagnostics(relax_analysis *analysis, rx_json *json, const void *unused) {
    (void)unused;
    uint32_t count = analysis->cx->diags.count - analysis->diag_count;
    rx_json_diagnostics(json, NULL, count ? analysis->cx->diags.items + analysis->diag_count : NULL,
                        count);
}

relax_text relax_print_diagnostics(relax_analysis *analysis) {
    return rx_answer(analysis, write_diagnostics, NULL);
}

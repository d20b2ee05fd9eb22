/* The way through: text, paste, tree, checked IR. */
#include <stdlib.h>

#include "api/handle.h"
#include "check/check.h"
#include "support/bounds.h"
#include "support/sort.h"

typedef struct {
    const char *source;
    size_t length;
    relax_options options;
} request;

rx_sizes rx_read_sizes(rx_context *cx, rx_arena *arena, const char *text) {
    RX_VEC(rx_size) sizes = {0};
    for (const char *equals; text && (equals = strchr(text, '='));) {
        char *end;
        rx_size size = {rx_intern_bytes(cx, text, (size_t)(equals - text)),
                        strtoll(equals + 1, &end, 10)};
        RX_PUSH(arena, sizes, size);
        text = *end == ',' ? end + 1 : NULL;
    }
    return (rx_sizes){sizes.items, sizes.count};
}

static bool stands_before(const void *a, const void *b) {
    return ((const rx_diag *)a)->span.start < ((const rx_diag *)b)->span.start;
}

static bool is_graver(const void *a, const void *b) {
    return rx_code_severity(((const rx_diag *)a)->code) <
           rx_code_severity(((const rx_diag *)b)->code);
}

static void order_diagnostics(rx_context *cx) {
    if (cx->diags.count > RX_MAX_DIAGNOSTICS) {
        rx_sort(&cx->scratch, cx->diags.items, cx->diags.count, is_graver);
        const rx_diag *first_cut = cx->diags.items[RX_MAX_DIAGNOSTICS];
        rx_diags_rewind(cx, RX_MAX_DIAGNOSTICS);
        if (rx_code_severity(first_cut->code) == RX_ERROR) {
            rx_report(cx, RX_E_LIMIT, first_cut->span,
                      "there are more errors than the limit of %d, so the rest are not shown",
                      RX_MAX_DIAGNOSTICS);
        }
    }
    rx_sort(&cx->scratch, cx->diags.items, cx->diags.count, stands_before);
}

static void analyze(relax_analysis *analysis, rx_json *json, const void *question) {
    (void)json;
    const request *asked = question;
    rx_context *cx = analysis->cx;
    bool too_long = asked->length > RX_MAX_SOURCE_BYTES;
    const char *text = too_long ? "" : asked->source;
    uint32_t length = too_long ? 0 : (uint32_t)asked->length;

    analysis->source.units = (rx_units){.arena = &cx->arena,
                                        .text = text,
                                        .length = length,
                                        .utf16 = asked->options.units == RELAX_UTF16};
    analysis->source.paste = rx_read_paste(cx, text, length);
    if (too_long) {
        rx_diags_rewind(cx, 0);
        rx_report(cx, RX_E_LIMIT, rx_span_at(0), "the text is longer than the limit of %d MiB",
                  RX_MAX_SOURCE_BYTES >> 20);
    }
    rx_sizes sizes = rx_read_sizes(cx, &cx->arena, asked->options.sizes);
    rx_check_options options = {sizes.items, sizes.count,
                                rx_chosen_release(asked->options.release)};
    analysis->program = analysis->shared->source = rx_check(cx, analysis->source.paste, &options);
    order_diagnostics(cx);
    analysis->diag_count = cx->diags.count;
    analysis->ok = analysis->shared->is_sound = cx->error_count == 0;
}

relax_analysis *relax_analyze(const char *source, size_t length, const relax_options *options) {
    relax_analysis *analysis = rx_new_handle(NULL);
    request asked = {source, length, options ? *options : (relax_options){0}};
    if (analysis && rx_answer(analysis, analyze, &asked).bytes) return analysis;
    relax_free(analysis);
    return NULL;
}

bool relax_is_ok(const relax_analysis *analysis) { return analysis->ok; }

static void write_diagnostics(relax_analysis *analysis, rx_json *json, const void *question) {
    (void)question;
    rx_diag_list all = {analysis->cx->diags.items, analysis->diag_count, analysis->diag_count};
    if (analysis->pass_diags && analysis->pass_diags->count) {
        const rx_diag_list *more = analysis->pass_diags;
        all.items = RX_COPY(json->out.arena, all.items, all.count);
        for (uint32_t i = 0; i < more->count; i++) RX_PUSH(json->out.arena, all, more->items[i]);
        rx_sort(&analysis->cx->scratch, all.items, all.count, stands_before);
    }
    rx_json_diagnostics(json, NULL, all.items, all.count);
}

relax_text relax_diagnostics(relax_analysis *analysis) {
    return rx_answer(analysis, write_diagnostics, NULL);
}

#include "support/diag.h"

static const struct {
    const char *name;
    rx_severity severity;
} codes[] = {
#define RX_CODE(id, code, severity) {code, severity},
#include "support/codes/all.def"
#undef RX_CODE
};

const char *rx_code_name(rx_code code) { return codes[code].name; }

rx_severity rx_code_severity(rx_code code) { return codes[code].severity; }

const char *rx_severity_name(rx_severity severity) {
    return severity == RX_ERROR ? "error" : severity == RX_WARNING ? "warning" : "info";
}

rx_diag *rx_vreport(rx_context *cx, rx_code code, rx_span span, const char *format,
                    va_list arguments) {
    rx_diag *diag = RX_NEW(&cx->arena, rx_diag);
    diag->code = code;
    diag->span = span;
    diag->message = rx_vformat(&cx->arena, format, arguments);
    RX_PUSH(&cx->arena, cx->diags, diag);
    cx->error_count += codes[code].severity == RX_ERROR;
    return diag;
}

rx_diag *rx_report(rx_context *cx, rx_code code, rx_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rx_diag *diag = rx_vreport(cx, code, span, format, arguments);
    va_end(arguments);
    return diag;
}

void rx_diag_help(rx_context *cx, rx_diag *diag, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag->help = rx_vformat(&cx->arena, format, arguments);
    va_end(arguments);
}

static void append_note(rx_context *cx, rx_note **list, rx_span span, const char *text) {
    while (*list) list = &(*list)->next;
    *list = RX_NEW(&cx->arena, rx_note);
    **list = (rx_note){.span = span, .text = text};
}

void rx_diag_related(rx_context *cx, rx_diag *diag, rx_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_note(cx, &diag->related, span, rx_vformat(&cx->arena, format, arguments));
    va_end(arguments);
}

void rx_diag_edit(rx_context *cx, rx_diag *diag, rx_span span, const char *text) {
    rx_note **end = diag->last_edit ? &diag->last_edit->next : &diag->edits;
    append_note(cx, end, span, RX_COPY(&cx->arena, text, strlen(text) + 1));
    diag->last_edit = *end;
}

void rx_diag_fix(rx_context *cx, rx_diag *diag, rx_span span, const char *text, const char *title,
                 ...) {
    va_list arguments;
    va_start(arguments, title);
    diag->fix_title = rx_vformat(&cx->arena, title, arguments);
    va_end(arguments);
    rx_diag_edit(cx, diag, span, text);
}

rx_diag_log rx_divert_diags(rx_context *cx) {
    rx_diag_log outer = {cx->diags, cx->error_count};
    cx->diags = (rx_diag_list){0};
    return outer;
}

rx_diag_log rx_end_diversion(rx_context *cx, rx_diag_log outer) {
    rx_diag_log diverted = {cx->diags, cx->error_count - outer.error_count};
    cx->diags = outer.diags;
    cx->error_count = outer.error_count;
    return diverted;
}

void rx_publish_diags(rx_context *cx, rx_diag_log log) {
    for (uint32_t i = 0; i < log.diags.count; i++)
        RX_PUSH(&cx->arena, cx->diags, log.diags.items[i]);
    cx->error_count += log.error_count;
}

void rx_diags_rewind(rx_context *cx, uint32_t count) {
    for (; cx->diags.count > count; cx->diags.count--) {
        cx->error_count -= codes[RX_LAST(cx->diags)->code].severity == RX_ERROR;
    }
}

/* What a module keeps of ordinary Python. */
#include "print/printer.h"
#include "support/diag.h"

/* The end of the line at `at`, past any string that goes on into the next. */
static uint32_t line_end(const char *text, const rx_python *code, uint32_t at, uint32_t *string) {
    for (;; at = code->long_strings.items[(*string)++].end) {
        const char *stop = memchr(text + at, '\n', code->span.end - at);
        uint32_t end = stop ? (uint32_t)(stop - text) : code->span.end;
        if (*string == code->long_strings.count || code->long_strings.items[*string].start > end)
            return end;
    }
}

void rx_print_python(rx_printer *p, const rx_python *code) {
    const char *text = p->program->text;
    uint32_t string = 0;
    for (uint32_t at = code->span.start;;) {
        uint32_t end = line_end(text, code, at, &string);
        if (at + strspn(text + at, " \t") < end) rx_doc_text(&p->doc, text + at, end - at);
        if (end == code->span.end) return;
        rx_line_plain(p);
        size_t blanks = strspn(text + end + 1, " \t");
        at = end + 1 + (blanks < code->margin ? (uint32_t)blanks : code->margin);
    }
}

void rx_print_python_member(rx_printer *p, const rx_global *global) {
    rx_comments_before(p, global->span.start);
    while (rx_take_comment_before(&p->comments, global->span.end)) continue;
    rx_link_open(p, RX_LINK_FUNCTION, global->span, false);
    rx_print_python(p, global->python);
    rx_link_close(p);
    rx_line_end(p, global->span.end);
    p->level++;
    rx_comments_before(p, UINT32_MAX);
    p->level--;
}

void rx_print_outer_names(rx_printer *p) {
    for (uint32_t i = 0; i < p->module->outer_names.count; i++) {
        const rx_outer_name *outer = &p->module->outer_names.items[i];
        rx_doc_ascii(&p->doc, "from __main__ import ");
        rx_print_name(p, outer->name);
        rx_line_plain(p);
        if (p->options.reports)
            rx_report(p->cx, RX_E_OUTER_NAME, outer->span,
                      "the output leaves out the definition of `%.60s`, and imports that name",
                      outer->name->text);
    }
    if (p->module->outer_names.count) rx_line_plain(p);
}

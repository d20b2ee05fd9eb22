#include "print/printer.h"
#include "support/diag.h"

void rx_link_open(rx_printer *p, rx_link_kind kind, rx_span source, bool is_generated) {
    if (!p->page.records_marks) return;
    rx_doc_mark(&p->doc, p->links.count);
    RX_PUSH(p->arena, p->links, (rx_link){source, (uint8_t)kind, is_generated});
}

void rx_link_close(rx_printer *p) {
    if (p->page.records_marks) rx_doc_mark_end(&p->doc);
}

void rx_line_plain(rx_printer *p) { rx_page_render(&p->page, &p->doc, p->level); }

void rx_line_blank(rx_printer *p) {
    const rx_buffer *text = &p->page.text;
    if (text->length >= 2 && text->bytes[text->length - 2] != '\n') rx_line_plain(p);
}

void rx_print_source(rx_printer *p, rx_span span) {
    if (span.start >= span.end)
        rx_doc_ascii(&p->doc, "...");
    else
        rx_doc_text(&p->doc, p->program->text + span.start, span.end - span.start);
}

void rx_no_spelling(rx_printer *p, rx_span span, const char *reason) {
    static const char *const versions[] = {"0.25", "0.26", "0.27"};
    if (!p->options.reports || p->options.view == RX_VIEW_TREE) return;
    rx_report(p->cx, RX_E_NO_SPELLING, span, "this has no spelling that TVM %s reads: %s",
              versions[rx_dialect_of(p)], reason);
}

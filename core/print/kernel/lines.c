/* The lines of a kernel, with their comments, their links and the scopes that they open. */
#include "print/kernel/printer.h"

rx_kline rx_ksuite_begin(rx_kprinter *k, rx_span span, uint32_t header_end) {
    if (rx_span_is_empty(span)) header_end = 0;
    rx_line_begin(k->p, header_end);
    return (rx_kline){.span = span,
                      .header_end = header_end,
                      .scope = rx_names_scope(&k->p->names),
                      .is_linked = rx_kprint_link(k, span)};
}

rx_kline rx_kline_begin(rx_kprinter *k, rx_span span) { return rx_ksuite_begin(k, span, span.end); }

void rx_kline_end(rx_kprinter *k, rx_kline line) {
    rx_kprint_unlink(k, line.is_linked);
    rx_line_end(k->p, line.header_end);
}

void rx_ksuite_open(rx_kprinter *k, rx_kline *suite) {
    rx_doc_char(k->doc, ':');
    rx_line_end(k->p, suite->header_end);
    k->p->level++;
    suite->start = k->p->page.text.length;
}

void rx_ksuite_close(rx_kprinter *k, rx_kline suite) {
    rx_block_close(k->p, suite.span.start, rx_span_is_empty(suite.span) ? 0 : suite.span.end,
                   suite.start);
    if (suite.is_linked) rx_page_mark_end(&k->p->page);
    rx_names_close(&k->p->names, suite.scope);
}

void rx_kprint_attrs_line(rx_kprinter *k, const char *callee, rx_kattrs attrs) {
    if (!attrs.count) return;
    rx_kline line = rx_kline_begin(k, attrs.span);
    rx_list arguments = rx_list_call(k->doc, callee);
    rx_list_item(&arguments);
    rx_kprint_attrs(k, attrs);
    rx_list_close(&arguments);
    rx_kline_end(k, line);
}

#include "print/printer.h"
#include "support/diag.h"

static void open_link(rx_printer *p, rx_link link) {
    rx_doc_mark(&p->doc, p->links.count);
    RX_PUSH(p->arena, p->links, link);
}

void rx_link_open(rx_printer *p, rx_link_kind kind, rx_span source, bool is_generated) {
    if (!p->page.records_marks) return;
    open_link(p, (rx_link){.source = source, .kind = (uint8_t)kind, .is_generated = is_generated});
}

void rx_link_open_binding(rx_printer *p, const rx_binding *binding) {
    if (!p->page.records_marks) return;
    const rx_var *var = binding->var;
    open_link(p, (rx_link){.source = var->is_generated ? var->span : binding->statement,
                           .name = var->span,
                           .subject = var,
                           .kind = RX_LINK_BINDING,
                           .is_generated = var->is_generated && !rx_is_folded(p, var)});
}

void rx_link_close(rx_printer *p) {
    if (p->page.records_marks) rx_doc_mark_end(&p->doc);
}

void rx_line_plain(rx_printer *p) { rx_page_render(&p->page, &p->doc, p->level); }

void rx_line_blank(rx_printer *p) {
    const rx_buffer *text = &p->page.text;
    if (text->length >= 2 && text->bytes[text->length - 2] != '\n') rx_line_plain(p);
}

/* Black keeps a target whole if it can, and then puts the value in parentheses:
 *
 *     y: R.Tensor((n, 4), dtype="float32") = (
 *         R.nn.relu(x)
 *     ) */
void rx_end_assigned_value(rx_printer *p, rx_doc_position start) {
    const rx_doc *doc = &p->doc;
    int64_t room = (int64_t)p->page.width - (int64_t)p->level * RX_INDENT_COLUMNS;
    uint32_t first_break = (uint32_t)doc->text.length - doc->surplus;
    if (first_break <= room || start.offset - start.surplus >= room) return;
    for (uint32_t i = start.command; i < doc->commands.count; i++) {
        if (doc->commands.items[i].kind == RX_DOC_SOFTLINE) {
            first_break = doc->commands.items[i].column;
            break;
        }
    }
    /* A value that is too long for a line of its own gains nothing. */
    uint32_t head = first_break - (start.offset - start.surplus);
    if (first_break > room && head + RX_INDENT_COLUMNS <= room) rx_list_enclose(&p->doc, start);
}

void rx_print_source(rx_printer *p, rx_span span) {
    if (span.start >= span.end)
        rx_doc_ascii(&p->doc, "...");
    else
        rx_doc_text(&p->doc, p->program->text + span.start, rx_span_length(span));
}

void rx_no_spelling(rx_printer *p, rx_span span, const char *reason) {
    static const char *const versions[] = {"0.25", "0.26", "0.27"};
    if (!p->options.reports || p->options.view == RX_VIEW_TREE) return;
    rx_report(p->cx, RX_E_NO_SPELLING, span, "this has no spelling that TVM %s reads: %s",
              versions[rx_dialect_of(p)], reason);
}

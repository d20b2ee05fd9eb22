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
    if (text->length < 2 || p->page.overflowed) return;
    char last = text->bytes[text->length - 2];
    if (last != '\n' && last != ':') rx_line_plain(p);
}

static bool is_space(char c) { return c == ' ' || c == '\t' || c == '\f'; }

static uint32_t skip_spaces(const rx_program *program, uint32_t offset) {
    while (offset < program->length && is_space(program->text[offset])) offset++;
    return offset;
}

static uint32_t skip_comment(const rx_program *program, uint32_t offset) {
    if (program->text[offset] != '#') return offset;
    const char *end = memchr(program->text + offset, '\n', program->length - offset);
    return end ? (uint32_t)(end - program->text) : program->length;
}

static uint32_t statement_end(rx_printer *p, uint32_t end) {
    if (p->extended.start == end) return p->extended.end;
    p->extended = (rx_span){end, end};
    for (uint32_t at = end; at < p->program->length; at++) {
        at = skip_comment(p->program, skip_spaces(p->program, at));
        char c = p->program->text[at];
        if (c == ')' || c == ']' || c == ':') p->extended.end = at + 1;
        if (c != ')' && c != ']' && c != ',' && c != '\n') break;
    }
    return p->extended.end;
}

/* TVM writes these by itself, and so do we. */
static bool is_regenerated(const char *text, size_t length) {
    static const char *const starts[] = {
        "# from tvm.script import ",
        "# from tvm.tirx.layout import Axis",
        "# from typing import TypeVar",
        "# Metadata omitted. Use show_meta=True",
    };
    for (size_t i = 0; i < RX_COUNT(starts); i++) {
        size_t count = strlen(starts[i]);
        if (length >= count && memcmp(text, starts[i], count) == 0) return true;
    }
    return false;
}

static const rx_comment *next_comment(const rx_printer *p) {
    return p->comment < p->comment_end ? &p->program->comments.items[p->comment] : NULL;
}

static size_t comment_length(const char *text, rx_span span) {
    size_t length = span.end - span.start;
    while (length && is_space(text[length - 1])) length--;
    return length;
}

void rx_comments_before(rx_printer *p, uint32_t offset) {
    for (const rx_comment *next; (next = next_comment(p)) && next->span.start < offset;) {
        p->comment++;
        const char *text = p->program->text + next->span.start;
        size_t length = comment_length(text, next->span);
        if (is_regenerated(text, length)) continue;
        rx_doc_text(&p->doc, text, length);
        rx_line_plain(p);
    }
}

void rx_line_begin(rx_printer *p, uint32_t end) {
    if (end && next_comment(p)) rx_comments_before(p, statement_end(p, end));
}

void rx_line_end(rx_printer *p, uint32_t end) {
    rx_line_plain(p);
    const rx_comment *next = next_comment(p);
    if (!end || !next || next->own_line || p->page.overflowed) return;
    if (skip_spaces(p->program, statement_end(p, end)) != next->span.start) return;
    /* Written past the page's line, so that it never makes the statement break. */
    rx_buffer *page = &p->page.text;
    const char *text = p->program->text + next->span.start;
    page->length--;
    rx_write(page, "  ");
    rx_write_bytes(page, text, comment_length(text, next->span));
    rx_write_char(page, '\n');
    p->comment++;
}

uint32_t rx_block_end(const rx_printer *p, uint32_t header, uint32_t end) {
    const rx_program *program = p->program;
    uint32_t column = 0;
    while (column < header && is_space(program->text[header - column - 1])) column++;
    uint32_t at = end = skip_comment(program, skip_spaces(program, end));
    while (program->text[at] == '\n' && at < program->length) {
        uint32_t line = at + 1;
        at = skip_spaces(program, line);
        if (program->text[at] == '#' && at - line > column) at = end = skip_comment(program, at);
    }
    return end;
}

void rx_block_close(rx_printer *p, uint32_t header, uint32_t end, size_t start) {
    if (p->page.text.length == start) {
        rx_doc_ascii(&p->doc, "pass");
        rx_line_plain(p);
    }
    if (end && next_comment(p)) rx_comments_before(p, rx_block_end(p, header, end));
    p->level--;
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

/* Comments. A node of Relax holds its own. Those of a kernel or a Python member are taken by their
 * place in the text, as its statements are printed. */
#include "paste/paste.h"
#include "print/printer.h"

static const rx_node_comments *shown(const rx_printer *p, const rx_node_comments *comments) {
    static const rx_node_comments none = {0};
    return comments && !p->options.omits_comments ? comments : &none;
}

static void print_lines(rx_printer *p, const char *lines) {
    for (const char *end; lines && (end = strchr(lines, '\n')); lines = end + 1) {
        rx_write_bytes(&p->doc.text, lines, (size_t)(end - lines));
        rx_line_plain(p);
    }
}

/* Written past the page's last line, so that it never makes the statement break. */
static void print_beside(rx_printer *p, const char *comment, size_t length) {
    if (p->page.overflowed) return;
    rx_buffer *page = &p->page.text;
    page->length--;
    rx_write(page, "  ");
    rx_write_bytes(page, comment, length);
    rx_write_char(page, '\n');
}

void rx_print_above(rx_printer *p, const rx_node_comments *comments) {
    if (comments) print_lines(p, shown(p, comments)->above);
}

void rx_end_line(rx_printer *p, const rx_node_comments *comments) {
    rx_line_plain(p);
    const char *beside = shown(p, comments)->beside;
    if (beside) print_beside(p, beside, strlen(beside) - 1);
}

void rx_print_below(rx_printer *p, const rx_node_comments *comments) {
    if (comments) print_lines(p, shown(p, comments)->below);
}

void rx_print_comments_alone(rx_printer *p, const rx_node_comments *comments) {
    rx_print_above(p, comments);
    print_lines(p, shown(p, comments)->beside);
    rx_print_below(p, comments);
}

void rx_print_docstring(rx_printer *p, rx_span span) {
    if (rx_span_is_empty(span) || p->options.omits_comments) return;
    const char *at = p->program->text + span.start, *end = p->program->text + span.end;
    at += strcspn(at, "\"'");
    size_t quotes = end - at >= 6 && at[1] == at[0] && at[2] == at[0] ? 3 : 1;
    for (at += quotes, end -= quotes; at < end; at++) {
        const char *stop = memchr(at, '\n', (size_t)(end - at)), *next = stop ? stop : end;
        for (stop = next; stop > at && (stop[-1] == ' ' || stop[-1] == '\t');) stop--;
        at += strspn(at, " \t");
        if (at < stop) {
            rx_doc_ascii(&p->doc, "# ");
            rx_write_bytes(&p->doc.text, at, (size_t)(stop - at));
            rx_line_plain(p);
        }
        at = next;
    }
}

void rx_fill_empty_block(rx_printer *p, size_t start) {
    if (p->page.text.length != start) return;
    rx_doc_ascii(&p->doc, "pass");
    rx_line_plain(p);
}

static void write_indent(const rx_printer *p, rx_buffer *out) {
    for (uint32_t i = 0; i < p->level * RX_INDENT_COLUMNS; i++) rx_write_char(out, ' ');
}

static void write_lines(const rx_printer *p, rx_buffer *out, const char *lines) {
    for (const char *end; lines && (end = strchr(lines, '\n')); lines = end + 1) {
        write_indent(p, out);
        rx_write_bytes(out, lines, (size_t)(end - lines) + 1);
    }
}

rx_prelude rx_begin_prelude(rx_printer *p, const rx_function *function) {
    rx_prelude prelude = {.function = function};
    for (uint32_t i = 0; i < function->declaration_comments.count; i++) {
        const rx_declaration_comments *declaration = &function->declaration_comments.items[i];
        rx_map_put(&p->cx->scratch, &prelude.unclaimed, declaration->name, &declaration->comments);
    }
    return prelude;
}

static const rx_node_comments *claim(rx_printer *p, rx_prelude *prelude, const rx_name *name) {
    const rx_node_comments *comments = rx_map_get(&prelude->unclaimed, name);
    if (comments) rx_map_put(&p->cx->scratch, &prelude->unclaimed, name, NULL);
    return shown(p, comments);
}

void rx_write_declaration(rx_printer *p, rx_prelude *prelude, rx_buffer *out, const rx_name *name,
                          const char *value) {
    const rx_node_comments *comments = claim(p, prelude, name);
    write_lines(p, out, comments->above);
    write_indent(p, out);
    rx_write(out, name->text);
    rx_write(out, " = ");
    rx_write(out, value);
    if (comments->beside) rx_write(out, "  ");
    rx_write(out, comments->beside ? comments->beside : "\n");
}

void rx_write_unclaimed_comments(rx_printer *p, rx_prelude *prelude, rx_buffer *out) {
    for (uint32_t i = 0; i < prelude->function->declaration_comments.count; i++) {
        const rx_node_comments *comments =
            claim(p, prelude, prelude->function->declaration_comments.items[i].name);
        write_lines(p, out, comments->above);
        write_lines(p, out, comments->beside);
    }
}

/* TVM's printer notes where a kernel's implicit root block starts, and so does ours. */
static bool notes_root_block(const char *text, size_t length) {
    static const char *const notes[] = {"# with T.sblock(\"root\"):", "# with T.block(\"root\"):",
                                        "# with T.block(\"root\")", "# with Ts.sblock(\"root\"):"};
    for (size_t i = 0; i < RX_COUNT(notes); i++) {
        if (length == strlen(notes[i]) && memcmp(text, notes[i], length) == 0) return true;
    }
    return false;
}

void rx_comments_before(rx_printer *p, uint32_t offset) {
    for (const rx_comment *comment; (comment = rx_take_comment_before(&p->comments, offset));) {
        const char *text = p->comments.text + comment->span.start;
        size_t length = rx_comment_length(p->comments.text, comment);
        if (rx_is_generated_comment(text) || notes_root_block(text, length)) continue;
        rx_write_bytes(&p->doc.text, text, length);
        rx_line_plain(p);
    }
}

void rx_line_begin(rx_printer *p, uint32_t end) {
    if (end && rx_has_comments(&p->comments))
        rx_comments_before(p, rx_statement_end(&p->comments, end));
}

void rx_line_end(rx_printer *p, uint32_t end) {
    rx_line_plain(p);
    const rx_comment *comment = end ? rx_take_comment_beside(&p->comments, end) : NULL;
    if (comment)
        print_beside(p, p->comments.text + comment->span.start,
                     rx_comment_length(p->comments.text, comment));
}

void rx_block_close(rx_printer *p, uint32_t header, uint32_t end, size_t start) {
    rx_fill_empty_block(p, start);
    if (end && rx_has_comments(&p->comments))
        rx_comments_before(p, rx_block_end(p->comments.text, header, end));
    p->level--;
}

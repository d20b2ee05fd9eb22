/* Comments stay with their statements. They are taken in text order, by position. */
#include "paste/paste.h"
#include "print/printer.h"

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

static const rx_comment *next_comment(const rx_printer *p) {
    return p->comment < p->comment_end ? &p->program->comments.items[p->comment] : NULL;
}

static void write_comment(const rx_printer *p, rx_buffer *out, const rx_comment *comment) {
    const char *text = p->program->text + comment->span.start;
    size_t length = comment->span.end - comment->span.start;
    while (length && is_space(text[length - 1])) length--;
    /* TVM's printer notes a kernel's implicit root block, which has a new name like the others. */
    static const char old_root[] = "# with T.block(\"root\"):";
    if (length == strlen(old_root) && memcmp(text, old_root, length) == 0)
        rx_write(out, "# with T.sblock(\"root\"):");
    else
        rx_write_bytes(out, text, length);
}

/* The name that the line at `offset` declares, as `n = T.int64()` and `cls = Module` do. */
static const rx_name *declared_name(rx_printer *p, uint32_t offset) {
    const char *line = p->program->text + skip_spaces(p->program, offset);
    size_t length = strcspn(line, " =,:(#\n");
    const char *value = line + strcspn(line, "=:(#\n");
    if (!length || *value != '=') return NULL;
    value += 1 + strspn(value + 1, " ");
    const char *arguments = value + strcspn(value, "(#\n");
    bool is_symbol = strncmp(value, "T.", 2) == 0 && strncmp(arguments, "()", 2) == 0;
    bool is_alias = length == 3 && memcmp(line, "cls", 3) == 0 && *arguments != '(';
    return is_symbol || is_alias ? rx_intern_bytes(p->cx, line, length) : NULL;
}

/* The comments from the next one on that belong to one line of code: those above it, and the one on
 * it. Gives the offset of that line. */
static uint32_t find_run(const rx_printer *p, rx_comment_run *run) {
    const rx_program *program = p->program;
    const rx_comment *comments = program->comments.items;
    uint32_t index = p->comment, line = comments[index].span.start;
    while (line && program->text[line - 1] != '\n') line--;
    for (; index < p->comment_end && comments[index].span.start == skip_spaces(program, line);
         index++) {
        line = comments[index].span.end;
        line += (uint32_t)strspn(program->text + line, " \t\f\n");
    }
    if (index < p->comment_end && !comments[index].own_line &&
        !memchr(program->text + line, '\n', comments[index].span.start - line))
        index++;
    *run = (rx_comment_run){p->comment, index > p->comment ? index : p->comment + 1};
    return line;
}

/* Declarations are written last, so their comments wait. */
static bool wait_for_declaration(rx_printer *p, uint32_t *checked) {
    if (p->place < RX_IN_ATTRS || p->comment < *checked) return false;
    rx_comment_run run;
    const rx_name *name = declared_name(p, find_run(p, &run));
    *checked = run.end;
    if (!name || rx_map_get(&p->waiting_by_name, name)) return false;
    RX_PUSH(p->arena, p->waiting, RX_COPY(p->arena, &run, 1));
    rx_map_put(p->arena, &p->waiting_by_name, name, RX_LAST(p->waiting));
    p->comment = run.end;
    return true;
}

void rx_comments_before(rx_printer *p, uint32_t offset) {
    uint32_t checked = 0;
    for (const rx_comment *next; (next = next_comment(p)) && next->span.start < offset;) {
        if (wait_for_declaration(p, &checked)) continue;
        p->comment++;
        if (rx_is_generated_comment(p->program->text + next->span.start)) continue;
        write_comment(p, &p->doc.text, next);
        rx_line_plain(p);
    }
}

static void write_indent(const rx_printer *p, rx_buffer *lines) {
    for (uint32_t i = 0; i < p->level * RX_INDENT_COLUMNS; i++) rx_write_char(lines, ' ');
}

/* Leaves the last comment in the run if it may follow code on its line. */
static void write_run(const rx_printer *p, rx_buffer *lines, rx_comment_run *run, bool has_code) {
    for (; run->first < run->end; run->first++) {
        const rx_comment *comment = &p->program->comments.items[run->first];
        if (has_code && !comment->own_line) return;
        if (rx_is_generated_comment(p->program->text + comment->span.start)) continue;
        write_indent(p, lines);
        write_comment(p, lines, comment);
        rx_write_char(lines, '\n');
    }
}

void rx_write_declaration(rx_printer *p, rx_buffer *lines, const rx_name *name, const char *value) {
    rx_comment_run *run = rx_map_get(&p->waiting_by_name, name);
    if (run) write_run(p, lines, run, true);
    write_indent(p, lines);
    rx_write(lines, name->text);
    rx_write(lines, " = ");
    rx_write(lines, value);
    if (run && run->first < run->end) {
        rx_write(lines, "  ");
        write_comment(p, lines, &p->program->comments.items[run->first++]);
    }
    rx_write_char(lines, '\n');
}

void rx_write_unclaimed_comments(rx_printer *p, rx_buffer *lines) {
    for (uint32_t i = 0; i < p->waiting.count; i++) write_run(p, lines, p->waiting.items[i], false);
    p->waiting.count = 0;
    p->waiting_by_name = (rx_map){0};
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
    page->length--;
    rx_write(page, "  ");
    write_comment(p, page, next);
    rx_write_char(page, '\n');
    p->comment++;
}

uint32_t rx_end_with_comment(const rx_printer *p, uint32_t end) {
    return skip_comment(p->program, skip_spaces(p->program, end));
}

uint32_t rx_block_end(const rx_printer *p, uint32_t header, uint32_t end) {
    const rx_program *program = p->program;
    uint32_t column = 0;
    while (column < header && is_space(program->text[header - column - 1])) column++;
    uint32_t at = end = rx_end_with_comment(p, end);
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

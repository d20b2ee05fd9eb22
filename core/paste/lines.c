#include "paste/lines.h"

#include "paste/paste.h"

enum { NO_MARGIN = 0 };

/* A prompt of IPython stands where the lines that continue it have `...:`. */
static uint32_t skip_input_prompt(const char *text, uint32_t at) {
    if (!rx_starts_with(text + at, "In [")) return NO_MARGIN;
    at = rx_skip_word(text, rx_skip_blanks(text, at + 4));
    return rx_starts_with(text + at, "]:") ? at + 2 : NO_MARGIN;
}

/* `>>>` and `...` are one margin, and so are grep's `12:` and `13-`. */
static bool marks_match(char a, char b) {
    return a == b || (rx_is_one_of(a, ">.") && rx_is_one_of(b, ">.")) ||
           (rx_is_one_of(a, ":-") && rx_is_one_of(b, ":-"));
}

/* A log level such as `INFO`, or a commit's hash. */
static bool is_varying_word(const char *text, uint32_t start) {
    uint32_t capitals = start, digits = start;
    while (text[capitals] >= 'A' && text[capitals] <= 'Z') capitals++;
    while (rx_is_digit(text[digits]) || (text[digits] >= 'a' && text[digits] <= 'f')) digits++;
    return (capitals >= start + 4 && !rx_is_word(text[capitals])) ||
           (digits >= start + 7 && !rx_is_word(text[digits]));
}

/* The end of the margin. Numbers and padding vary from line to line, and so may words once a mark
 * or a number has shown that this is no line of code. */
static uint32_t match_margin(const char *text, rx_span margin, uint32_t at) {
    if (skip_input_prompt(text, at) && text[margin.end - 1] == ':')
        return skip_input_prompt(text, at);
    bool words_vary = false;
    for (uint32_t model = margin.start; (model = rx_skip_blanks(text, model)) < margin.end;) {
        at = rx_skip_blanks(text, at);
        if (is_varying_word(text, model) && is_varying_word(text, at) &&
            rx_skip_word(text, model) <= margin.end) {
            model = rx_skip_word(text, model);
            at = rx_skip_word(text, at);
            words_vary = true;
        } else if (rx_is_digit(text[model])) {
            if (!rx_is_digit(text[at])) return NO_MARGIN;
            while (rx_is_digit(text[model])) model++;
            while (rx_is_digit(text[at])) at++;
            words_vary = true;
        } else if (words_vary && rx_is_word(text[model]) && !(text[model] & 0x80) &&
                   rx_skip_word(text, model) < margin.end) {
            if (!rx_is_word(text[at])) return NO_MARGIN;
            model = rx_skip_word(text, model);
            at = rx_skip_word(text, at);
        } else {
            if (!marks_match(text[model], text[at])) return NO_MARGIN;
            words_vary |= text[model] == '[';
            model++;
            at++;
        }
    }
    bool splits_word = rx_is_word(text[at]) && rx_is_word(text[at - 1]) &&
                       !rx_is_word(text[margin.end]) && !rx_is_digit(text[at - 1]) &&
                       !(text[at - 1] & 0x80);
    return splits_word ? NO_MARGIN : at;
}

rx_paste_line rx_read_line(const rx_line_layout *layout, uint32_t start) {
    const char *text = layout->text;
    if (start > layout->length) start = layout->length;
    rx_paste_line line = {.start = start,
                          .content = start,
                          .end = rx_find_byte(text, (rx_span){start, layout->length}, '\n')};
    bool has_margin = true;
    if (layout->diff_drops) {
        has_margin = rx_is_one_of(text[start], " +->"); /* pytest points with `>` */
        line.content = text[start] == layout->diff_drops ? line.end : start + has_margin;
    } else if (!rx_span_is_empty(layout->margin)) {
        uint32_t end = match_margin(text, layout->margin, start);
        has_margin = end != NO_MARGIN;
        if (has_margin) line.content = end;
        if (layout->padded) line.column = line.content - start;
    }
    uint32_t column = line.column;
    for (line.code = line.content; rx_is_blank(text[line.code]); line.code++)
        column = rx_column_after(layout, column, text[line.code]);
    line.indent = has_margin ? (int32_t)column : -1;
    return line;
}

rx_paste_line rx_next_code_line(const rx_line_layout *layout, const rx_paste_line *line) {
    rx_paste_line next = rx_line_after(layout, line);
    while (next.start < layout->length && !rx_line_has_code(layout, &next))
        next = rx_line_after(layout, &next);
    return next;
}

static bool is_triple(const char *text) {
    return (text[0] == '"' || text[0] == '\'') && text[1] == text[0] && text[2] == text[0];
}

rx_line_shape rx_shape_of(const char *text, rx_span code, char triple) {
    rx_line_shape shape = {.triple = triple};
    for (uint32_t at = code.start; at < code.end; at++) {
        char c = text[at];
        if (is_triple(text + at) && (!shape.triple || shape.triple == c)) {
            shape.triple = (char)(shape.triple ? 0 : c);
            at += 2;
        } else if (shape.triple) {
            at += c == '\\';
        } else if (c == '#') {
            break;
        } else if (rx_opens_string(text, at)) {
            at = rx_find_closing_quote(text, (rx_span){at, code.end});
            if (at == code.end) c = text[at - 1];
        } else {
            shape.balance +=
                (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        }
        if (!rx_is_blank(c)) shape.last = c;
    }
    return shape;
}

bool rx_is_generated_comment(const char *comment) {
    static const char *const starts[] = {
        "# from tvm.script import ",
        "# from tvm.tirx.layout import Axis",
        "# import tvm\n",
        "# from typing import TypeVar",
        "# from __future__ import annotations",
        "# Metadata omitted.",
    };
    for (size_t i = 0; i < RX_COUNT(starts); i++) {
        if (rx_starts_with(comment, starts[i])) return true;
    }
    return false;
}

bool rx_is_printers_comment(const char *text, rx_span line) {
    uint32_t comment = rx_find(text, line, "# ");
    return comment < line.end && rx_is_generated_comment(text + comment);
}

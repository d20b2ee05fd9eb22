#include "syntax/comments.h"

static bool is_space(char c) { return c == ' ' || c == '\t' || c == '\f'; }

static uint32_t skip_spaces(const char *text, uint32_t offset) {
    while (is_space(text[offset])) offset++;
    return offset;
}

uint32_t rx_end_with_comment(const char *text, uint32_t end) {
    end = skip_spaces(text, end);
    return text[end] == '#' ? end + (uint32_t)strcspn(text + end, "\n") : end;
}

uint32_t rx_statement_end(rx_comment_cursor *cursor, uint32_t end) {
    if (cursor->extended.start == end) return cursor->extended.end;
    cursor->extended = (rx_span){end, end};
    for (uint32_t at = end;; at++) {
        at = rx_end_with_comment(cursor->text, at);
        char c = cursor->text[at];
        if (c == ')' || c == ']' || c == ':') cursor->extended.end = at + 1;
        if (c != ')' && c != ']' && c != ',' && c != '\n') return cursor->extended.end;
    }
}

uint32_t rx_block_end(const char *text, uint32_t header, uint32_t end) {
    uint32_t column = 0;
    while (column < header && is_space(text[header - column - 1])) column++;
    uint32_t at = end = rx_end_with_comment(text, end);
    while (text[at] == '\n') {
        uint32_t line = at + 1;
        at = skip_spaces(text, line);
        if (text[at] == '#' && at - line > column) at = end = rx_end_with_comment(text, at);
    }
    return end;
}

const rx_comment *rx_take_comment_before(rx_comment_cursor *cursor, uint32_t offset) {
    return rx_has_comments(cursor) && cursor->next->span.start < offset ? cursor->next++ : NULL;
}

const rx_comment *rx_take_comment_beside(rx_comment_cursor *cursor, uint32_t end) {
    bool is_beside =
        rx_has_comments(cursor) && !cursor->next->own_line &&
        cursor->next->span.start == skip_spaces(cursor->text, rx_statement_end(cursor, end));
    return is_beside ? cursor->next++ : NULL;
}

uint32_t rx_comment_length(const char *text, const rx_comment *comment) {
    uint32_t end = comment->span.end;
    while (end > comment->span.start && is_space(text[end - 1])) end--;
    return end - comment->span.start;
}

uint32_t rx_first_comment_past(const rx_comments *comments, uint32_t offset) {
    uint32_t low = 0, high = comments->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (comments->items[middle].span.end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

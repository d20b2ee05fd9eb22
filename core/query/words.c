#include "query/words.h"

static rx_word scan_string(const char *text, rx_span rest) {
    char quote = text[rest.start];
    uint32_t at = rest.start;
    bool triple = rest.end - at >= 3 && text[at + 1] == quote && text[at + 2] == quote;
    uint32_t needed = triple ? 3 : 1, seen = 0;
    for (at += needed; at < rest.end && (triple || text[at] != '\n'); at++) {
        seen = text[at] == quote ? seen + 1 : 0;
        if (seen == needed) return (rx_word){RX_W_STRING, {rest.start, at + 1}};
        if (text[at] == '\\' && at + 1 < rest.end) at++;
    }
    return (rx_word){RX_W_OPEN_STRING, {rest.start, at}};
}

rx_word rx_next_word(const char *text, rx_span *rest) {
    while (rest->start < rest->end && rx_is_blank(text[rest->start])) rest->start++;
    if (rest->start >= rest->end) return (rx_word){RX_W_END, rx_span_at(rest->end)};
    char first = text[rest->start];
    rx_word word = {first == '\n' ? RX_W_NEWLINE : RX_W_MARK, {rest->start, rest->start + 1}};
    if (first == '"' || first == '\'') {
        word = scan_string(text, *rest);
    } else if (first == '#') {
        word.kind = RX_W_COMMENT;
        while (word.span.end < rest->end && text[word.span.end] != '\n') word.span.end++;
    } else if (rx_is_word(first)) {
        word.kind = RX_W_WORD;
        while (word.span.end < rest->end && rx_is_word(text[word.span.end])) word.span.end++;
    }
    rest->start = word.span.end;
    return word;
}

bool rx_text_is(const char *text, rx_span span, const char *word) {
    size_t length = rx_span_length(span);
    return strlen(word) == length && memcmp(text + span.start, word, length) == 0;
}

const char *rx_text_copy(rx_arena *arena, const char *text, rx_span span) {
    rx_buffer copy = {.arena = arena};
    rx_write_bytes(&copy, text + span.start, rx_span_length(span));
    return rx_buffer_text(&copy);
}

const char *rx_text_excerpt(rx_arena *arena, const char *text, rx_span span, size_t limit) {
    rx_buffer out = {.arena = arena};
    for (uint32_t at = span.start; at < span.end; at++) {
        bool starts_character = (text[at] & 0xC0) != 0x80;
        if (out.length >= limit && starts_character) {
            rx_write(&out, "...");
            break;
        }
        if (text[at] == '\n') {
            rx_write_char(&out, ' ');
            at = rx_skip_blanks(text, at + 1) - 1;
        } else {
            rx_write_char(&out, text[at]);
        }
    }
    return rx_buffer_text(&out);
}

uint32_t rx_word_start(const char *text, uint32_t offset) {
    while (offset && rx_is_word(text[offset - 1])) offset--;
    return offset;
}

uint32_t rx_path_start(const char *text, uint32_t offset) {
    while (offset && (rx_is_word(text[offset - 1]) || text[offset - 1] == '.')) offset--;
    return offset;
}

uint32_t rx_path_end(const char *text, uint32_t offset) {
    while (rx_is_word(text[offset]) || text[offset] == '.') offset++;
    return offset;
}

uint32_t rx_indentation(const char *text, uint32_t offset) {
    uint32_t start = rx_line_start(text, offset);
    return rx_skip_blanks(text, start) - start;
}

uint32_t rx_item_end(const char *text, rx_span rest) {
    uint32_t depth = 0;
    for (;;) {
        rx_word word = rx_next_word(text, &rest);
        char c = text[word.span.start];
        if (word.kind == RX_W_END || (depth == 0 && (c == ',' || rx_is_closer(c))))
            return word.span.start;
        depth += rx_is_opener(c);
        depth -= rx_is_closer(c);
    }
}

const char *rx_next_listed(rx_arena *arena, const char **list) {
    uint32_t length = (uint32_t)strcspn(*list, " ");
    const char *word = rx_text_copy(arena, *list, (rx_span){0, length});
    *list += length + ((*list)[length] == ' ');
    return word;
}

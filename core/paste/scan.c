#include "paste/scan.h"

bool rx_starts_with(const char *text, const char *prefix) {
    while (*prefix && *text == *prefix) text++, prefix++;
    return !*prefix;
}

bool rx_starts_with_word(const char *text, const char *word) {
    return rx_starts_with(text, word) && !rx_is_word(text[strlen(word)]);
}

bool rx_lists_bytes(const char *list, const char *word, size_t length) {
    for (const char *end = list; *list; list = end + (*end == ' ')) {
        for (end = list; *end && *end != ' ';) end++;
        if ((size_t)(end - list) == length && memcmp(list, word, length) == 0) return true;
    }
    return false;
}

uint32_t rx_skip_blanks(const char *text, uint32_t at) {
    while (rx_is_blank(text[at])) at++;
    return at;
}

uint32_t rx_skip_word(const char *text, uint32_t at) {
    while (rx_is_word(text[at])) at++;
    return at;
}

uint32_t rx_line_start(const char *text, uint32_t at) {
    while (at && text[at - 1] != '\n') at--;
    return at;
}

uint32_t rx_find_byte(const char *text, rx_span within, char byte) {
    if (within.start >= within.end) return within.end;
    const char *found = memchr(text + within.start, byte, rx_span_length(within));
    return found ? (uint32_t)(found - text) : within.end;
}

uint32_t rx_find(const char *text, rx_span within, const char *wanted) {
    for (;; within.start++) {
        within.start = rx_find_byte(text, within, wanted[0]);
        if (within.start == within.end || rx_starts_with(text + within.start, wanted))
            return within.start;
    }
}

uint32_t rx_find_closing_quote(const char *text, rx_span within) {
    for (uint32_t at = within.start + 1; at < within.end; at += text[at] == '\\' ? 2 : 1) {
        if (text[at] == text[within.start]) return at;
    }
    return within.end;
}

bool rx_opens_string(const char *text, uint32_t at) {
    if (text[at] != '"' && text[at] != '\'') return false;
    if (text[at] == '"' || !at || !rx_is_word(text[at - 1])) return true;
    return rx_is_one_of(text[at - 1], "bfru") && (at == 1 || !rx_is_word(text[at - 2]));
}

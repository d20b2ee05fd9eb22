/* Small searches in a text that is followed by a NUL. */
#ifndef RX_PASTE_SCAN_H
#define RX_PASTE_SCAN_H
#include <string.h>

#include "support/ascii.h"
#include "support/span.h"

static inline bool rx_is_blank(char c) { return c == ' ' || c == '\t'; }

static inline bool rx_is_word(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || rx_is_digit(c) || c == '_' || (c & 0x80);
}

static inline bool rx_is_one_of(char c, const char *set) { return c && strchr(set, c); }

bool rx_starts_with(const char *text, const char *prefix);
/* The same, where no letter follows. */
bool rx_starts_with_word(const char *text, const char *word);
/* Whether a list such as "if else def" has the `length` bytes at `word` as one of its words. */
bool rx_lists_bytes(const char *list, const char *word, size_t length);

static inline bool rx_is_listed(const char *list, const char *word) {
    return rx_lists_bytes(list, word, strlen(word));
}

uint32_t rx_skip_blanks(const char *text, uint32_t at);
uint32_t rx_skip_word(const char *text, uint32_t at);
uint32_t rx_line_start(const char *text, uint32_t at);

/* These give `within.end` if they find nothing. */
uint32_t rx_find_byte(const char *text, rx_span within, char byte);
uint32_t rx_find(const char *text, rx_span within, const char *wanted);

static inline bool rx_contains(const char *text, rx_span within, const char *wanted) {
    return rx_find(text, within, wanted) < within.end;
}

/* The quote that closes the one at `within.start`. */
uint32_t rx_find_closing_quote(const char *text, rx_span within);

/* TVM marks a place with a line of carets below it. 0 unless `code` is the start of one. */
static inline uint32_t rx_underline_length(const char *code) {
    size_t length = *code == '^' ? strspn(code, "^ ") : 0;
    return code[length] == '\n' || !code[length] ? (uint32_t)length : 0;
}

/* Whether the quote at `at` opens a string, and is no apostrophe. */
bool rx_opens_string(const char *text, uint32_t at);

#endif

/* The clean text as words and lines, for what the IR does not hold: a line may be half typed. */
#ifndef RX_QUERY_WORDS_H
#define RX_QUERY_WORDS_H
#include "paste/scan.h"
#include "support/buffer.h"

typedef enum {
    RX_W_END,
    RX_W_WORD, /* a name, a keyword or digits */
    RX_W_STRING,
    RX_W_OPEN_STRING, /* its line or the scanned text ends first */
    RX_W_COMMENT,
    RX_W_NEWLINE,
    RX_W_MARK, /* any other character */
} rx_word_kind;

typedef struct {
    rx_word_kind kind;
    rx_span span;
} rx_word;

/* Takes the next word off the front of `rest`. */
rx_word rx_next_word(const char *text, rx_span *rest);

static inline bool rx_is_opener(char c) { return c == '(' || c == '[' || c == '{'; }
static inline bool rx_is_closer(char c) { return c == ')' || c == ']' || c == '}'; }

bool rx_text_is(const char *text, rx_span span, const char *word);
const char *rx_text_copy(rx_arena *arena, const char *text, rx_span span);
/* On one line, and cut with "..." after `limit` bytes. */
const char *rx_text_excerpt(rx_arena *arena, const char *text, rx_span span, size_t limit);

/* Where the word, or the dotted name such as `R.nn.re`, that ends at `offset` starts. */
uint32_t rx_word_start(const char *text, uint32_t offset);
uint32_t rx_path_start(const char *text, uint32_t offset);
uint32_t rx_path_end(const char *text, uint32_t offset);

/* Of the line that holds `offset`. */
uint32_t rx_indentation(const char *text, uint32_t offset);

/* Where the item of a bracketed list that starts `rest` ends: at its comma or the closing bracket.
 */
uint32_t rx_item_end(const char *text, rx_span rest);

/* Takes the first word off a list such as "if else def". It is empty at the end of the list. */
const char *rx_next_listed(rx_arena *arena, const char **list);

#endif

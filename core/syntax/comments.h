/* Which comments belong to which statement. They are taken in text order, as the statements are
 * gone through. */
#ifndef RX_SYNTAX_COMMENTS_H
#define RX_SYNTAX_COMMENTS_H
#include "support/comment.h"

typedef struct {
    const char *text; /* ends in a NUL */
    const rx_comment *next, *end;
    rx_span extended; /* the last statement's end, without and with its brackets */
} rx_comment_cursor;

static inline bool rx_has_comments(const rx_comment_cursor *cursor) {
    return cursor->next != cursor->end;
}

/* Each takes the next comment, or gives NULL if that is not one of its kind. */
const rx_comment *rx_take_comment_before(rx_comment_cursor *cursor, uint32_t offset);
/* The one that follows a statement on its last line. */
const rx_comment *rx_take_comment_beside(rx_comment_cursor *cursor, uint32_t end);

/* `end` with the closing brackets and the header's colon that follow it. */
uint32_t rx_statement_end(rx_comment_cursor *cursor, uint32_t end);
/* Past the comment that follows `end` on its line, if there is one. */
uint32_t rx_end_with_comment(const char *text, uint32_t end);
/* Where a block ends, with the comments after it that are indented deeper than its header. */
uint32_t rx_block_end(const char *text, uint32_t header, uint32_t end);

/* The index of the first comment that ends after `offset`, or their count. */
uint32_t rx_first_comment_past(const rx_comments *comments, uint32_t offset);

/* Without the blanks at its end. */
uint32_t rx_comment_length(const char *text, const rx_comment *comment);

#endif

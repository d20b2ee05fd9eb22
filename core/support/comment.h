/* The comments of a text, by position. */
#ifndef RX_SUPPORT_COMMENT_H
#define RX_SUPPORT_COMMENT_H
#include "support/span.h"
#include "support/vec.h"

typedef struct {
    rx_span span;  /* from the `#` to the end of the line */
    bool own_line; /* no code stands before it */
} rx_comment;

typedef RX_VEC(rx_comment) rx_comments;

typedef struct {
    const rx_comment *first, *end;
} rx_comment_range;

#endif

/* What is being typed at a cursor, read from the text before it. */
#ifndef RX_QUERY_CURSOR_H
#define RX_QUERY_CURSOR_H
#include "query/place.h"
#include "query/query.h"

typedef struct {
    rx_span callee;   /* the dotted name before the bracket; empty if there is none */
    uint32_t bracket; /* its offset */
    uint32_t commas;
    uint32_t argument; /* where the one at the cursor starts: after the bracket or a comma */
    rx_span keyword;   /* of that argument; empty if it has none */
    bool follows_keyword;
} rx_open_bracket;

typedef struct {
    rx_place place;
    RX_VEC(rx_open_bracket) brackets; /* those around the cursor, the innermost last */
    bool in_comment, in_string;
    bool starts_argument;  /* nothing of it has been typed but the word at the cursor */
    bool starts_statement; /* at most one word of it has been typed */
} rx_cursor;

rx_cursor rx_cursor_at(const rx_query *q, uint32_t offset);

/* The index of the parameter that the cursor's argument is for, or -1. */
int rx_active_parameter(const rx_query *q, const rx_op *op, const rx_open_bracket *call);

#endif

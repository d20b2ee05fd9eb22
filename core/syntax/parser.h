/* Text to tree. The parser reports each syntax error once and goes on. */
#ifndef RX_SYNTAX_PARSER_H
#define RX_SYNTAX_PARSER_H
#include "syntax/lexer.h"

/* Parses the statements in `span` of `text` into a BLOCK, and appends their comments. `text` is
 * UTF-8 with LF line ends and is followed by a NUL somewhere at or after the span's end. */
rx_node *rx_parse(rx_context *cx, const char *text, rx_span span, rx_comments *comments);

/* Whether `span` of `text` is `string` itself between two quotes. It is not if the string has
 * escapes, or came there through an alias. */
bool rx_is_quoted_at(const char *text, rx_span span, const rx_name *string);

/* Parses the string that `span` stands for as one expression, as in `"n * 2"`. Spans point inside
 * the quotes if it is quoted there, and are empty at its start if not. On failure it reports
 * nothing and gives NULL. */
rx_node *rx_parse_quoted(rx_context *cx, const char *text, rx_span span, const rx_name *string);

/* Whether the text is a name to Python, and no keyword. */
bool rx_is_identifier(rx_context *cx, const rx_name *text);

/* The tree of a REPEATED node. */
const rx_node *rx_repeated_tree(rx_context *cx, const char *text, const rx_node *node);

/* Shows `visit` the lexer at each token of the statements in `span`, and at each line's end. */
typedef void (*rx_token_visitor)(void *state, const rx_lexer *lexer);
void rx_visit_tokens(rx_context *cx, const char *text, rx_span span, rx_token_visitor visit,
                     void *state);

/* How an operator is written. */
const char *rx_operator_text(rx_operator op);

#endif

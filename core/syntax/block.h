/* Statements and blocks. Between statements the token is a NEWLINE, and the lexer stands at the
 * first token of the next line. */
#ifndef RX_SYNTAX_BLOCK_H
#define RX_SYNTAX_BLOCK_H
#include "syntax/state.h"

typedef struct {
    rx_children statements;
    rx_node_kind owner;    /* RX_N_BLOCK at the top level */
    int32_t outer, indent; /* of the header, and of the statements */
    int32_t stray;         /* the wrong indentation that was last reported */
    uint32_t first_line;
} rx_open_suite;

static inline int32_t rx_next_indent(const rx_parser *p) {
    return p->stopped ? RX_NO_LINE : p->lexer.indent;
}

static inline rx_token rx_peek(const rx_parser *p) {
    rx_lexer ahead = p->lexer;
    ahead.comments = NULL;
    rx_lex(&ahead);
    return ahead.token;
}

static inline bool rx_starts_definition(rx_token token) {
    return token.kind == RX_T_DEF || token.kind == RX_T_CLASS ||
           (token.kind == RX_T_OPERATOR && token.op == RX_OP_MATMUL);
}

static inline bool rx_starts_branch(rx_token token) {
    return token.kind == RX_T_ELSE || token.kind == RX_T_ELIF;
}

/* compound.c */
void rx_skip_to_line_end(rx_parser *p, uint32_t end);
void rx_append(rx_children *children, rx_node *child);
/* False at the limit. Either way, the caller lowers `p->blocks` afterwards. */
bool rx_enter_block(rx_parser *p);
/* These give the last statement of the line, and append the others. */
rx_node *rx_parse_simple_line(rx_parser *p, rx_children *statements, int32_t indent);
rx_node *rx_parse_statement(rx_parser *p, rx_open_suite *b, int32_t indent);

/* verbatim.c. Passes over the method at the current token if it is ordinary Python, which may hold
 * anything. NULL if it is not, or if its brackets or quotes are left open. */
rx_node *rx_parse_verbatim(rx_parser *p, rx_node *decorators, int32_t indent);

/* block.c. The block after the colon of a header that is indented by `indent`. */
rx_node *rx_parse_suite(rx_parser *p, rx_node *owner, int32_t indent);

#endif

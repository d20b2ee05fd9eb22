/* What the files of the parser share. A rule that meets an error reports it and sets the token to
 * RX_T_FAILED; the rules above it then return at once, and the statement recovers. */
#ifndef RX_SYNTAX_STATE_H
#define RX_SYNTAX_STATE_H
#include "support/bounds.h"
#include "support/diag.h"
#include "syntax/lexer.h"

/* One physical line, as recovery sees it. */
typedef struct {
    rx_token first;
    uint8_t second, last; /* rx_token_kind */
    int32_t balance;      /* opening brackets less closing ones */
    bool assigns;         /* it has `=` outside brackets */
    bool opens_text;      /* with triple quotes that nothing closes */
    uint32_t end, next;   /* its line break, and the first token of the next line */
    int32_t next_indent;
} rx_line;

typedef struct {
    rx_lexer lexer;
    rx_context *cx;
    uint32_t blocks;         /* around the statement */
    uint32_t recursion;      /* of expressions */
    uint32_t functions;      /* around the statement */
    rx_span opener;          /* the innermost open bracket; empty outside all */
    bool has_bases;          /* the class that is being read */
    bool quiet;              /* errors fail without a report */
    bool stopped;            /* by a limit */
    bool is_cut;             /* the text ends in a broken statement, or in a header */
    bool shares_annotations; /* in a function whose tree is not passed through */
    rx_map annotations;      /* the texts that were parsed */
    uint32_t failed_at;
    rx_diag *last_error, *indent_error;
    /* An unclosed bracket has made the parser read this far in vain. */
    uint32_t overshoot;
    rx_line surveyed; /* the last one */
} rx_parser;

typedef struct {
    rx_node *parent, *last;
} rx_children;

static inline bool rx_at(const rx_parser *p, rx_token_kind kind) {
    return p->lexer.token.kind == kind;
}

static inline bool rx_at_operator(const rx_parser *p, rx_operator op) {
    return rx_at(p, RX_T_OPERATOR) && p->lexer.token.op == op;
}

static inline bool rx_failed(const rx_parser *p) { return rx_at(p, RX_T_FAILED); }

static inline uint32_t rx_here(const rx_parser *p) { return p->lexer.token.span.start; }

static inline bool rx_accept(rx_parser *p, rx_token_kind kind) {
    if (!rx_at(p, kind)) return false;
    rx_lex(&p->lexer);
    return true;
}

static inline rx_node *rx_new_node(rx_parser *p, rx_node_kind kind, rx_span span) {
    rx_node *node = rx_alloc(&p->cx->arena, sizeof *node);
    *node = (rx_node){.kind = (uint8_t)kind, .span = span};
    return node;
}

static inline rx_children rx_open_node(rx_parser *p, rx_node_kind kind, uint32_t start) {
    return (rx_children){rx_new_node(p, kind, rx_span_at(start)), NULL};
}

static inline void rx_add_child(rx_children *children, rx_node *child) {
    *(children->last ? &children->last->next : &children->parent->first) = child;
    children->last = child;
    if (child->height >= children->parent->height) children->parent->height = child->height + 1;
}

/* Ends the node after the last token that was read. */
static inline rx_node *rx_close_node(rx_parser *p, rx_children children) {
    if (p->lexer.previous_end > children.parent->span.start)
        children.parent->span.end = p->lexer.previous_end;
    return children.parent;
}

/* expression.c */
rx_node *rx_absent(rx_parser *p);
rx_node *rx_parse_name(rx_parser *p, const char *expected);
rx_node *rx_parse_expression(rx_parser *p);
/* One expression, or a tuple without parentheses. */
rx_node *rx_parse_expressions(rx_parser *p);
/* The same before the `in` of a loop. */
rx_node *rx_parse_loop_target(rx_parser *p);
/* From the opening bracket on. */
void rx_parse_arguments(rx_parser *p, rx_children *call);
rx_node *rx_parse_parameters(rx_parser *p);
bool rx_starts_expression(const rx_token *token);
void rx_check_target(rx_parser *p, const rx_node *target);

/* repeat.c. An expression where an annotation may stand. */
rx_node *rx_parse_annotation(rx_parser *p);

/* statement.c. A rule reads one logical line, or a header up to its colon. */
typedef rx_children rx_rule(rx_parser *p);
rx_rule rx_parse_simple, rx_parse_decorator, rx_parse_header;

/* block.c */
rx_node *rx_parse_top_level(rx_parser *p);

/* recover.c */
rx_line rx_survey_line(rx_parser *p, uint32_t start);
/* Whether the line reads as the inside of brackets rather than as a statement. */
bool rx_line_is_fragment(rx_parser *p, const rx_line *line);
/* The last line of the statement at `start`, judged by layout, since its brackets may be wrong. */
rx_line rx_statement_last_line(rx_parser *p, uint32_t start, int32_t indent, bool is_header);
/* The end of an inner line that opens a bracket which neither it nor a deeper line closes, or else
 * of the statement. */
uint32_t rx_unclosed_line_end(rx_parser *p, rx_span statement);
rx_node *rx_name_node(rx_parser *p, const rx_token *token);
/* Stands for the statement in `span`. RX_F_INCOMPLETE says that it was no plain assignment. */
rx_node *rx_salvage_statement(rx_parser *p, rx_span span);
/* All the children but the block, and for a definition but the decorators. */
rx_children rx_salvage_header(rx_parser *p, rx_node_kind kind, rx_span span);

/* errors.c. Those that give a diagnostic give NULL if they kept silent. */
RX_PRINTF(3) rx_diag *rx_syntax_error(rx_parser *p, rx_span span, const char *format, ...);
RX_PRINTF(3) rx_diag *rx_fail(rx_parser *p, rx_span span, const char *format, ...);
void rx_fail_expecting(rx_parser *p, const char *expected);
void rx_fail_in_brackets(rx_parser *p);
void rx_fail_limit(rx_parser *p, const char *what, int limit);
rx_span rx_character_before(const rx_parser *p, uint32_t end);
void rx_syntax_help(rx_parser *p, rx_diag *diag, const char *help);
/* Reports the line whose first token is at `start`, and offers to indent it by `wanted`. */
void rx_report_indent(rx_parser *p, uint32_t start, int32_t wanted, const char *message);

#endif

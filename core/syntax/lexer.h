/* Tokens on demand. The lexer reports nothing and is cheap to copy, so the parser can look ahead.
 */
#ifndef RX_SYNTAX_LEXER_H
#define RX_SYNTAX_LEXER_H
#include "syntax/tree.h"

typedef enum {
    RX_T_BAD,     /* a character that Python does not have */
    RX_T_FAILED,  /* set by the parser after an error; it matches nothing, so every rule returns */
    RX_T_END,     /* of the text, inside brackets */
    RX_T_NEWLINE, /* or the end of the text, outside brackets */
    RX_T_NAME,
    RX_T_NUMBER,
    RX_T_STRING,
    RX_T_OPEN_STRING, /* never closed; it runs to the end of its line */
    RX_T_OPEN_PAREN,
    RX_T_OPEN_SQUARE,
    RX_T_OPEN_CURLY,
    RX_T_CLOSE_PAREN,
    RX_T_CLOSE_SQUARE,
    RX_T_CLOSE_CURLY,
    RX_T_COMMA,
    RX_T_COLON,
    RX_T_SEMICOLON,
    RX_T_DOT,
    RX_T_ELLIPSIS,
    RX_T_ARROW,
    RX_T_EQUALS,
    RX_T_OPERATOR,  /* .op; also `and`, `or`, `not`, `in`, `is` and a decorator's `@` */
    RX_T_AUGMENTED, /* .op */
    RX_T_TRUE,
    RX_T_FALSE,
    RX_T_NONE,
    RX_T_LAMBDA,
    RX_T_AS,
    RX_T_SUSPEND, /* yield, await */
    RX_T_IF,
    RX_T_ELSE,
    RX_T_FOR,
    /* These stand only at the start of a statement. */
    RX_T_ELIF,
    RX_T_WHILE,
    RX_T_WITH,
    RX_T_DEF,
    RX_T_CLASS,
    RX_T_UNSUPPORTED, /* try, except, finally, async */
    RX_T_RETURN,
    RX_T_ASSERT,
    RX_T_SIMPLE, /* the keyword of an RX_N_SIMPLE */
    RX_T_IMPORT,
    RX_T_FROM,
} rx_token_kind;

typedef struct {
    uint8_t kind; /* rx_token_kind */
    uint8_t op;   /* rx_operator, or RX_OP_NONE */
    bool plain;   /* a string with one pair of quotes, no prefix and no escape */
    rx_span span;
    const rx_name *name; /* of a name or keyword */
} rx_token;

/* Remembers a word of up to eight bytes, which spares most names the keyword and intern tables. */
typedef struct {
    uint64_t bytes;
    const rx_name *name;
    uint8_t kind, op;
} rx_cached_word;

enum { RX_NO_LINE = -1 };

typedef struct {
    rx_context *cx;
    const char *text;
    uint32_t at, end;
    rx_token token;
    uint32_t previous_end; /* of the token before */
    uint32_t depth;        /* inside brackets, line breaks are spaces */
    /* After a NEWLINE, `at` is the first token of the next line of code and this is its column, or
     * RX_NO_LINE. */
    int32_t indent;
    rx_comments *comments; /* or NULL */
    rx_cached_word *words; /* zeroed; word_mask + 1 of them */
    uint32_t word_mask;
    uint32_t *unclosed_triples; /* for ''' and """: an `end` that a search has reached in vain */
} rx_lexer;

void rx_lex(rx_lexer *lexer);

/* Reads the token at `offset`, outside all brackets. */
static inline void rx_lex_from(rx_lexer *lexer, uint32_t offset) {
    lexer->at = offset;
    lexer->depth = 0;
    rx_lex(lexer);
}

/* Acts as if a line had just ended before `offset`. */
void rx_lex_line_break(rx_lexer *lexer, uint32_t offset);

static inline bool rx_token_opens(unsigned kind) {
    return kind >= RX_T_OPEN_PAREN && kind <= RX_T_OPEN_CURLY;
}

static inline bool rx_token_closes(unsigned kind) {
    return kind >= RX_T_CLOSE_PAREN && kind <= RX_T_CLOSE_CURLY;
}

#endif

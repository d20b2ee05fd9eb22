#include "syntax/parser.h"

#include "syntax/state.h"

enum { REMEMBERED_WORDS = 256 };

static rx_parser start_parser(rx_context *cx, const char *text, rx_span span, rx_cached_word *words,
                              uint32_t word_count, uint32_t *unclosed_triples) {
    return (rx_parser){.cx = cx,
                       .lexer = {.cx = cx,
                                 .text = text,
                                 .at = span.start,
                                 .end = span.end,
                                 .words = words,
                                 .word_mask = word_count - 1,
                                 .unclosed_triples = unclosed_triples}};
}

rx_node *rx_parse(rx_context *cx, const char *text, rx_span span, rx_comments *comments) {
    rx_cached_word words[REMEMBERED_WORDS];
    uint32_t unclosed_triples[2] = {0, 0};
    uint32_t word_count = rx_span_length(span) < REMEMBERED_WORDS ? 1 : REMEMBERED_WORDS;
    memset(words, 0, word_count * sizeof *words);
    rx_parser p = start_parser(cx, text, span, words, word_count, unclosed_triples);
    p.lexer.comments = comments;
    rx_lex_line_break(&p.lexer, span.start);
    return rx_parse_top_level(&p);
}

static void move_spans(rx_node *node, rx_span span) {
    for (; node; node = node->next) {
        node->span = span;
        move_spans(rx_first(node), span);
    }
}

bool rx_is_quoted_at(const char *text, rx_span span, const rx_name *string) {
    return rx_span_length(span) == string->length + 2 &&
           memcmp(text + span.start + 1, string->text, string->length) == 0;
}

rx_node *rx_parse_quoted(rx_context *cx, const char *text, rx_span span, const rx_name *string) {
    bool is_in_place = rx_is_quoted_at(text, span, string);
    rx_span content =
        is_in_place ? (rx_span){span.start + 1, span.end - 1} : (rx_span){0, string->length};
    rx_cached_word word = {0};
    uint32_t unclosed_triples[2] = {0, 0};
    rx_parser p =
        start_parser(cx, is_in_place ? text : string->text, content, &word, 1, unclosed_triples);
    p.quiet = true;
    p.lexer.depth = 1;
    rx_lex(&p.lexer);
    rx_node *node = rx_parse_expressions(&p);
    if (!rx_at(&p, RX_T_END)) return NULL;
    if (!is_in_place) move_spans(node, rx_span_at(span.start));
    return node;
}

bool rx_is_identifier(rx_context *cx, const rx_name *text) {
    const rx_node *tree = rx_parse_quoted(cx, "", (rx_span){0}, text);
    return tree && tree->kind == RX_N_NAME && tree->name == text;
}

void rx_visit_tokens(rx_context *cx, const char *text, rx_span span, rx_token_visitor visit,
                     void *state) {
    rx_cached_word word = {0};
    uint32_t unclosed_triples[2] = {0, 0};
    rx_lexer lexer = start_parser(cx, text, span, &word, 1, unclosed_triples).lexer;
    do {
        rx_lex(&lexer);
        visit(state, &lexer);
    } while (lexer.token.kind != RX_T_END &&
             (lexer.token.kind != RX_T_NEWLINE || lexer.indent != RX_NO_LINE));
}

const char *rx_operator_text(rx_operator op) {
    static const char texts[RX_OP_INVERT + 1][7] = {
        "",   "+",      "-",  "*",      "/",   "//", "%",   "**", "@",  "<<",
        ">>", "&",      "|",  "^",      "<",   "<=", ">",   ">=", "==", "!=",
        "in", "not in", "is", "is not", "and", "or", "not", "-",  "+",  "~",
    };
    return texts[op];
}

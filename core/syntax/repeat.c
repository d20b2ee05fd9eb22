/* A printed model repeats a few annotations thousands of times, and they are half of its text. Each
 * is parsed once. */
#include "support/bytes.h"
#include "syntax/parser.h"
#include "syntax/state.h"

enum { LONGEST_REPEAT = 400 };

static bool ends_annotation(const char *next) {
    return *next == ',' || *next == ')' || (next[0] == ' ' && next[1] == '=' && next[2] == ' ');
}

/* The end of `A.B(...)` at the token, if it is on one line and nothing continues it; else 0. One
 * that quotes a dimension is left out, since the checker needs its tree every time. */
static uint32_t find_end(const rx_lexer *lexer) {
    const char *text = lexer->text;
    uint32_t at = lexer->token.span.end,
             stop = lexer->end - at > LONGEST_REPEAT ? at + LONGEST_REPEAT : lexer->end;
    if (lexer->token.kind != RX_T_NAME || text[at] != '.' || text[at + 1] < 'A' ||
        text[at + 1] > 'Z')
        return 0;
    for (uint32_t depth = 0; at < stop; at += RX_CHUNK_BYTES) {
        rx_chunk chunk = rx_load_chunk(text + at, stop - at);
        uint32_t marks = rx_chunk_bits((chunk == '(') | (chunk == ')') | (chunk == '\n') |
                                       (chunk == '#') | (chunk == '"'));
        for (; marks; marks &= marks - 1) {
            uint32_t mark = at + (uint32_t)__builtin_ctz(marks);
            if (text[mark] == '"') {
                if (depth > 1 && (text[mark - 1] == '(' || text[mark - 1] == ' ')) return 0;
                continue;
            }
            if (text[mark] == '(')
                depth++;
            else if (text[mark] != ')' || !depth)
                return 0;
            else if (--depth == 0)
                return ends_annotation(text + mark + 1) ? mark + 1 : 0;
        }
    }
    return 0;
}

rx_node *rx_parse_annotation(rx_parser *p) {
    uint32_t start = rx_here(p), end = p->shares_annotations ? find_end(&p->lexer) : 0;
    if (!end) return rx_parse_expression(p);
    const rx_name *text = rx_intern_bytes(p->cx, p->lexer.text + start, end - start);
    rx_node *tree = NULL;
    if (rx_map_get(&p->annotations, text)) {
        p->lexer.at = p->lexer.token.span.end = end;
        rx_lex(&p->lexer);
    } else {
        tree = rx_parse_expression(p);
        if (rx_failed(p) || tree->kind != RX_N_CALL || tree->span.end != end ||
            p->lexer.previous_end != end)
            return tree;
        rx_map_put(&p->cx->arena, &p->annotations, text, text);
    }
    rx_node *node = rx_new_node(p, RX_N_REPEATED, (rx_span){start, end});
    node->name = text;
    if (tree) rx_add_child(&(rx_children){node, NULL}, tree);
    return node;
}

const rx_node *rx_repeated_tree(rx_context *cx, const char *text, const rx_node *node) {
    if (!node->first) ((rx_node *)node)->first = rx_parse(cx, text, node->span, NULL)->first;
    return node->first;
}

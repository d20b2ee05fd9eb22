/* The methods of a module that are ordinary Python. They are kept as text, so only their extent is
 * found. */
#include "syntax/block.h"

static bool ends_in(const rx_node *decorator, const char *const *words, size_t count) {
    decorator = rx_head_of(decorator);
    if (decorator->kind != RX_N_NAME && decorator->kind != RX_N_ATTRIBUTE) return false;
    for (size_t i = 0; i < count && decorator->name; i++) {
        if (rx_name_is(decorator->name, words[i])) return true;
    }
    return false;
}

/* A class with a base, as `BasePyModule` is, may have plain methods too. */
static bool marks_python(const rx_parser *p, const rx_node *decorators) {
    static const char *const of_tvm[] = {"pyfunc", "macro", "inline"};
    static const char *const of_python[] = {"staticmethod", "classmethod", "property"};
    bool is_plain = p->has_bases;
    for (const rx_node *decorator = decorators->first; decorator; decorator = decorator->next) {
        if (ends_in(decorator, of_tvm, RX_COUNT(of_tvm))) return true;
        is_plain &= ends_in(decorator, of_python, RX_COUNT(of_python));
    }
    return is_plain;
}

/* The end of the last token of the definition whose name `ahead` is at, or 0 if it is broken. A
 * bracket that is left open is given up at the next definition, so that this stays linear. */
static uint32_t find_end(rx_lexer ahead, int32_t indent) {
    for (uint8_t last = RX_T_NAME;; last = ahead.token.kind, rx_lex(&ahead)) {
        uint8_t kind = ahead.token.kind;
        if (kind == RX_T_END || kind == RX_T_OPEN_STRING || (kind == RX_T_DEF && ahead.depth))
            return 0;
        if (kind == RX_T_NEWLINE && ahead.indent <= indent)
            return last == RX_T_COLON ? 0 : ahead.previous_end;
    }
}

rx_node *rx_parse_verbatim(rx_parser *p, rx_node *decorators, int32_t indent) {
    if (p->blocks != 1 || p->functions || !marks_python(p, decorators)) return NULL;
    rx_lexer ahead = p->lexer;
    ahead.comments = NULL;
    if (ahead.token.kind == RX_T_UNSUPPORTED && rx_name_is(ahead.token.name, "async"))
        rx_lex(&ahead);
    if (ahead.token.kind != RX_T_DEF) return NULL;
    rx_lex(&ahead);
    uint32_t end = ahead.token.kind == RX_T_NAME ? find_end(ahead, indent) : 0;
    if (!end) return NULL;

    rx_children def = {rx_new_node(p, RX_N_DEF, (rx_span){decorators->span.start, end}), NULL};
    def.parent->flags = RX_F_VERBATIM;
    rx_add_child(&def, decorators);
    rx_add_child(&def, rx_name_node(p, &ahead.token));
    static const uint8_t parts[] = {RX_N_ABSENT, RX_N_PARAMS, RX_N_ABSENT, RX_N_BLOCK};
    for (size_t i = 0; i < RX_COUNT(parts); i++)
        rx_add_child(&def, rx_new_node(p, parts[i], rx_span_at(end)));
    rx_lex_from(&p->lexer, end);
    p->lexer.previous_end = end;
    return def.parent;
}

/* The grammar of one logical line: a simple statement, a decorator or the header of a block. */
#include "syntax/state.h"

static bool at_statement_end(const rx_parser *p) {
    return rx_at(p, RX_T_NEWLINE) || rx_at(p, RX_T_SEMICOLON);
}

/* Starts a node at its keyword, and steps over that. */
static rx_children open_statement(rx_parser *p, rx_node_kind kind) {
    rx_children node = rx_open_node(p, kind, rx_here(p));
    rx_lex(&p->lexer);
    return node;
}

static const rx_name *parse_dotted_name(rx_parser *p) {
    rx_arena_mark mark = rx_arena_save(&p->cx->scratch);
    rx_buffer text = {.arena = &p->cx->scratch};
    for (bool after_name = false;; rx_lex(&p->lexer)) {
        if (rx_at(p, RX_T_NAME) ? after_name : !rx_at(p, RX_T_DOT) && !rx_at(p, RX_T_ELLIPSIS))
            break;
        after_name = rx_at(p, RX_T_NAME);
        rx_write_bytes(&text, p->lexer.text + rx_here(p), p->lexer.token.span.end - rx_here(p));
    }
    if (!text.length) rx_fail_expecting(p, "a name to import");
    const rx_name *name = rx_intern_bytes(p->cx, rx_buffer_text(&text), text.length);
    rx_arena_restore(&p->cx->scratch, mark);
    return name;
}

/* ["from" dotted] "import" ["("] (dotted ["as" name] | "*") ("," ...)* [")"] */
static rx_children parse_import(rx_parser *p) {
    rx_children node = rx_open_node(p, RX_N_IMPORT, rx_here(p));
    if (rx_accept(p, RX_T_FROM)) node.parent->name = parse_dotted_name(p);
    if (!rx_accept(p, RX_T_IMPORT)) rx_fail_expecting(p, "`import`");
    if (rx_at(p, RX_T_OPEN_PAREN)) p->opener = p->lexer.token.span;
    bool bracketed = rx_accept(p, RX_T_OPEN_PAREN);
    do {
        rx_children alias = rx_open_node(p, RX_N_ALIAS, rx_here(p));
        bool all = rx_at_operator(p, RX_OP_MUL) && rx_accept(p, RX_T_OPERATOR);
        alias.parent->name = all ? rx_intern(p->cx, "*") : parse_dotted_name(p);
        rx_add_child(&alias,
                     rx_accept(p, RX_T_AS) ? rx_parse_name(p, "a name after `as`") : rx_absent(p));
        rx_add_child(&node, rx_close_node(p, alias));
    } while (rx_accept(p, RX_T_COMMA) && !rx_at(p, RX_T_CLOSE_PAREN));
    if (bracketed && !rx_accept(p, RX_T_CLOSE_PAREN)) rx_fail_in_brackets(p);
    p->opener = rx_span_at(0);
    return node;
}

static rx_children parse_keyword_statement(rx_parser *p) {
    const rx_name *keyword = p->lexer.token.name;
    rx_children node = open_statement(p, RX_N_SIMPLE);
    node.parent->name = keyword;
    bool is_bare = rx_name_is(keyword, "pass") || rx_name_is(keyword, "break") ||
                   rx_name_is(keyword, "continue");
    if (is_bare || (rx_name_is(keyword, "raise") && at_statement_end(p))) return node;
    do {
        rx_add_child(&node, rx_parse_expression(p));
    } while (rx_accept(p, RX_T_COMMA) && !at_statement_end(p));
    return node;
}

/* An assignment of any kind, or an expression, which is given without children. */
static rx_children parse_assignment(rx_parser *p) {
    uint32_t start = rx_here(p);
    if (!rx_starts_expression(&p->lexer.token)) rx_fail_expecting(p, "a statement");
    rx_node *first = rx_parse_expressions(p);
    rx_node_kind kind = rx_at(p, RX_T_EQUALS)      ? RX_N_ASSIGN
                        : rx_at(p, RX_T_COLON)     ? RX_N_ANNOTATED
                        : rx_at(p, RX_T_AUGMENTED) ? RX_N_AUGMENTED
                                                   : RX_N_ABSENT;
    if (kind == RX_N_ABSENT) return (rx_children){first, NULL};
    rx_children node = rx_open_node(p, kind, start);
    rx_add_child(&node, first);
    if (kind == RX_N_ASSIGN) {
        while (rx_at(p, RX_T_EQUALS)) {
            rx_check_target(p, node.last);
            if (rx_accept(p, RX_T_EQUALS)) rx_add_child(&node, rx_parse_expressions(p));
        }
        return node;
    }
    node.parent->op = p->lexer.token.op;
    rx_lex(&p->lexer);
    if (kind == RX_N_ANNOTATED && rx_at(p, RX_T_NEWLINE)) {
        rx_syntax_help(
            p,
            rx_fail(p, (rx_span){start, p->lexer.previous_end},
                    "expected an annotation after `:`, or a keyword at the start of the line"),
            "only `with`, `if`, `else`, `def`, `class` and loops open a block");
    } else if (kind == RX_N_ANNOTATED && rx_at(p, RX_T_EQUALS)) {
        rx_fail_expecting(p, "an annotation after `:`");
    } else if (first->kind == RX_N_TUPLE || first->kind == RX_N_LIST) {
        rx_fail(p, first->span, "expected one name here, but found several");
    }
    rx_check_target(p, first);
    rx_add_child(&node, kind == RX_N_ANNOTATED ? rx_parse_annotation(p) : rx_parse_expressions(p));
    if (kind == RX_N_ANNOTATED)
        rx_add_child(&node, rx_accept(p, RX_T_EQUALS) ? rx_parse_expressions(p) : rx_absent(p));
    return node;
}

rx_children rx_parse_simple(rx_parser *p) {
    rx_children node;
    switch (p->lexer.token.kind) {
    case RX_T_RETURN:
        node = open_statement(p, RX_N_RETURN);
        rx_add_child(&node, at_statement_end(p) ? rx_absent(p) : rx_parse_expressions(p));
        break;
    case RX_T_ASSERT:
        node = open_statement(p, RX_N_ASSERT);
        rx_add_child(&node, rx_parse_expression(p));
        rx_add_child(&node, rx_accept(p, RX_T_COMMA) ? rx_parse_expression(p) : rx_absent(p));
        break;
    case RX_T_SIMPLE:
        node = parse_keyword_statement(p);
        rx_close_node(p, node);
        break;
    case RX_T_FROM:
    case RX_T_IMPORT: node = parse_import(p); break;
    default: node = parse_assignment(p);
    }
    if (node.last) rx_close_node(p, node);
    if (at_statement_end(p)) return node;
    bool lacks_equals = node.parent->kind == RX_N_NAME ||
                        (node.parent->kind == RX_N_ANNOTATED && node.last->kind == RX_N_ABSENT);
    rx_fail_expecting(p, lacks_equals ? "`=`" : "the end of the statement");
    return node;
}

rx_children rx_parse_decorator(rx_parser *p) {
    rx_lex(&p->lexer);
    rx_node *decorator = rx_parse_expression(p);
    if (!rx_at(p, RX_T_NEWLINE)) rx_fail_expecting(p, "the end of the decorator");
    return (rx_children){decorator, NULL};
}

static rx_children parse_def_header(rx_parser *p) {
    rx_children node = open_statement(p, RX_N_DEF);
    rx_add_child(&node, rx_parse_name(p, "the name of the function"));
    rx_add_child(&node, rx_at(p, RX_T_OPEN_SQUARE) ? rx_parse_parameters(p) : rx_absent(p));
    if (rx_at(p, RX_T_OPEN_PAREN)) {
        rx_add_child(&node, rx_parse_parameters(p));
    } else {
        rx_fail_expecting(p, "`(` and the parameters");
    }
    rx_add_child(&node, rx_accept(p, RX_T_ARROW) ? rx_parse_expression(p) : rx_absent(p));
    return node;
}

static rx_children parse_class_header(rx_parser *p) {
    rx_children node = open_statement(p, RX_N_CLASS);
    rx_add_child(&node, rx_parse_name(p, "the name of the class"));
    if (rx_at(p, RX_T_OPEN_PAREN)) {
        rx_children bases = rx_open_node(p, RX_N_LIST, rx_here(p));
        rx_parse_arguments(p, &bases);
        rx_add_child(&node, rx_close_node(p, bases));
    } else {
        rx_add_child(&node, rx_absent(p));
    }
    return node;
}

static rx_children parse_with_header(rx_parser *p) {
    rx_children node = open_statement(p, RX_N_WITH);
    do {
        rx_children item = rx_open_node(p, RX_N_WITH_ITEM, rx_here(p));
        rx_add_child(&item, rx_parse_expression(p));
        bool named = rx_accept(p, RX_T_AS);
        rx_add_child(&item, named ? rx_parse_expression(p) : rx_absent(p));
        if (named) rx_check_target(p, item.last);
        rx_add_child(&node, rx_close_node(p, item));
    } while (rx_accept(p, RX_T_COMMA));
    return node;
}

static rx_children parse_condition_header(rx_parser *p, rx_node_kind kind) {
    rx_children node = open_statement(p, kind);
    rx_add_child(&node, rx_parse_expression(p));
    if (rx_at(p, RX_T_EQUALS)) {
        rx_span span = p->lexer.token.span;
        rx_diag *diag = rx_fail(p, span, "a condition cannot hold `=`, which assigns");
        rx_syntax_help(p, diag, "`==` compares numbers, and `R.equal` compares tensors");
    }
    return node;
}

/* The header of an `else` is an empty BLOCK. */
rx_children rx_parse_header(rx_parser *p) {
    rx_children node;
    const rx_name *keyword = p->lexer.token.name;
    switch (p->lexer.token.kind) {
    case RX_T_DEF: node = parse_def_header(p); break;
    case RX_T_CLASS: node = parse_class_header(p); break;
    case RX_T_WITH: node = parse_with_header(p); break;
    case RX_T_IF:
    case RX_T_ELIF: node = parse_condition_header(p, RX_N_IF); break;
    case RX_T_WHILE: node = parse_condition_header(p, RX_N_WHILE); break;
    case RX_T_ELSE: node = open_statement(p, RX_N_BLOCK); break;
    default:
        node = open_statement(p, RX_N_FOR);
        rx_add_child(&node, rx_parse_loop_target(p));
        rx_add_child(&node, rx_parse_expressions(p));
    }
    if (rx_at(p, RX_T_NEWLINE)) {
        uint32_t end = p->lexer.previous_end;
        rx_diag *diag = rx_syntax_error(p, rx_character_before(p, end),
                                        "expected `:` at the end of this `%s` line", keyword->text);
        if (diag) rx_diag_fix(p->cx, diag, rx_span_at(end), ":", "Add the `:`");
        node.parent->flags |= RX_F_RECOVERED;
    } else if (!rx_accept(p, RX_T_COLON)) {
        bool lacks_arrow = node.parent->kind == RX_N_DEF && node.last->kind == RX_N_ABSENT;
        rx_fail_expecting(p, lacks_arrow ? "`->` or `:`" : "`:`");
    }
    return node;
}

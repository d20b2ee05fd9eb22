/* Expressions, by precedence climbing. */
#include "syntax/literal.h"
#include "syntax/precedence.h"
#include "syntax/state.h"

static rx_node *parse_at(rx_parser *p, rx_precedence least);

/* Leaves room in the tree for the statement and the blocks around the expression. */
static inline rx_node *finish(rx_parser *p, rx_children children) {
    if (children.parent->height + 2 * p->blocks + 8 > RX_MAX_HEIGHT) {
        rx_fail_limit(p, "an expression and its blocks may be", RX_MAX_HEIGHT);
        children.parent->height = 0; /* the statement is dropped */
    }
    return rx_close_node(p, children);
}

static inline rx_children open_with(rx_parser *p, rx_node_kind kind, uint32_t start,
                                    rx_node *first) {
    rx_children children = rx_open_node(p, kind, start);
    rx_add_child(&children, first);
    return children;
}

rx_node *rx_absent(rx_parser *p) {
    return rx_new_node(p, RX_N_ABSENT, rx_span_at(p->lexer.previous_end));
}

static rx_node *missing(rx_parser *p, const char *expected) {
    rx_fail_expecting(p, expected);
    return rx_new_node(p, RX_N_ERROR, p->lexer.token.span);
}

static inline rx_node *leaf(rx_parser *p, rx_node_kind kind, const rx_name *name) {
    rx_node *node = rx_new_node(p, kind, p->lexer.token.span);
    node->name = name;
    rx_lex(&p->lexer);
    return node;
}

rx_node *rx_parse_name(rx_parser *p, const char *expected) {
    return rx_at(p, RX_T_NAME) ? leaf(p, RX_N_NAME, p->lexer.token.name) : missing(p, expected);
}

static rx_operator prefix_operator(unsigned op) {
    if (op == RX_OP_NOT || op == RX_OP_INVERT) return (rx_operator)op;
    return op == RX_OP_SUB ? RX_OP_NEGATE : op == RX_OP_ADD ? RX_OP_PLUS : RX_OP_NONE;
}

bool rx_starts_expression(const rx_token *token) {
    unsigned kind = token->kind;
    if (kind == RX_T_OPERATOR) return prefix_operator(token->op) || token->op == RX_OP_MUL;
    return (kind >= RX_T_NAME && kind <= RX_T_OPEN_CURLY) || kind == RX_T_ELLIPSIS ||
           (kind >= RX_T_TRUE && kind <= RX_T_LAMBDA);
}

/* Gives the enclosing bracket, which `close_bracket` restores. */
static inline rx_span open_bracket(rx_parser *p) {
    rx_span outer = p->opener;
    p->opener = p->lexer.token.span;
    if (p->lexer.depth + p->blocks > RX_MAX_NESTING) {
        rx_fail_limit(p, "brackets and blocks may be", RX_MAX_NESTING);
    } else {
        rx_lex(&p->lexer);
    }
    return outer;
}

static inline void close_bracket(rx_parser *p, rx_token_kind closer, rx_span outer) {
    if (!rx_accept(p, closer)) rx_fail_in_brackets(p);
    p->opener = outer;
}

static rx_node *parse_number(rx_parser *p) {
    rx_span span = p->lexer.token.span;
    const char *text = p->lexer.text + span.start;
    uint32_t length = rx_span_length(span);
    rx_node *node = rx_new_node(p, RX_N_INT, span);
    if (!rx_read_number(text, length, node)) {
        rx_diag *diag =
            rx_fail(p, span, "`%.*s` is not a number", length < 40 ? (int)length : 40, text);
        rx_syntax_help(
            p, diag,
            text[0] == '0' && rx_digit_value(text[1]) < 10
                ? "an integer cannot begin with 0"
                : "a name cannot begin with a digit, and a product needs its `*`, as in `2 * n`");
        return node;
    }
    if (node->kind == RX_N_OPAQUE) node->name = rx_intern_bytes(p->cx, text, length);
    rx_lex(&p->lexer);
    return node;
}

static rx_node *parse_strings(rx_parser *p) {
    const char *text = p->lexer.text;
    rx_token token = p->lexer.token;
    rx_node *node = leaf(p, RX_N_STRING, NULL);
    if (token.plain && !rx_at(p, RX_T_STRING)) {
        node->name =
            rx_intern_bytes(p->cx, text + token.span.start + 1, rx_span_length(token.span) - 2);
        return node;
    }
    rx_arena_mark mark = rx_arena_save(&p->cx->scratch);
    rx_buffer content = {.arena = &p->cx->scratch};
    for (rx_span span = token.span;; rx_lex(&p->lexer)) {
        rx_string_status status = rx_read_string(text + span.start, rx_span_length(span), &content);
        node->span.end = span.end;
        if (status == RX_STRING_OPAQUE) node->kind = RX_N_OPAQUE;
        if (status == RX_STRING_BAD_ESCAPE) {
            rx_syntax_help(
                p,
                rx_fail(p, span,
                        "this string has an incomplete `\\x`, `\\u`, `\\U` or `\\N` escape"),
                "write `\\\\` for a backslash");
        }
        if (!rx_at(p, RX_T_STRING)) break;
        span = p->lexer.token.span;
    }
    node->name = node->kind == RX_N_OPAQUE
                     ? rx_intern_bytes(p->cx, text + node->span.start, rx_span_length(node->span))
                     : rx_intern_bytes(p->cx, rx_buffer_text(&content), content.length);
    rx_arena_restore(&p->cx->scratch, mark);
    return node;
}

static rx_node *parse_prefixed(rx_parser *p, rx_node_kind kind, unsigned op,
                               rx_precedence operand) {
    rx_children node = rx_open_node(p, kind, rx_here(p));
    node.parent->op = (uint8_t)op;
    rx_lex(&p->lexer);
    rx_add_child(&node, parse_at(p, operand));
    return finish(p, node);
}

static inline rx_node *parse_item(rx_parser *p, rx_precedence least) {
    return rx_at_operator(p, RX_OP_MUL) ? parse_prefixed(p, RX_N_STARRED, RX_OP_MUL, RX_AT_BIT_OR)
                                        : parse_at(p, least);
}

static rx_node *parse_bare_tuple(rx_parser *p, rx_precedence least) {
    uint32_t start = rx_here(p);
    rx_node *first = parse_item(p, least);
    if (first->kind == RX_N_STARRED && !rx_at(p, RX_T_COMMA) && !rx_failed(p))
        rx_fail(p, first->span, "a starred value can stand only in a tuple, a list or a call");
    if (!rx_at(p, RX_T_COMMA)) return first;
    rx_children tuple = open_with(p, RX_N_TUPLE, start, first);
    while (rx_accept(p, RX_T_COMMA) && rx_starts_expression(&p->lexer.token))
        rx_add_child(&tuple, parse_item(p, least));
    return finish(p, tuple);
}

rx_node *rx_parse_expressions(rx_parser *p) { return parse_bare_tuple(p, RX_AT_ANY); }

void rx_check_target(rx_parser *p, const rx_node *target) {
    unsigned kind = target->kind;
    if (rx_failed(p) || kind == RX_N_NAME || kind == RX_N_ATTRIBUTE || kind == RX_N_SUBSCRIPT)
        return;
    if (kind == RX_N_TUPLE || kind == RX_N_LIST || kind == RX_N_STARRED) {
        for (const rx_node *item = target->first; item; item = item->next) rx_check_target(p, item);
        return;
    }
    rx_syntax_help(p,
                   rx_fail(p, target->span, "expected a name to assign to, but found %s",
                           kind == RX_N_CALL ? "a call" : "a value"),
                   "the name goes on the left, as in `y = R.exp(x)`");
}

rx_node *rx_parse_loop_target(rx_parser *p) {
    rx_node *target = parse_bare_tuple(p, RX_AT_BIT_OR);
    rx_check_target(p, target);
    if (rx_at_operator(p, RX_OP_IN)) {
        rx_lex(&p->lexer);
    } else {
        rx_fail_expecting(p, "`in`");
    }
    return target;
}

/* ("for" targets "in" or_test | "if" or_test)+ */
static rx_node *parse_comprehension(rx_parser *p, rx_node *element, uint32_t start) {
    rx_children node = open_with(p, RX_N_COMPREHENSION, start, element);
    node.parent->op = (uint8_t)p->lexer.text[p->opener.start];
    while (rx_at(p, RX_T_FOR) || rx_at(p, RX_T_IF)) {
        rx_children clause = rx_open_node(p, RX_N_CLAUSE, rx_here(p));
        bool is_loop = rx_at(p, RX_T_FOR);
        rx_lex(&p->lexer);
        rx_add_child(&clause, is_loop ? rx_parse_loop_target(p) : rx_absent(p));
        rx_add_child(&clause, parse_at(p, RX_AT_OR));
        rx_add_child(&node, finish(p, clause));
    }
    return finish(p, node);
}

/* The first entry tells a dictionary from a set. */
static rx_node *parse_entry(rx_parser *p, rx_children *display) {
    bool may_be_pair = display->parent->kind == RX_N_DICT;
    if (may_be_pair && rx_at_operator(p, RX_OP_POW))
        return parse_prefixed(p, RX_N_STARRED, RX_OP_POW, RX_AT_BIT_OR);
    uint32_t start = rx_here(p);
    rx_node *key = parse_item(p, RX_AT_ANY);
    if (!may_be_pair) return key;
    if (!rx_accept(p, RX_T_COLON)) {
        if (display->last) rx_fail_expecting(p, "`:` and a value after the key");
        display->parent->kind = RX_N_SET;
        return key;
    }
    rx_children pair = open_with(p, RX_N_PAIR, start, key);
    rx_add_child(&pair, parse_at(p, RX_AT_ANY));
    return finish(p, pair);
}

/* A tuple, list, set, dictionary or comprehension, or an expression in parentheses. */
static rx_node *parse_display(rx_parser *p, rx_node_kind kind, rx_token_kind closer) {
    rx_children display = rx_open_node(p, kind, rx_here(p));
    rx_span outer = open_bracket(p);
    while (!rx_at(p, closer)) {
        rx_node *item = kind == RX_N_DICT ? parse_entry(p, &display) : parse_item(p, RX_AT_ANY);
        if (!display.last && rx_at(p, RX_T_FOR)) {
            display.parent = parse_comprehension(p, item, p->opener.start);
            break;
        }
        if (!display.last && kind == RX_N_TUPLE && !rx_at(p, RX_T_COMMA)) {
            close_bracket(p, closer, outer);
            item->flags |= RX_F_PARENTHESIZED;
            return item;
        }
        rx_add_child(&display, item);
        if (!rx_accept(p, RX_T_COMMA)) break;
    }
    close_bracket(p, closer, outer);
    if (display.parent->kind == RX_N_TUPLE) display.parent->flags |= RX_F_PARENTHESIZED;
    return finish(p, display);
}

void rx_parse_arguments(rx_parser *p, rx_children *call) {
    rx_span outer = open_bracket(p);
    for (bool after_keyword = false; !rx_at(p, RX_T_CLOSE_PAREN);) {
        uint32_t start = rx_here(p);
        bool starred = rx_at_operator(p, RX_OP_MUL) || rx_at_operator(p, RX_OP_POW);
        rx_node *argument = starred ? parse_prefixed(p, RX_N_STARRED, p->lexer.token.op, RX_AT_ANY)
                                    : parse_at(p, RX_AT_ANY);
        if (argument->kind == RX_N_NAME && !argument->flags && rx_accept(p, RX_T_EQUALS)) {
            rx_children keyword = {argument, NULL};
            argument->kind = RX_N_KEYWORD;
            rx_add_child(&keyword,
                         rx_at(p, RX_T_NAME) ? rx_parse_annotation(p) : parse_at(p, RX_AT_ANY));
            finish(p, keyword);
            after_keyword = true;
        } else if (rx_at(p, RX_T_FOR)) {
            argument = parse_comprehension(p, argument, start);
        } else if (after_keyword && !starred &&
                   (rx_at(p, RX_T_COMMA) || rx_at(p, RX_T_CLOSE_PAREN))) {
            rx_syntax_help(
                p, rx_fail(p, argument->span, "an argument without a name follows one with a name"),
                "move it before the `name=value` arguments, or give it its name");
        }
        rx_add_child(call, argument);
        if (!rx_accept(p, RX_T_COMMA)) break;
    }
    close_bracket(p, RX_T_CLOSE_PAREN, outer);
}

static rx_node *parse_optional(rx_parser *p) {
    return rx_starts_expression(&p->lexer.token) ? parse_at(p, RX_AT_ANY) : rx_absent(p);
}

/* expression | [expression] ":" [expression] [":" [expression]] */
static rx_node *parse_slice(rx_parser *p) {
    uint32_t start = rx_here(p);
    rx_node *lower = rx_at(p, RX_T_COLON) ? rx_new_node(p, RX_N_ABSENT, rx_span_at(start))
                                          : parse_item(p, RX_AT_ANY);
    if (!rx_accept(p, RX_T_COLON)) return lower;
    rx_children slice = open_with(p, RX_N_SLICE, start, lower);
    rx_add_child(&slice, parse_optional(p));
    rx_add_child(&slice, rx_accept(p, RX_T_COLON) ? parse_optional(p) : rx_absent(p));
    return finish(p, slice);
}

static rx_node *parse_index(rx_parser *p) {
    rx_span outer = open_bracket(p);
    uint32_t start = rx_here(p);
    rx_node *index = parse_slice(p);
    if (rx_at(p, RX_T_COMMA)) {
        rx_children tuple = open_with(p, RX_N_TUPLE, start, index);
        while (rx_accept(p, RX_T_COMMA) && !rx_at(p, RX_T_CLOSE_SQUARE))
            rx_add_child(&tuple, parse_slice(p));
        index = finish(p, tuple);
    }
    close_bracket(p, RX_T_CLOSE_SQUARE, outer);
    return index;
}

/* ["*" | "**"] name [":" expression] ["=" expression], or a bare "*" */
static void parse_parameter_list(rx_parser *p, rx_children *list, rx_token_kind closer) {
    while (!rx_at(p, closer)) {
        rx_children param = rx_open_node(p, RX_N_PARAM, rx_here(p));
        if (rx_at_operator(p, RX_OP_MUL) || rx_at_operator(p, RX_OP_POW)) {
            param.parent->op = p->lexer.token.op;
            rx_lex(&p->lexer);
        }
        if (param.parent->op != RX_OP_MUL || !rx_at(p, RX_T_COMMA))
            param.parent->name = rx_parse_name(p, "the name of a parameter")->name;
        bool annotated = closer != RX_T_COLON && rx_accept(p, RX_T_COLON);
        rx_add_child(&param, annotated ? rx_parse_annotation(p) : rx_absent(p));
        rx_add_child(&param, rx_accept(p, RX_T_EQUALS) ? parse_at(p, RX_AT_ANY) : rx_absent(p));
        rx_add_child(list, finish(p, param));
        if (!rx_accept(p, RX_T_COMMA)) break;
    }
}

rx_node *rx_parse_parameters(rx_parser *p) {
    rx_children list = rx_open_node(p, RX_N_PARAMS, rx_here(p));
    rx_token_kind closer = rx_at(p, RX_T_OPEN_PAREN) ? RX_T_CLOSE_PAREN : RX_T_CLOSE_SQUARE;
    rx_span outer = open_bracket(p);
    parse_parameter_list(p, &list, closer);
    close_bracket(p, closer, outer);
    return finish(p, list);
}

static rx_node *parse_lambda(rx_parser *p) {
    rx_children lambda = rx_open_node(p, RX_N_LAMBDA, rx_here(p));
    rx_lex(&p->lexer);
    rx_children list = rx_open_node(p, RX_N_PARAMS, rx_here(p));
    parse_parameter_list(p, &list, RX_T_COLON);
    rx_add_child(&lambda, finish(p, list));
    if (!rx_accept(p, RX_T_COLON)) rx_fail_expecting(p, "`:` after the parameters");
    rx_add_child(&lambda, parse_at(p, RX_AT_ANY));
    return finish(p, lambda);
}

static inline rx_node *parse_operand(rx_parser *p, rx_precedence least) {
    rx_operator op;
    switch (p->lexer.token.kind) {
    case RX_T_NAME: return leaf(p, RX_N_NAME, p->lexer.token.name);
    case RX_T_NUMBER: return parse_number(p);
    case RX_T_STRING: return parse_strings(p);
    case RX_T_TRUE: return leaf(p, RX_N_TRUE, NULL);
    case RX_T_FALSE: return leaf(p, RX_N_FALSE, NULL);
    case RX_T_NONE: return leaf(p, RX_N_NONE, NULL);
    case RX_T_ELLIPSIS: return leaf(p, RX_N_ELLIPSIS, NULL);
    case RX_T_OPEN_PAREN: return parse_display(p, RX_N_TUPLE, RX_T_CLOSE_PAREN);
    case RX_T_OPEN_SQUARE: return parse_display(p, RX_N_LIST, RX_T_CLOSE_SQUARE);
    case RX_T_OPEN_CURLY: return parse_display(p, RX_N_DICT, RX_T_CLOSE_CURLY);
    case RX_T_LAMBDA:
        if (least == RX_AT_ANY) return parse_lambda(p);
        break;
    case RX_T_OPERATOR:
        op = prefix_operator(p->lexer.token.op);
        if (op && (op != RX_OP_NOT || least <= RX_AT_NOT))
            return parse_prefixed(p, RX_N_UNARY, op, op == RX_OP_NOT ? RX_AT_NOT : RX_AT_SIGN);
        break;
    default: break;
    }
    return missing(p, "a value");
}

/* Attributes, calls and subscripts. */
static inline rx_node *parse_trailers(rx_parser *p, rx_node *value, uint32_t start) {
    for (rx_children node;; value = finish(p, node)) {
        if (rx_accept(p, RX_T_DOT)) {
            node = open_with(p, RX_N_ATTRIBUTE, start, value);
            node.parent->name = p->lexer.token.name;
            if (!rx_accept(p, RX_T_NAME)) rx_fail_expecting(p, "a name after `.`");
        } else if (rx_at(p, RX_T_OPEN_PAREN)) {
            node = open_with(p, RX_N_CALL, start, value);
            rx_parse_arguments(p, &node);
        } else if (rx_at(p, RX_T_OPEN_SQUARE)) {
            node = open_with(p, RX_N_SUBSCRIPT, start, value);
            rx_add_child(&node, parse_index(p));
        } else {
            return value;
        }
    }
}

static rx_operator read_infix(rx_parser *p) {
    rx_operator op = (rx_operator)p->lexer.token.op;
    rx_lex(&p->lexer);
    if (op == RX_OP_NOT && !rx_at_operator(p, RX_OP_IN)) {
        rx_fail_expecting(p, "`in` after `not`");
    } else if (op == RX_OP_NOT || (op == RX_OP_IS && rx_at_operator(p, RX_OP_NOT))) {
        rx_lex(&p->lexer);
        return op == RX_OP_NOT ? RX_OP_NOT_IN : RX_OP_IS_NOT;
    }
    return op;
}

static rx_node *parse_infixes(rx_parser *p, rx_node *left, uint32_t start, rx_precedence least) {
    for (bool compared = false; rx_at(p, RX_T_OPERATOR);) {
        unsigned op = p->lexer.token.op;
        /* Between operands, `not` begins `not in`. */
        rx_precedence own = op == RX_OP_NOT ? RX_AT_COMPARISON : rx_operator_levels[op];
        if (own < least || own == RX_AT_SIGN) break;
        rx_children node = open_with(p, RX_N_BINARY, start, left);
        node.parent->op = (uint8_t)read_infix(p);
        if (compared && own == RX_AT_COMPARISON) node.parent->flags |= RX_F_CHAINED;
        compared = own == RX_AT_COMPARISON;
        rx_add_child(&node,
                     parse_at(p, own == RX_AT_POWER ? RX_AT_SIGN : (rx_precedence)(own + 1)));
        left = finish(p, node);
    }
    if (least != RX_AT_ANY || !rx_accept(p, RX_T_IF)) return left;
    rx_children node = open_with(p, RX_N_CONDITIONAL, start, left);
    rx_add_child(&node, parse_at(p, RX_AT_OR));
    if (!rx_accept(p, RX_T_ELSE)) rx_fail_expecting(p, "`else` and a second value");
    rx_add_child(&node, parse_at(p, RX_AT_ANY));
    return finish(p, node);
}

/* An expression whose operators bind at least as tightly as `least`. */
static rx_node *parse_at(rx_parser *p, rx_precedence least) {
    if (++p->recursion > RX_MAX_HEIGHT)
        rx_fail_limit(p, "an expression and its blocks may be", RX_MAX_HEIGHT);
    uint32_t start = rx_here(p);
    rx_node *node = parse_trailers(p, parse_operand(p, least), start);
    if (rx_at(p, RX_T_OPERATOR) || rx_at(p, RX_T_IF)) node = parse_infixes(p, node, start, least);
    p->recursion--;
    return node;
}

rx_node *rx_parse_expression(rx_parser *p) { return parse_at(p, RX_AT_ANY); }

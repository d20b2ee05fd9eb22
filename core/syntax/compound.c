/* Whole statements with their blocks, also where a header is damaged. */
#include "syntax/block.h"

void rx_skip_to_line_end(rx_parser *p, uint32_t end) {
    rx_lex_line_break(&p->lexer, end);
    p->lexer.previous_end = end;
    p->is_cut = p->lexer.indent == RX_NO_LINE;
    p->opener = rx_span_at(0);
}

/* Applies `rule` at the current token. If it fails, this skips the statement, and gives no node and
 * the statement's span. An unclosed bracket makes the rule run on into later statements; it is then
 * applied again to its own lines alone, so that the error is about the bracket. */
static rx_children attempt(rx_parser *p, rx_rule *rule, int32_t indent, rx_span *broken) {
    uint32_t start = rx_here(p), end = p->lexer.end, reported = p->cx->diags.count;
    bool is_header = rule == rx_parse_header, was_stopped = p->stopped;
    if (start < p->overshoot)
        p->lexer.end = rx_statement_last_line(p, start, indent, is_header).end;
    rx_children node = rule(p);
    bool was_confined = p->lexer.end < end;
    p->lexer.end = end;
    if (!rx_failed(p)) {
        if (was_confined && rx_at(p, RX_T_NEWLINE)) rx_lex_line_break(&p->lexer, rx_here(p));
        return node;
    }
    *broken = (rx_span){start, rx_statement_last_line(p, start, indent, is_header).end};
    uint32_t fault_end = rx_unclosed_line_end(p, *broken);
    if (p->failed_at > fault_end) {
        if (p->failed_at > p->overshoot) p->overshoot = p->failed_at;
        p->stopped = was_stopped;
        p->opener = rx_span_at(0);
        rx_diags_rewind(p->cx, reported);
        p->lexer.end = fault_end;
        rx_lex_from(&p->lexer, start);
        rule(p);
        p->lexer.end = end;
        if (!rx_failed(p)) rx_fail(p, *broken, "the brackets of this statement do not match");
    }
    rx_skip_to_line_end(p, broken->end);
    return (rx_children){NULL, NULL};
}

static void prepend(rx_children *children, rx_node *child) {
    child->next = children->parent->first;
    children->parent->first = child;
    if (child->height >= children->parent->height) children->parent->height = child->height + 1;
}

/* Adds a statement to a block, or a block to its statement. What a block has lost, the blocks
 * around it have lost too, up to the function. */
void rx_append(rx_children *children, rx_node *child) {
    rx_add_child(children, child);
    rx_node *parent = children->parent;
    if (child->span.end > parent->span.end) parent->span.end = child->span.end;
    if (parent->kind != RX_N_DEF && parent->kind != RX_N_CLASS)
        parent->flags |= child->flags & RX_F_INCOMPLETE;
}

static rx_children parse_header(rx_parser *p, rx_node_kind kind, int32_t indent) {
    rx_span broken;
    rx_children node = attempt(p, rx_parse_header, indent, &broken);
    return node.parent ? node : rx_salvage_header(p, kind, broken);
}

bool rx_enter_block(rx_parser *p) {
    if (++p->blocks <= RX_MAX_NESTING) return true;
    rx_fail_limit(p, "brackets, blocks and `elif`s may be", RX_MAX_NESTING);
    rx_skip_to_line_end(p, p->lexer.end);
    return false;
}

static rx_node *parse_compound(rx_parser *p, rx_children node, int32_t indent);

static rx_node *parse_else(rx_parser *p, rx_node *owner, int32_t indent) {
    int32_t found = rx_next_indent(p);
    if (found < indent || !rx_starts_branch(rx_peek(p))) return NULL;
    if (found > indent)
        rx_report_indent(p, p->lexer.at, indent, "this line is not aligned with its `if`");
    rx_lex(&p->lexer);
    if (rx_at(p, RX_T_ELSE)) {
        owner->flags |= parse_header(p, RX_N_BLOCK, indent).parent->flags;
        return rx_parse_suite(p, owner, indent);
    }
    rx_children branch = parse_header(p, RX_N_IF, indent);
    rx_node *node = rx_enter_block(p) ? parse_compound(p, branch, indent) : NULL;
    p->blocks--;
    return node;
}

static void append_else(rx_parser *p, rx_children *node, int32_t indent) {
    rx_node *otherwise = parse_else(p, node->parent, indent);
    rx_append(node, otherwise ? otherwise
                              : rx_new_node(p, RX_N_ABSENT, rx_span_at(node->last->span.end)));
}

static rx_node *parse_compound(rx_parser *p, rx_children node, int32_t indent) {
    rx_node *parent = node.parent;
    bool is_function = parent->kind == RX_N_DEF;
    p->functions += is_function;
    rx_node *body = rx_parse_suite(p, parent, indent);
    p->functions -= is_function;
    if (parent->kind == RX_N_WITH) {
        prepend(&node, body);
        parent->span.end = body->span.end;
        parent->flags |= body->flags & RX_F_INCOMPLETE;
        return parent;
    }
    rx_append(&node, body);
    if (parent->kind == RX_N_IF) append_else(p, &node, indent);
    if (p->stopped) parent->flags |= RX_F_RECOVERED;
    return parent;
}

/* A header that lost its keyword is a class if definitions follow it, and it has no parameters. */
static rx_node_kind guess_definition(rx_parser *p, uint32_t start) {
    rx_line line = rx_survey_line(p, start);
    if (line.first.kind == RX_T_DEF || line.second == RX_T_DEF) return RX_N_DEF;
    if (line.first.kind == RX_T_CLASS || line.second == RX_T_CLASS) return RX_N_CLASS;
    return !p->blocks && rx_starts_definition(rx_survey_line(p, line.next).first) ? RX_N_CLASS
                                                                                  : RX_N_DEF;
}

/* Perhaps without its keyword. */
static bool next_line_is_header(rx_parser *p) {
    rx_line line = rx_survey_line(p, p->lexer.at);
    if (!p->blocks && line.first.op == RX_OP_MATMUL) return false; /* the first member of a class */
    return rx_starts_definition(line.first) || (line.first.kind == RX_T_NAME && !line.assigns &&
                                                (line.last == RX_T_COLON || line.balance > 0));
}

/* Whether `@R.function` is the one decorator, under any name for `R`. */
static bool is_only_function(const rx_node *decorators) {
    const rx_node *only = decorators->first;
    if (!only || only->next) return false;
    only = rx_head_of(only);
    return only->kind == RX_N_ATTRIBUTE && only->name && rx_name_is(only->name, "function");
}

/* `decorator` is one that was already read as a statement, or NULL. */
static rx_node *parse_definition(rx_parser *p, rx_node *decorator, int32_t indent) {
    rx_children decorators =
        rx_open_node(p, RX_N_DECORATORS, decorator ? decorator->span.start : rx_here(p));
    bool recovered = decorator, has_header = true;
    if (decorator) rx_append(&decorators, decorator);
    while (has_header && rx_at_operator(p, RX_OP_MATMUL)) {
        rx_span broken;
        decorator = attempt(p, rx_parse_decorator, indent, &broken).parent;
        rx_append(&decorators, decorator ? decorator : rx_new_node(p, RX_N_ERROR, broken));
        recovered |= !decorator;
        int32_t found = rx_next_indent(p);
        has_header = found != RX_NO_LINE && (found == indent || next_line_is_header(p));
        if (has_header && found != indent)
            rx_report_indent(p, p->lexer.at, indent, "this line is not aligned with its decorator");
        if (has_header) rx_lex(&p->lexer);
    }
    rx_node *verbatim =
        has_header && !recovered ? rx_parse_verbatim(p, decorators.parent, indent) : NULL;
    if (verbatim) return verbatim;
    if (!p->functions) p->shares_annotations = is_only_function(decorators.parent);
    rx_children node;
    if (has_header) {
        rx_node_kind kind = rx_at(p, RX_T_DEF) ? RX_N_DEF : guess_definition(p, rx_here(p));
        if (rx_at(p, RX_T_DEF) || rx_at(p, RX_T_CLASS)) {
            node = parse_header(p, kind, indent);
        } else {
            rx_span span = {rx_here(p), rx_statement_last_line(p, rx_here(p), indent, true).end};
            rx_fail_expecting(p, "`def` or `class` after the decorator");
            rx_skip_to_line_end(p, span.end);
            node = rx_salvage_header(p, kind, span);
        }
    } else {
        if (decorator)
            rx_syntax_error(p, decorator->span,
                            "expected `def` or `class` on the line after this decorator");
        bool is_class =
            !p->blocks && rx_next_indent(p) > indent && rx_starts_definition(rx_peek(p));
        node = rx_salvage_header(p, is_class ? RX_N_CLASS : RX_N_DEF,
                                 rx_span_at(decorators.parent->span.end));
    }
    prepend(&node, decorators.parent);
    node.parent->span.start = decorators.parent->span.start;
    if (!p->blocks)
        p->has_bases =
            node.parent->kind == RX_N_CLASS && rx_child(node.parent, RX_CLASS_BASES)->first;
    rx_node *definition = parse_compound(p, node, indent);
    p->shares_annotations &= p->functions > 0;
    if (recovered) definition->flags |= RX_F_RECOVERED;
    return definition;
}

/* One error for a whole `try`, `async` or misplaced `else`, with all its blocks. */
static rx_node *skip_unsupported(rx_parser *p, int32_t indent) {
    rx_token keyword = p->lexer.token;
    rx_diag *diag = rx_syntax_error(p, keyword.span,
                                    rx_starts_branch(keyword) ? "this `%s` follows no `if`"
                                                              : "TVMScript has no `%s` statement",
                                    keyword.name->text);
    if (rx_starts_branch(keyword))
        rx_syntax_help(p, diag, "it must stand in the same column as its `if`");
    rx_children names = {rx_new_node(p, RX_N_ERROR, keyword.span), NULL};
    names.parent->flags = RX_F_RECOVERED | RX_F_INCOMPLETE;
    rx_line line = rx_survey_line(p, keyword.span.start);
    while (line.next_indent >= indent) {
        rx_line next = rx_survey_line(p, line.next);
        bool is_clause = rx_starts_branch(next.first) ||
                         (next.first.kind == RX_T_UNSUPPORTED && next.first.name != keyword.name);
        if (line.next_indent == indent && !is_clause && !rx_token_closes(next.first.kind)) break;
        line = next;
        if (line.assigns && line.first.kind == RX_T_NAME && line.second != RX_T_DOT)
            rx_add_child(&names, rx_name_node(p, &line.first));
    }
    rx_skip_to_line_end(p, line.end);
    return rx_close_node(p, names);
}

/* `R.function` or `R.function(pure=False)` does nothing as a statement. */
static bool looks_like_decorator(const rx_node *node) {
    if (node->kind == RX_N_CALL && node->first->next && node->first->next->kind == RX_N_KEYWORD)
        node = node->first;
    return node->kind == RX_N_ATTRIBUTE ||
           (node->kind == RX_N_ERROR && (node->flags & RX_F_INCOMPLETE));
}

/* A line that failed, or that is only a name, and has a block under it: its keyword is damaged. */
static rx_node *parse_headless(rx_parser *p, rx_open_suite *b, rx_span header, int32_t indent) {
    rx_node *before = b->statements.last;
    if (before && before->kind == RX_N_IF) before->flags |= RX_F_RECOVERED;
    if (b->owner == RX_N_CLASS || b->owner == RX_N_BLOCK) {
        rx_children node = rx_salvage_header(p, guess_definition(p, header.start), header);
        prepend(&node, rx_new_node(p, RX_N_DECORATORS, rx_span_at(header.start)));
        return parse_compound(p, node, indent);
    }
    rx_children node = rx_salvage_header(p, RX_N_WITH, header);
    rx_node *statement = parse_compound(p, node, indent);
    statement->flags |= RX_F_INCOMPLETE;
    if (rx_next_indent(p) != indent || !rx_starts_branch(rx_peek(p))) return statement;
    node = rx_salvage_header(p, RX_N_IF, header);
    statement->first->next = NULL;
    rx_append(&node, statement->first);
    append_else(p, &node, indent);
    return node.parent;
}

/* simple (";" simple)* [";"] */
rx_node *rx_parse_simple_line(rx_parser *p, rx_children *statements, int32_t indent) {
    for (;;) {
        rx_span broken;
        rx_node *node = attempt(p, rx_parse_simple, indent, &broken).parent;
        if (!node) return rx_salvage_statement(p, broken);
        if (!rx_accept(p, RX_T_SEMICOLON) || rx_at(p, RX_T_NEWLINE)) return node;
        rx_append(statements, node);
    }
}

static rx_node *parse_plain_line(rx_parser *p, rx_open_suite *b, int32_t indent) {
    rx_node *node = rx_parse_simple_line(p, &b->statements, indent);
    bool failed = node->kind == RX_N_ERROR;
    if (rx_next_indent(p) > indent) {
        rx_line below = rx_survey_line(p, p->lexer.at);
        bool is_stump = (node->kind == RX_N_NAME || node->kind == RX_N_ATTRIBUTE) &&
                        !rx_line_is_fragment(p, &below);
        if (is_stump)
            rx_syntax_error(p, node->span,
                            "expected `with`, `if` or `def` here, since an indented block follows");
        bool has_colon =
            failed && rx_statement_last_line(p, node->span.start, indent, true).last == RX_T_COLON;
        if (is_stump || has_colon || (node->flags & RX_F_INCOMPLETE))
            return parse_headless(p, b, node->span, indent);
    }
    if (rx_next_indent(p) != indent || !looks_like_decorator(node)) return node;
    rx_token next = rx_peek(p);
    if (next.kind != RX_T_DEF && next.kind != RX_T_CLASS) return node;
    rx_diag *diag =
        failed ? NULL : rx_syntax_error(p, node->span, "expected `@` before this decorator");
    if (diag) rx_diag_fix(p->cx, diag, rx_span_at(node->span.start), "@", "Add the `@`");
    rx_lex(&p->lexer);
    return parse_definition(p, node, indent);
}

rx_node *rx_parse_statement(rx_parser *p, rx_open_suite *b, int32_t indent) {
    rx_node_kind kind;
    rx_lex(&p->lexer);
    if (rx_starts_definition(p->lexer.token)) return parse_definition(p, NULL, indent);
    switch (p->lexer.token.kind) {
    case RX_T_IF: kind = RX_N_IF; break;
    case RX_T_FOR: kind = RX_N_FOR; break;
    case RX_T_WHILE: kind = RX_N_WHILE; break;
    case RX_T_WITH: kind = RX_N_WITH; break;
    case RX_T_ELIF:
    case RX_T_ELSE:
    case RX_T_UNSUPPORTED: {
        rx_node *method =
            rx_parse_verbatim(p, rx_new_node(p, RX_N_DECORATORS, rx_span_at(rx_here(p))), indent);
        if (method) return method;
        if (b->statements.last && b->statements.last->kind == RX_N_IF)
            b->statements.last->flags |= RX_F_RECOVERED;
        return skip_unsupported(p, indent);
    }
    default: return parse_plain_line(p, b, indent);
    }
    return parse_compound(p, parse_header(p, kind, indent), indent);
}

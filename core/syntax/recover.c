/* What can be told of a statement that does not parse: where it ends, and what it meant to bind. */
#include "syntax/state.h"

static rx_lexer look_at(const rx_parser *p, rx_span span) {
    rx_lexer ahead = p->lexer;
    ahead.comments = NULL;
    ahead.end = span.end;
    rx_lex_from(&ahead, span.start);
    return ahead;
}

rx_line rx_survey_line(rx_parser *p, uint32_t start) {
    if (p->surveyed.end > start && p->surveyed.first.span.start == start) return p->surveyed;
    rx_lexer ahead = look_at(p, (rx_span){start, p->lexer.end});
    rx_line line = {.first = ahead.token, .second = RX_T_NEWLINE, .last = RX_T_NEWLINE};
    for (uint32_t count = 0; ahead.token.kind != RX_T_NEWLINE; count++) {
        line.last = ahead.token.kind;
        line.assigns |= line.last == RX_T_EQUALS && !line.balance;
        if (count == 1) line.second = line.last;
        line.balance += rx_token_opens(line.last) - rx_token_closes(line.last);
        if (line.last == RX_T_OPEN_STRING) {
            const char *text = ahead.text + ahead.token.span.start;
            char last = ahead.text[ahead.token.span.end - 1];
            line.opens_text = text[0] == text[1];
            line.last = last == ':' ? RX_T_COLON : last == ',' ? RX_T_COMMA : line.last;
        }
        rx_lex_from(&ahead, ahead.at);
    }
    line.end = ahead.token.span.start;
    line.next = ahead.at;
    line.next_indent = ahead.indent;
    p->surveyed = line;
    return line;
}

static bool starts_statement(const rx_line *line) {
    unsigned kind = line->first.kind;
    if (kind >= RX_T_IF && kind <= RX_T_FOR) return line->last == RX_T_COLON;
    return kind >= RX_T_ELIF || line->first.op == RX_OP_MATMUL;
}

bool rx_line_is_fragment(rx_parser *p, const rx_line *line) {
    if (starts_statement(line)) return false;
    if (line->last == RX_T_COMMA || rx_token_closes(line->first.kind) ||
        line->first.kind == RX_T_ARROW)
        return true;
    bool binds = line->second == RX_T_EQUALS && p->lexer.text[line->first.span.end] == ' ';
    if (line->balance < 0 && !binds) return true;
    return line->next_indent != RX_NO_LINE && strchr(")]}", p->lexer.text[line->next]);
}

/* After `(` in a signature, a line such as `x: R.Tensor(` is one more parameter. */
static bool continues_header(const rx_line *before, const rx_line *line) {
    bool expects_item = before->last == RX_T_COMMA || rx_token_opens(before->last);
    return line->last == RX_T_COLON || (expects_item && !line->assigns && line->second != RX_T_DOT);
}

rx_line rx_statement_last_line(rx_parser *p, uint32_t start, int32_t indent, bool is_header) {
    rx_line line = rx_survey_line(p, start);
    int32_t depth = line.balance;
    bool in_text = line.opens_text;
    while (line.next_indent != RX_NO_LINE) {
        bool deeper = line.next_indent > indent;
        rx_line next = rx_survey_line(p, line.next);
        bool ends_header = line.last == RX_T_COLON && !in_text && (is_header || depth <= 0);
        if (ends_header && (depth <= 0 || !rx_line_is_fragment(p, &next) || next.assigns)) break;
        if (starts_statement(&next)) break;
        bool continues;
        if (in_text) {
            continues = line.next_indent >= indent && next.second != RX_T_EQUALS &&
                        next.second != RX_T_COLON && next.second != RX_T_DOT;
        } else if (rx_token_closes(next.first.kind)) {
            continues = true;
        } else if (deeper) {
            bool is_open = depth > 0 || line.last == RX_T_COMMA;
            continues = (is_open && (!is_header || continues_header(&line, &next))) ||
                        rx_line_is_fragment(p, &next);
        } else {
            continues = depth > 0 && rx_line_is_fragment(p, &next);
        }
        if (!continues) break;
        line = next;
        depth += line.balance;
    }
    return line;
}

uint32_t rx_unclosed_line_end(rx_parser *p, rx_span statement) {
    rx_line line = rx_survey_line(p, statement.start);
    int32_t balance = line.balance;
    uint32_t end = statement.end;
    while (line.end < statement.end) {
        int32_t indent = line.next_indent;
        line = rx_survey_line(p, line.next);
        balance += line.balance;
        if (line.balance > 0 && line.next_indent <= indent && line.end < end) end = line.end;
    }
    return balance > 0 ? end : statement.end;
}

rx_node *rx_name_node(rx_parser *p, const rx_token *token) {
    rx_node *node = rx_new_node(p, RX_N_NAME, token->span);
    node->name = token->name;
    return node;
}

rx_node *rx_salvage_statement(rx_parser *p, rx_span span) {
    rx_children names = {rx_new_node(p, RX_N_ERROR, span), NULL};
    rx_lexer ahead = look_at(p, span);
    if (ahead.token.kind == RX_T_OPEN_PAREN) rx_lex(&ahead);
    bool assigns = false;
    while (ahead.token.kind == RX_T_NAME) {
        rx_token name = ahead.token;
        rx_lex(&ahead);
        if (ahead.token.kind == RX_T_DOT || ahead.token.kind == RX_T_OPEN_PAREN) break;
        rx_add_child(&names, rx_name_node(p, &name));
        if (ahead.token.kind == RX_T_CLOSE_PAREN) rx_lex(&ahead);
        assigns = ahead.token.kind == RX_T_EQUALS || ahead.token.kind == RX_T_COLON;
        if (ahead.token.kind == RX_T_COMMA) rx_lex(&ahead);
    }
    /* What follows a semicolon, or a line break that went missing, is lost too. */
    for (; assigns && ahead.at < span.end; rx_lex(&ahead))
        assigns = ahead.token.kind != RX_T_SEMICOLON && ahead.token.kind < RX_T_ELIF;
    names.parent->flags = assigns ? RX_F_RECOVERED : RX_F_RECOVERED | RX_F_INCOMPLETE;
    return names.parent;
}

/* Whether what follows shows that the annotation before it was read to its true end. */
static bool ends_parameter(rx_lexer ahead) {
    if (ahead.token.kind == RX_T_COMMA) rx_lex(&ahead);
    unsigned kind = ahead.token.kind;
    rx_lex(&ahead);
    if (kind == RX_T_CLOSE_PAREN && ahead.token.kind == RX_T_ARROW) return true;
    return (kind == RX_T_NAME || kind == RX_T_CLOSE_PAREN) && ahead.token.kind == RX_T_COLON;
}

/* Every `name:` is a parameter, and keeps its annotation if that is whole. */
static rx_node *salvage_parameters(rx_parser *p, rx_lexer from, rx_span span) {
    rx_children list = {rx_new_node(p, RX_N_PARAMS, span), NULL};
    rx_parser trial = *p;
    trial.lexer = from;
    trial.quiet = true;
    while (trial.lexer.at < span.end && !rx_at(&trial, RX_T_ARROW)) {
        rx_token name = trial.lexer.token;
        rx_lex(&trial.lexer);
        if (name.kind != RX_T_NAME || !rx_accept(&trial, RX_T_COLON)) continue;
        rx_lexer before = trial.lexer;
        trial.lexer.depth = 1;
        rx_node *annotation = rx_parse_expression(&trial);
        if (rx_failed(&trial) || !ends_parameter(trial.lexer)) {
            annotation = rx_new_node(p, RX_N_ERROR, rx_span_at(name.span.end));
            /* An unclosed annotation has run into the next name; going back to it once is enough.
             */
            if (before.at > trial.overshoot) {
                trial.overshoot = trial.lexer.at;
                trial.lexer = before;
            }
        }
        rx_children param = {rx_new_node(p, RX_N_PARAM, rx_span_join(name.span, annotation->span)),
                             NULL};
        param.parent->name = name.name;
        rx_add_child(&param, annotation);
        rx_add_child(&param, rx_new_node(p, RX_N_ABSENT, rx_span_at(annotation->span.end)));
        rx_add_child(&list, param.parent);
    }
    return list.parent;
}

/* The last name before the first bracket or colon. */
static rx_node *salvage_name(rx_parser *p, rx_lexer *ahead, const char *otherwise) {
    rx_token name = {.span = ahead->token.span, .name = rx_intern(p->cx, otherwise)};
    for (; ahead->token.kind == RX_T_NAME || ahead->token.kind >= RX_T_TRUE; rx_lex(ahead)) {
        if (ahead->token.kind == RX_T_NAME) name = ahead->token;
    }
    return rx_name_node(p, &name);
}

rx_children rx_salvage_header(rx_parser *p, rx_node_kind kind, rx_span span) {
    rx_children node = {rx_new_node(p, kind, span), NULL};
    rx_span end = rx_span_at(span.end);
    node.parent->flags = RX_F_RECOVERED;
    if (kind == RX_N_DEF || kind == RX_N_CLASS) {
        rx_lexer ahead = look_at(p, span);
        rx_add_child(&node, salvage_name(p, &ahead, kind == RX_N_DEF ? "unnamed" : "Module"));
        rx_add_child(&node, rx_new_node(p, RX_N_ABSENT, rx_span_at(node.last->span.end)));
        if (kind == RX_N_CLASS) return node;
        /* The name may be wrong, and then the block has lost the right one. */
        if (!rx_token_opens(ahead.token.kind) || node.parent->first->span.end != ahead.previous_end)
            node.parent->flags |= RX_F_INCOMPLETE;
        rx_add_child(&node,
                     salvage_parameters(p, ahead, (rx_span){ahead.token.span.start, span.end}));
        rx_add_child(&node, rx_new_node(p, RX_N_ERROR, end));
    } else if (kind == RX_N_WITH) {
        rx_children item = {rx_new_node(p, RX_N_WITH_ITEM, span), NULL};
        rx_add_child(&item, rx_new_node(p, RX_N_ERROR, span));
        rx_add_child(&item, rx_new_node(p, RX_N_ABSENT, end));
        rx_add_child(&node, item.parent);
    } else if (kind != RX_N_BLOCK) {
        rx_add_child(&node, rx_new_node(p, RX_N_ERROR, span));
        if (kind == RX_N_FOR) rx_add_child(&node, rx_new_node(p, RX_N_ERROR, end));
    }
    return node;
}

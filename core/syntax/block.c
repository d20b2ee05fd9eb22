/* Which block each line belongs to, also where its indentation is wrong. */
#include "syntax/block.h"

enum { USUAL_STEP = 4 };

/* Turns the last statement into an error that reaches to `end`. */
static void discard_last(rx_parser *p, rx_children *statements, uint32_t end) {
    rx_node *last = statements->last, *parent = statements->parent;
    *last = *rx_salvage_statement(p, (rx_span){last->span.start, end});
    parent->flags |= last->flags & RX_F_INCOMPLETE;
    parent->span.end = end;
    if (parent->height <= last->height) parent->height = last->height + 1;
}

/* Whether a line that starts with `token` would rather follow the block than stand in it. */
static bool follows_block(const rx_open_suite *b, rx_token token) {
    if (rx_starts_branch(token)) return b->owner == RX_N_IF;
    if (b->owner == RX_N_CLASS) return false;
    const rx_node *last = b->statements.last;
    if (last && (last->kind == RX_N_RETURN || (b->owner == RX_N_WITH && last->kind == RX_N_CALL)))
        return true;
    return rx_starts_definition(token) || (token.kind == RX_T_RETURN && b->owner != RX_N_DEF);
}

/* Whether the next line, which is back at an outer level, has only lost its indentation: valid
 * Python never goes on in a block that a line has closed. */
static bool is_stray_dedent(rx_parser *p, const rx_open_suite *b) {
    rx_token first = rx_peek(p);
    if (first.kind == RX_T_DEF || first.kind == RX_T_CLASS || rx_starts_branch(first)) return false;
    if (follows_block(b, first)) return false;
    if (first.kind == RX_T_RETURN && b->owner == RX_N_DEF && p->functions == 1) return true;
    bool opens_block = first.kind >= RX_T_IF && first.kind <= RX_T_UNSUPPORTED;
    if (opens_block && b->owner != RX_N_DEF) return false;
    rx_line line = rx_survey_line(p, p->lexer.at);
    if (opens_block) return p->functions == 1 && line.next_indent > b->indent;
    int32_t balance = line.balance;
    for (uint32_t end = balance ? rx_statement_last_line(p, p->lexer.at, b->outer, false).end : 0;
         line.end < end; balance += line.balance)
        line = rx_survey_line(p, line.next);
    return line.next_indent == b->indent && !balance && line.last != RX_T_COLON;
}

/* Decides whether the next line, whose indentation is not the block's, belongs to it all the same,
 * and reports a run of such lines once. */
static bool takes_misaligned_line(rx_parser *p, rx_open_suite *b) {
    int32_t found = rx_next_indent(p);
    if (found == RX_NO_LINE) return false;
    if (found <= b->outer ? !is_stray_dedent(p, b)
                          : found < b->indent && follows_block(b, rx_peek(p)))
        return false;
    if (found == b->stray) return true;
    bool first_is_wrong =
        found == b->outer + USUAL_STEP && b->statements.last == b->statements.parent->first &&
        (b->indent > found || rx_survey_line(p, p->lexer.at).next_indent != b->indent);
    if (first_is_wrong) {
        rx_report_indent(p, b->first_line, found,
                         "this line is not aligned with the rest of its block");
        b->indent = found;
    } else {
        /* Moving one line is no cure where others have strayed with it. */
        int32_t below = rx_survey_line(p, p->lexer.at).next_indent;
        bool is_alone = below != found && (below <= b->indent || below == b->indent + USUAL_STEP);
        rx_report_indent(p, p->lexer.at, is_alone ? b->indent : RX_NO_LINE,
                         found > b->indent
                             ? "this line is indented, but the line above opens no block"
                             : "this line is indented less than the rest of its block");
        b->stray = found;
    }
    return true;
}

/* Indented lines such as `x, y)` belong to the statement above, which lacks an opening bracket. */
static bool skip_fragments(rx_parser *p, rx_open_suite *b) {
    rx_line line = rx_survey_line(p, p->lexer.at);
    rx_node *last = b->statements.last;
    if (!last || !rx_line_is_fragment(p, &line)) return false;
    rx_syntax_help(p,
                   rx_syntax_error(p, rx_character_before(p, p->lexer.previous_end),
                                   "the statement ends here, but the next line continues it"),
                   "this line lacks an opening bracket, or has one closing bracket too many");
    uint32_t end = rx_statement_last_line(p, p->lexer.at, b->indent, false).end;
    rx_skip_to_line_end(p, end);
    if (last->kind != RX_N_DEF && last->kind != RX_N_CLASS) discard_last(p, &b->statements, end);
    return true;
}

/* The level to read a misaligned line at: its own if the lines under it have moved with it. */
static int32_t likely_indent(rx_parser *p, const rx_open_suite *b) {
    int32_t found = rx_next_indent(p);
    rx_line line = rx_survey_line(p, p->lexer.at);
    if (line.first.op == RX_OP_MATMUL) return line.next_indent == found ? found : b->indent;
    bool is_header_alone = line.first.kind >= RX_T_IF && line.next_indent == b->indent + USUAL_STEP;
    return found <= b->outer || is_header_alone ? b->indent : found;
}

/* The first line sets the indentation of a block, unless it is a decorator that strays from its
 * `def`. */
static void align_with_definition(rx_parser *p, rx_open_suite *b) {
    if (p->lexer.text[p->lexer.at] != '@' || b->indent == b->outer + USUAL_STEP) return;
    rx_line line = rx_survey_line(p, p->lexer.at);
    if (!line.balance && line.next_indent == b->outer + USUAL_STEP) {
        rx_report_indent(p, p->lexer.at, line.next_indent,
                         "this decorator is not aligned with its `def`");
        b->indent = line.next_indent;
        rx_append(&b->statements, rx_parse_statement(p, b, b->indent));
    }
}

static void parse_statements(rx_parser *p, rx_open_suite *b) {
    for (;;) {
        int32_t found = rx_next_indent(p);
        if (found == b->indent) {
            /* A block that is level with its header has no indentation to end it. */
            if (b->indent == b->outer && follows_block(b, rx_peek(p))) break;
            b->stray = RX_NO_LINE;
        } else if (found > b->indent && skip_fragments(p, b)) {
            continue;
        } else if (!takes_misaligned_line(p, b)) {
            break;
        }
        rx_append(&b->statements,
                  rx_parse_statement(p, b, found == b->indent ? found : likely_indent(p, b)));
    }
    if (p->stopped || p->is_cut) b->statements.parent->flags |= RX_F_INCOMPLETE;
}

/* The line after a header is not indented. False if the block is empty. */
static bool find_unindented_body(rx_parser *p, rx_open_suite *b, const rx_node *owner) {
    uint32_t header_end = p->lexer.previous_end;
    bool has_line = b->indent != RX_NO_LINE && !follows_block(b, rx_peek(p));
    rx_line line = rx_survey_line(p, p->lexer.at);
    int32_t below = line.next_indent;
    /* Without a block of its own, a line cannot be followed by a deeper one. */
    bool has_strayed = below > b->indent && line.last != RX_T_COLON;
    bool is_silent = owner->flags & RX_F_RECOVERED;
    b->statements.parent->flags |= RX_F_INCOMPLETE;
    if (!has_line || (b->indent < b->outer && below <= b->outer && !has_strayed)) {
        if (!is_silent)
            rx_syntax_error(p, rx_character_before(p, header_end),
                            "expected an indented block after this line");
        b->statements.parent->span = rx_span_at(header_end);
        p->is_cut = b->indent == RX_NO_LINE;
        return false;
    }
    if (!is_silent)
        rx_report_indent(p, p->lexer.at, RX_NO_LINE,
                         "expected an indented block, but this line is not indented");
    if (has_strayed) b->indent = b->outer + USUAL_STEP;
    if (below > b->outer) b->indent = b->outer + USUAL_STEP < below ? b->outer + USUAL_STEP : below;
    rx_append(&b->statements, rx_parse_statement(p, b, b->indent));
    return true;
}

rx_node *rx_parse_suite(rx_parser *p, rx_node *owner, int32_t indent) {
    bool on_header_line = !rx_at(p, RX_T_NEWLINE);
    uint32_t start = on_header_line ? rx_here(p) : p->lexer.at;
    rx_open_suite b = {rx_open_node(p, RX_N_BLOCK, start),
                       (rx_node_kind)owner->kind,
                       indent,
                       rx_next_indent(p),
                       RX_NO_LINE,
                       start};
    if (!rx_enter_block(p)) {
        b.statements.parent->flags |= RX_F_INCOMPLETE;
    } else if (on_header_line) {
        rx_node *last = rx_parse_simple_line(p, &b.statements, INT32_MAX);
        rx_append(&b.statements, last);
        b.indent = rx_next_indent(p);
        if (b.indent > indent) {
            if (last->kind != RX_N_ERROR)
                rx_syntax_error(
                    p, last->span,
                    "expected the line to end at its `:`, since an indented block follows");
            discard_last(p, &b.statements, last->span.end);
            owner->flags |= RX_F_RECOVERED;
            parse_statements(p, &b);
        }
    } else if (b.indent > indent) {
        align_with_definition(p, &b);
        parse_statements(p, &b);
    } else if (find_unindented_body(p, &b, owner)) {
        parse_statements(p, &b);
    }
    p->blocks--;
    return b.statements.parent;
}

rx_node *rx_parse_top_level(rx_parser *p) {
    uint32_t start = p->lexer.at;
    rx_open_suite b = {
        rx_open_node(p, RX_N_BLOCK, start), RX_N_BLOCK, RX_NO_LINE, 0, RX_NO_LINE, start};
    parse_statements(p, &b);
    return b.statements.parent;
}

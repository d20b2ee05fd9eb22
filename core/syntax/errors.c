/* The wording of syntax errors, and their fixes. */
#include "paste/unicode.h"
#include "syntax/state.h"

enum { MAX_QUOTED_BYTES = 30 };

static bool breaks_line(const rx_parser *p, uint32_t a, uint32_t b) {
    return memchr(p->lexer.text + (a < b ? a : b), '\n', a < b ? b - a : a - b);
}

/* A line gets one error. Deleting its first word also indents it, which is then not the fault. */
static bool is_new_fault(rx_parser *p, rx_span span) {
    const rx_diag *last = p->cx->diags.count ? RX_LAST(p->cx->diags) : NULL;
    if (!last || last != p->last_error || breaks_line(p, last->span.start, span.start)) return true;
    if (last != p->indent_error) return false;
    rx_diags_rewind(p->cx, p->cx->diags.count - 1);
    return true;
}

static rx_diag *report(rx_parser *p, rx_span span, const char *format, va_list arguments) {
    if (p->quiet || p->stopped || rx_failed(p) || !is_new_fault(p, span)) return NULL;
    if (p->cx->diags.count < RX_MAX_DIAGNOSTICS)
        return p->last_error = rx_vreport(p->cx, RX_E_SYNTAX, span, format, arguments);
    p->stopped = true;
    if (RX_LAST(p->cx->diags)->code != RX_E_LIMIT)
        rx_report(p->cx, RX_E_LIMIT, span, "reading stopped here, at the limit of %d diagnostics",
                  RX_MAX_DIAGNOSTICS);
    return NULL;
}

static void unwind(rx_parser *p) {
    if (!rx_failed(p)) p->failed_at = rx_here(p);
    p->lexer.token.kind = RX_T_FAILED;
}

rx_diag *rx_syntax_error(rx_parser *p, rx_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rx_diag *diag = report(p, span, format, arguments);
    va_end(arguments);
    return diag;
}

rx_diag *rx_fail(rx_parser *p, rx_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rx_diag *diag = report(p, span, format, arguments);
    va_end(arguments);
    unwind(p);
    return diag;
}

void rx_syntax_help(rx_parser *p, rx_diag *diag, const char *help) {
    if (diag) rx_diag_help(p->cx, diag, "%s", help);
}

static void offer(rx_parser *p, rx_diag *diag, rx_span span, const char *text, const char *title) {
    if (diag) rx_diag_fix(p->cx, diag, span, text, "%s", title);
}

void rx_fail_limit(rx_parser *p, const char *what, int limit) {
    if (!p->quiet && !p->stopped && !rx_failed(p)) {
        rx_diag *diag = rx_report(p->cx, RX_E_LIMIT, p->lexer.token.span,
                                  "%s at most %d levels deep", what, limit);
        rx_syntax_help(p, diag, "give the inner parts names of their own");
        p->stopped = true;
    }
    unwind(p);
}

void rx_report_indent(rx_parser *p, uint32_t start, int32_t wanted, const char *message) {
    rx_lexer ahead = p->lexer;
    ahead.comments = NULL;
    rx_lex_from(&ahead, start);
    rx_diag *diag = rx_syntax_error(p, ahead.token.span, "%s", message);
    p->indent_error = diag;
    if (!diag || wanted < 0 || wanted > 4 * RX_MAX_NESTING) return;
    rx_syntax_help(p, diag, "the statements of one block all start in the same column");
    uint32_t line = start;
    while (line && p->lexer.text[line - 1] == ' ') line--;
    /* Only what differs is edited, so that a margin in the paste stays. */
    int32_t extra = (int32_t)(start - line) - wanted;
    rx_span span = {extra > 0 ? start - (uint32_t)extra : start, start};
    size_t missing = extra > 0 ? 0 : (size_t)-extra;
    offer(p, diag, span, memset(RX_NEW_ARRAY(&p->cx->arena, char, missing + 1), ' ', missing),
          "Align the line with its block");
}

static bool is_curly_quote(uint32_t code) { return code >= 0x2018 && code <= 0x201F; }

/* The ASCII character that a word processor or an input method replaced, or 0. */
static char ascii_twin(uint32_t code) {
    if (is_curly_quote(code)) return '"';
    if (code >= 0xFF01 && code <= 0xFF5E) return (char)(code - 0xFEE0);
    if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212) return '-';
    return (char)(code == 0xD7 ? '*' : code == 0x3001 ? ',' : code == 0x3002 ? '.' : 0);
}

/* Replaces every such character in the rest of the line, since they come in pairs. */
static void offer_ascii(rx_parser *p, rx_diag *diag, uint32_t at) {
    const char *text = p->lexer.text;
    for (int edits = 0;
         diag && edits < 64 && at < p->lexer.end && text[at] != '\n' && text[at] != '#';) {
        uint32_t start = at;
        char twin[2] = {ascii_twin(rx_next_code_point(text, &at)), 0};
        if (!twin[0]) continue;
        if (edits++) {
            rx_diag_edit(p->cx, diag, (rx_span){start, at}, twin);
        } else {
            offer(p, diag, (rx_span){start, at}, twin, "Use plain ASCII characters");
        }
    }
}

static void fail_on_character(rx_parser *p, rx_span span) {
    const char *text = p->lexer.text + span.start;
    int length = (int)rx_span_length(span);
    uint32_t end = span.start, code = rx_next_code_point(p->lexer.text, &end);
    if (ascii_twin(code)) {
        rx_diag *diag = rx_fail(
            p, span, "`%.*s` is %s, where Python needs a plain `%c`", length, text,
            is_curly_quote(code) ? "a curly quote" : "a typographic character", ascii_twin(code));
        rx_syntax_help(p, diag, "word processors, chat programs and input methods put these in");
        offer_ascii(p, diag, span.start);
    } else if (code == 0x2026) {
        rx_fail(p, span, "the program is shortened here with `%.*s`", length, text);
    } else if (code == 0xFFFD) {
        rx_syntax_help(p, rx_fail(p, span, "a character here was damaged, or is not UTF-8"),
                       "save the text as UTF-8, or type the character again");
    } else if (code < ' ' || (code >= 0x7F && code <= 0xA0)) {
        offer(p,
              rx_fail(p, span, "the invisible character U+%04X cannot stand in a program",
                      (unsigned)code),
              span, "", "Remove it");
    } else if (code == '\\') {
        rx_fail(p, span, "a `\\` continues a line only as its very last character");
    } else {
        rx_diag *diag =
            rx_fail(p, span, "`%.*s` has no meaning outside a string or a comment", length, text);
        if (code == '!')
            rx_syntax_help(p, diag, "Python writes `not x`, and Relax `R.logical_not(x)`");
    }
}

static void fail_on_open_string(rx_parser *p, rx_span span) {
    const char *text = p->lexer.text + span.start;
    while (*text != '"' && *text != '\'') text++;
    int quotes = text[1] == text[0] ? 3 : 1;
    rx_diag *diag = rx_fail(p, span, "this string is never closed");
    if (diag)
        rx_diag_help(p->cx, diag, "end it with `%.*s`%s", quotes, text,
                     quotes == 1 ? " on the same line" : "");
}

static char closer_of(char opener) { return (char)(opener == '(' ? ')' : opener + 2); }

static void fail_on_open_bracket(rx_parser *p) {
    const char *text = p->lexer.text;
    char opener = text[p->opener.start], closer[2] = {closer_of(opener), 0};
    uint32_t end = p->lexer.previous_end;
    bool can_close = p->lexer.depth == 1 && strchr(")]}\"'", text[end - 1]);
    can_close |= p->lexer.depth == 1 && rx_digit_value(text[end - 1]) < 36;
    rx_diag *diag = rx_fail(p, p->opener, "this `%c` is never closed", opener);
    if (diag)
        rx_diag_help(p->cx, diag, "the statement ends before its `%s`; was the text cut off?",
                     closer);
    if (can_close) offer(p, diag, rx_span_at(end), closer, "Close the bracket");
}

rx_span rx_character_before(const rx_parser *p, uint32_t end) {
    uint32_t start = end - (end > 0);
    while (start && (p->lexer.text[start] & 0xC0) == 0x80) start--;
    return (rx_span){start, end};
}

/* Inside brackets, a line that does not end in a comma is more to blame than the next one. */
static bool follows_unfinished_line(const rx_parser *p) {
    uint32_t end = p->lexer.previous_end;
    return !rx_span_is_empty(p->opener) && !rx_token_closes(p->lexer.token.kind) &&
           !strchr(",([{", p->lexer.text[end - 1]) && breaks_line(p, end, rx_here(p));
}

void rx_fail_expecting(rx_parser *p, const char *expected) {
    if (p->quiet || rx_failed(p)) {
        unwind(p);
        return;
    }
    const char *text = p->lexer.text;
    rx_token token = p->lexer.token;
    rx_span span = token.span;
    uint32_t before = p->lexer.previous_end;
    char previous = before ? text[before - 1] : '\0';
    if (token.kind == RX_T_BAD) {
        fail_on_character(p, span);
    } else if (token.kind == RX_T_OPEN_STRING) {
        fail_on_open_string(p, span);
    } else if (token.kind == RX_T_END && !rx_span_is_empty(p->opener)) {
        fail_on_open_bracket(p);
    } else if (token.kind == RX_T_NEWLINE || token.kind == RX_T_END || follows_unfinished_line(p)) {
        rx_fail(p, rx_character_before(p, before), "expected %s, but the line ends", expected);
    } else if (rx_token_closes(token.kind) && rx_span_is_empty(p->opener)) {
        rx_diag *diag = rx_fail(p, span, "this `%c` closes no bracket", text[span.start]);
        if (previous == text[span.start] && text[span.end] == '\n')
            offer(p, diag, span, "", "Remove it");
    } else if (token.kind == RX_T_SUSPEND || token.kind == RX_T_UNSUPPORTED) {
        rx_fail(p, span, "TVMScript has no `%s`", token.name->text);
    } else if (token.kind == RX_T_COLON && text[span.end] == '=') {
        rx_syntax_help(p, rx_fail(p, span, "TVMScript has no `:=`"),
                       "bind the name in a statement of its own");
    } else {
        uint32_t length = 0;
        while (span.start + length < span.end && text[span.start + length] != '\n' &&
               (length < MAX_QUOTED_BYTES || (text[span.start + length] & 0xC0) == 0x80))
            length++;
        span.end = span.start + length;
        rx_diag *diag =
            rx_fail(p, span, "expected %s, but found %s`%.*s`", expected,
                    token.kind >= RX_T_TRUE ? "the keyword " : "", (int)length, text + span.start);
        if (token.kind == RX_T_COMMA && previous == ',')
            offer(p, diag, span, "", "Remove the extra comma");
        if (token.op == RX_OP_FLOORDIV) rx_syntax_help(p, diag, "a comment starts with `#`");
        if (token.op == RX_OP_BIT_AND || token.op == RX_OP_BIT_OR)
            rx_syntax_help(p, diag, "Python writes `and` and `or`");
    }
}

void rx_fail_in_brackets(rx_parser *p) {
    if (p->quiet || rx_failed(p)) {
        unwind(p);
        return;
    }
    rx_token token = p->lexer.token;
    char opener = p->lexer.text[p->opener.start];
    const rx_diag *earlier = p->last_error;
    rx_fail_expecting(p, opener == '('   ? "`,` or `)`"
                         : opener == '[' ? "`,` or `]`"
                                         : "`,` or `}`");
    rx_diag *diag = p->last_error;
    if (diag == earlier) return;
    if (rx_token_closes(token.kind)) {
        rx_diag_related(p->cx, diag, p->opener, "this `%c` is still open", opener);
    } else if (token.kind == RX_T_EQUALS) {
        rx_syntax_help(
            p, diag,
            opener == '{'
                ? "a dictionary is written `{\"key\": value}`"
                : "only a plain name in a call takes `=`; is a `)` or a `,` missing before it?");
    } else if (token.kind >= RX_T_NAME && token.kind <= RX_T_STRING &&
               token.span.start > p->lexer.previous_end) {
        rx_syntax_help(p, diag, "a comma is probably missing");
        offer(p, diag, rx_span_at(p->lexer.previous_end), ",", "Add the comma");
    }
}

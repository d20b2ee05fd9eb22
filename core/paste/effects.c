/* What one statement around the programs could do to names. Where in doubt, it does more. */
#include "paste/python.h"

enum { WORD = 'a', KEYWORD = 'k', LITERAL = '0', OPERATOR = '+', AUGMENT = 'u', WALRUS = 'w' };

typedef struct {
    rx_span span;
    char kind;       /* one of the above, or the character itself: a bracket, or one of `.,:;=` */
    bool is_nested;  /* in brackets */
    bool in_trailer; /* in those of a call or a subscript */
} token;

typedef struct {
    rx_context *cx;
    const char *text;
    RX_VEC(token) tokens; /* between two `;` of our own, so that each has two neighbours */
    rx_python_effects effects;
} statement;

static bool is(const statement *s, const token *t, const char *words) {
    return rx_lists_bytes(words, s->text + t->span.start, rx_span_length(t->span));
}

static token read_operator(const char *text, uint32_t at) {
    uint32_t end = at;
    while (rx_is_one_of(text[end], "+-*/%&|^<>@!~")) end++;
    if (text[end] != '=') return (token){{at, end}, .kind = OPERATOR};
    if (text[++end] == '=') return (token){{at, end + 1}, .kind = OPERATOR};
    bool compares = end == at + 2 && rx_is_one_of(text[at], "<>!");
    return (token){{at, end}, .kind = (char)(end == at + 1 ? '=' : compares ? OPERATOR : AUGMENT)};
}

static token read_token(const char *text, uint32_t at) {
    static const char keywords[] = "and as assert async await case class def del elif else except "
                                   "finally for from global if import in is lambda match nonlocal "
                                   "not or raise return try while with yield";
    if (rx_is_word(text[at])) {
        rx_span word = {at, rx_skip_word(text, at)};
        if (rx_is_digit(text[at]) || rx_is_one_of(text[word.end], "'\""))
            return (token){word, .kind = LITERAL};
        bool is_keyword = rx_lists_bytes(keywords, text + at, rx_span_length(word));
        return (token){word, .kind = is_keyword ? KEYWORD : WORD};
    }
    if (rx_starts_with(text + at, ":=")) return (token){{at, at + 2}, .kind = WALRUS};
    if (rx_is_one_of(text[at], "+-*/%&|^<>@!~=")) return read_operator(text, at);
    return (token){{at, at + 1},
                   .kind = (char)(rx_is_one_of(text[at], "()[]{}.,:;") ? text[at] : OPERATOR)};
}

static void add_use(statement *s, rx_use_kind kind, rx_span span) {
    const rx_name *name = rx_intern_bytes(s->cx, s->text + span.start, rx_span_length(span));
    RX_PUSH(&s->cx->arena, s->effects.uses, (rx_outer_use){kind, name, span});
}

/* An f-string runs what is in its braces, and with a `(` that may be a call or a `:=`. */
static void read_fields(statement *s, rx_span string) {
    const char *text = s->text;
    rx_span fields = {rx_find_byte(text, string, '{'), string.end};
    if (!rx_contains(text, fields, "(")) return;
    for (rx_span word; fields.start < fields.end; fields.start = word.end + 1) {
        word = (rx_span){fields.start, rx_skip_word(text, fields.start)};
        bool is_assigned = rx_starts_with(text + rx_skip_blanks(text, word.end), ":=");
        if (!rx_span_is_empty(word)) add_use(s, is_assigned ? RX_USE_REBIND : RX_USE_EXPOSE, word);
    }
}

/* The end of the string that opens at `at`. */
static uint32_t read_string(statement *s, uint32_t at, uint32_t line_end, uint32_t limit) {
    const char *text = s->text, quotes[] = {text[at], text[at], text[at], 0};
    uint32_t end = rx_starts_with(text + at, quotes)
                       ? rx_find(text, (rx_span){at + 3, limit}, quotes) + 3
                       : rx_find_closing_quote(text, (rx_span){at, line_end}) + 1;
    if (end > limit) end = limit;
    if (at && rx_is_one_of(text[at - 1], "fF")) read_fields(s, (rx_span){at, end});
    return end;
}

static void tokenize(statement *s, const rx_line_layout *layout, rx_paste_line line, rx_span code) {
    const char *text = s->text;
    RX_PUSH(&s->cx->scratch, s->tokens, (token){.kind = ';'});
    int32_t depth = 0, trailer = 0; /* the depth inside the outermost trailer, or 0 */
    for (uint32_t at = code.start; (at = rx_skip_blanks(text, at)) < code.end;) {
        while (at > line.end) line = rx_line_after(layout, &line);
        if (at == line.end || text[at] == '#' || text[at] == '\\') {
            line = rx_line_after(layout, &line);
            at = line.code;
            continue;
        }
        token next = rx_opens_string(text, at)
                         ? (token){{at, read_string(s, at, line.end, code.end)}, .kind = LITERAL}
                         : read_token(text, at);
        if (rx_is_one_of(next.kind, ")]}") && depth && depth-- == trailer) trailer = 0;
        next.is_nested = depth > 0;
        next.in_trailer = trailer > 0;
        if (rx_is_one_of(next.kind, "([{")) {
            char before = RX_LAST(s->tokens).kind;
            depth++;
            if (!trailer && (before == WORD || before == ')' || before == ']')) trailer = depth;
        }
        RX_PUSH(&s->cx->scratch, s->tokens, next);
        at = next.span.end;
    }
    RX_PUSH(&s->cx->scratch, s->tokens, (token){.kind = ';'});
}

/* Python never has two names in a row. What starts as an assignment is taken for a broken one. */
static bool is_prose(const token *t, const token *end) {
    for (; t < end && t->kind != '='; t++)
        if (t->kind == WORD && t[1].kind == WORD) return true;
    return false;
}

static bool is_variable(const token *t) {
    return t->kind == WORD && t[-1].kind != '.' && !(t->is_nested && t[1].kind == '=');
}

static bool could_be_target(const token *t) {
    return !t->in_trailer && !rx_is_one_of(t[1].kind, ".[(");
}

static bool assigns_by_string(const statement *s, const token *t) {
    /* The text's own module, as in `sys.modules[__name__]` */
    if (is(s, t, "__main__") || (is(s, t, "__name__") && t[-1].kind == '[')) return true;
    if (t[1].kind != '(') return false;
    return is(s, t, "exec eval") || (is(s, t, "globals locals vars") && t[2].kind == ')');
}

static void read_import(statement *s, const token *t, const token *end, bool is_followed) {
    while (t < end && !is(s, t, "import")) t++;
    s->effects.imports |= is_followed && t < end;
    for (t++; t < end; t++) {
        s->effects.is_dynamic |= is(s, t, "*");
        if (is_variable(t) && !is(s, t + 1, "as"))
            add_use(s, is_followed ? RX_USE_IMPORT : RX_USE_REBIND, t->span);
    }
}

/* The names before `targets` are bound, and those from `value` on are read. */
typedef struct {
    const token *targets, *value;
    bool is_definition; /* the checker can follow it */
} assignment;

static assignment find_assignment(const statement *s, const token *first, const token *end) {
    if (is(s, first, "del") && first[1].kind != '=') return (assignment){end, end, false};
    const token *sign = first, *colon = NULL;
    bool is_plain = true, has_walrus = false;
    for (const token *t = first; t < end; t++) {
        has_walrus |= t->kind == WALRUS;
        if (t->is_nested) continue;
        if (is(s, first, "for") && is(s, t, "in")) return (assignment){t, t, false};
        if (is(s, t, "lambda")) break;
        if (t->kind == ':' && sign == first && !colon) colon = t;
        if (t->kind == '=' || t->kind == AUGMENT) sign = t;
    }
    if (sign == first) return (assignment){first, first, false};
    for (const token *t = first; t < (colon ? colon : sign); t++)
        is_plain &= t->kind == WORD ? could_be_target(t) : rx_is_one_of(t->kind, "()[],=");
    bool is_definition = is_plain && sign->kind == '=' && !has_walrus;
    return (assignment){colon && is_plain ? colon : sign, sign, is_definition};
}

static rx_use_kind use_at(const statement *s, const token *first, const token *t,
                          assignment parts) {
    if (is(s, first, "global nonlocal")) return RX_USE_SHARE;
    if (t[1].kind == WALRUS || is(s, t - 1, "as def class")) return RX_USE_REBIND;
    if (t < parts.targets && could_be_target(t))
        return parts.is_definition ? RX_USE_DEFINE : RX_USE_REBIND;
    return parts.is_definition && t > parts.value ? RX_USE_READ : RX_USE_EXPOSE;
}

static void read_parameters(statement *s, const token *t, const token *end) {
    for (int32_t depth = 0; t < end; t++) {
        depth += rx_is_one_of(t->kind, "([{") - rx_is_one_of(t->kind, ")]}");
        const token *before = t - 1 - is(s, t - 1, "* **");
        if (t->kind == WORD && depth == 1 && rx_is_one_of(before->kind, "(,"))
            add_use(s, RX_USE_PARAMETER, t->span);
        else if (t->kind == WORD && t[-1].kind != '.')
            add_use(s, RX_USE_EXPOSE, t->span);
    }
}

/* A simple statement, or the header of a compound one. */
static void read_part(statement *s, const token *first, const token *end, bool is_followed) {
    if (is(s, first, "import from")) {
        read_import(s, first, end, is_followed);
        return;
    }
    if (is(s, first, "def") && first[1].kind == WORD) {
        add_use(s, RX_USE_REBIND, first[1].span);
        read_parameters(s, first + 2, end);
        return;
    }
    assignment parts = find_assignment(s, first, end);
    s->effects.defines |= parts.is_definition &= is_followed;
    bool is_case = is(s, first, "case") && end->kind == ':', unpacks = false; /* `as (a, b)` */
    for (const token *t = first; t < end; t++) {
        s->effects.is_deferred |= is(s, t, "lambda");
        unpacks = t->is_nested ? unpacks : is(s, t - 1, "as");
        if (!is_variable(t)) continue;
        s->effects.is_dynamic |= assigns_by_string(s, t);
        bool is_pattern = (is_case || unpacks) && !rx_is_one_of(t[1].kind, ".[(");
        rx_use_kind kind = is_pattern ? RX_USE_REBIND : use_at(s, first, t, parts);
        if (kind == RX_USE_REBIND && t[1].kind == AUGMENT) add_use(s, RX_USE_EXPOSE, t->span);
        add_use(s, kind, t->span);
    }
}

static rx_suite_kind suite_of(const statement *s, const token *keyword) {
    if (is(s, keyword, "def")) return RX_OPENS_FUNCTION;
    if (is(s, keyword, "class")) return RX_OPENS_CLASS;
    if (is(s, keyword, "for while")) return RX_OPENS_LOOP;
    return is(s, keyword, "if elif else try except case") ? RX_OPENS_BRANCH : RX_OPENS_NOTHING;
}

static void read_parts(statement *s, const token *first, const token *end) {
    bool is_followed = true;
    if (is(s, first, "% %%") && first + 1 < end) { /* IPython's `%time N = 8` */
        s->effects.is_dynamic = is(s, first + 1, "run store load");
        first += 2;
        is_followed = false;
    }
    if (first + 1 < end && is(s, first, "type") && first[1].kind == WORD) { /* `type N = int` */
        first++;
        is_followed = false;
    }
    first += first < end && is(s, first, "async");
    if (first >= end || is(s, first, "!") || is_prose(first, end)) return;
    rx_suite_kind suite = suite_of(s, first);
    bool in_header = first[1].kind != '=' && (suite || is(s, first, "with finally"));
    is_followed &= !in_header;
    if (in_header && end[-1].kind == ':') s->effects.opens = suite;
    s->effects.is_deferred = suite == RX_OPENS_FUNCTION && !s->effects.opens;
    for (const token *t = first; t <= end; t++) {
        if (t->is_nested || !(t->kind == ';' || (in_header && t->kind == ':'))) continue;
        if (first < t) read_part(s, first, t, is_followed);
        in_header = false;
        first = t + 1;
    }
}

rx_python_effects rx_find_effects(rx_context *cx, const rx_line_layout *layout,
                                  const rx_paste_line *first, rx_span code) {
    statement s = {.cx = cx, .text = layout->text};
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    tokenize(&s, layout, *first, code);
    read_parts(&s, s.tokens.items + 1, &RX_LAST(s.tokens));
    rx_arena_restore(&cx->scratch, mark);
    return s.effects;
}

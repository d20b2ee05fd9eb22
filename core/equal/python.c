/* Comparing what is kept as Python, token by token. We do not follow its scopes, so names count. */
#include "equal/state.h"

enum { LONGEST_QUOTE = 80 };

/* The start of its text. */
static const char *in_words(rx_comparer *c, rx_compared side, const rx_python_line *line) {
    if (!line) return "nothing";
    const char *start = side.program->text + line->span.start;
    uint32_t length = 0, limit = rx_span_length(line->span);
    while (length < limit && start[length] != '\n' &&
           (length < LONGEST_QUOTE || (start[length] & 0xC0) == 0x80))
        length++;
    return rx_format(c->arena, "%.*s%s", (int)length, start, length < limit ? " ..." : "");
}

static const rx_python_line *line_at(const rx_python *code, uint32_t index) {
    return code && index < code->lines.count ? &code->lines.items[index] : NULL;
}

bool rx_same_python(rx_comparer *c, const rx_step *at, const rx_python *a, const rx_python *b) {
    for (uint32_t i = 0; line_at(a, i) || line_at(b, i); i++) {
        const rx_python_line *x = line_at(a, i), *y = line_at(b, i);
        rx_step here = rx_step_into(at, "line", i + 1, x ? x->span : at->a, y ? y->span : at->b);
        if (!x || !y || rx_name_compare(x->tokens, y->tokens))
            return rx_differ(c, &here, in_words(c, c->a, x), in_words(c, c->b, y));
        if (!rx_same_count(c, &here, x->depth, y->depth, "enclosing block")) return false;
    }
    const rx_name *outer = a && a->outer ? a->outer : b ? b->outer : NULL;
    if (!outer) return true;
    return rx_leave_unresolved(
        c, rx_format(c->arena, "`%s` takes `%s` from outside the module", at->label, outer->text));
}

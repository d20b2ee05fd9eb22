/* Comparing members that are kept as Python. We do not follow its scopes, so names count. */
#include "equal/state.h"

enum { LONGEST_QUOTE = 80 };

/* The start of its first line. */
static const char *in_words(rx_comparer *c, rx_compared side, const rx_node *node) {
    if (!node || rx_span_is_empty(node->span)) return "nothing";
    const char *start = side.program->text + node->span.start;
    uint32_t length = 0, limit = node->span.end - node->span.start;
    while (length < limit && start[length] != '\n' &&
           (length < LONGEST_QUOTE || (start[length] & 0xC0) == 0x80))
        length++;
    return rx_format(c->arena, "%.*s%s", (int)length, start, length < limit ? " ..." : "");
}

/* Apart from their children. */
static bool are_alike(const rx_node *a, const rx_node *b) {
    if (a->kind != b->kind || a->op != b->op || (a->flags ^ b->flags) & (RX_F_CHAINED | RX_F_HUGE))
        return false;
    if (a->kind == RX_N_INT) return a->integer == b->integer;
    if (a->kind == RX_N_FLOAT) return a->real == b->real;
    return a->name && b->name ? rx_name_compare(a->name, b->name) == 0 : a->name == b->name;
}

/* A docstring is no more than a comment. */
static const rx_node *counted_from(const rx_node *parent, const rx_node *child) {
    while (child && parent->kind == RX_N_BLOCK && child->kind == RX_N_STRING) child = child->next;
    return child;
}

bool rx_same_python(rx_comparer *c, const rx_step *at, const rx_node *a, const rx_node *b) {
    rx_step here = rx_step_into(at, NULL, RX_UNNUMBERED, a ? a->span : at->a, b ? b->span : at->b);
    if (!a || !b || !are_alike(a, b))
        return rx_differ(c, &here, in_words(c, c->a, a), in_words(c, c->b, b));
    const rx_node *x = counted_from(a, rx_first(a)), *y = counted_from(b, rx_first(b));
    for (int64_t number = 1; x || y; number++) {
        rx_step child = rx_step_named(&here, a->kind == RX_N_BLOCK ? "statement" : NULL, number);
        if (!rx_same_python(c, &child, x, y) || !x || !y) return false;
        x = counted_from(a, x->next);
        y = counted_from(b, y->next);
    }
    return true;
}

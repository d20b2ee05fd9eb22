#include "equal/state.h"

#include "print/print.h"

static void write_path(rx_buffer *out, const rx_step *step) {
    if (!step) return;
    write_path(out, step->parent);
    if (!step->label) return;
    if (out->length) rx_write(out, ", ");
    rx_write(out, step->label);
    if (step->number < 0) return;
    rx_write_char(out, ' ');
    rx_write_int(out, step->number);
}

static rx_difference difference_at(rx_comparer *c, const rx_step *at, const char *a,
                                   const char *b) {
    rx_buffer path = {.arena = c->arena};
    write_path(&path, at);
    if (!path.length) rx_write(&path, "the text");
    return (rx_difference){rx_buffer_text(&path), {a, at->a}, {b, at->b}};
}

bool rx_differ(rx_comparer *c, const rx_step *at, const char *a, const char *b) {
    if (c->result.first) return false;
    rx_difference found = difference_at(c, at, a, b);
    c->result.first = RX_COPY(c->arena, &found, 1);
    return false;
}

const char *rx_value_in_words(rx_comparer *c, rx_compared side, const rx_attr *value) {
    return value ? rx_value_text(side.cx, c->arena, side.program, value) : "nothing";
}

bool rx_values_differ(rx_comparer *c, const rx_step *at, const rx_attr *a, const rx_attr *b) {
    if (c->result.first) return false;
    return rx_differ(c, at, rx_value_in_words(c, c->a, a), rx_value_in_words(c, c->b, b));
}

bool rx_leave_unresolved(rx_comparer *c, const char *why) {
    if (!c->result.unresolved) c->result.unresolved = why;
    return true;
}

void rx_tolerate(rx_comparer *c, const rx_step *at, const char *a, const char *b) {
    rx_difference found = difference_at(c, at, a, b);
    RX_PUSH(c->arena, c->result.tolerated, found);
}

static const char *counted(rx_comparer *c, int64_t count, const char *noun) {
    return rx_format(c->arena, "%lld %s%s", (long long)count, noun, count == 1 ? "" : "s");
}

bool rx_same_count(rx_comparer *c, const rx_step *at, int64_t a, int64_t b, const char *noun) {
    return a == b || rx_differ(c, at, counted(c, a, noun), counted(c, b, noun));
}

bool rx_same_flag(rx_comparer *c, const rx_step *at, bool a, bool b, const char *yes,
                  const char *no) {
    return a == b || rx_differ(c, at, a ? yes : no, b ? yes : no);
}

bool rx_same_name(rx_comparer *c, const rx_step *at, const rx_name *a, const rx_name *b) {
    if (a && b ? rx_name_compare(a, b) == 0 : a == b) return true;
    return rx_differ(c, at, a ? a->text : "none", b ? b->text : "none");
}

const char *rx_name_with_partner(rx_comparer *c, const rx_name *name, const rx_name *partner) {
    if (!partner || rx_name_compare(name, partner) == 0) return name->text;
    return rx_format(c->arena, "%s (the first program's %s)", name->text, partner->text);
}

void rx_remember(rx_comparer *c, rx_map *map, const void *key, const void *value) {
    RX_PUSH(c->arena, c->trail, (rx_undo){map, key, rx_map_get(map, key)});
    rx_map_put(c->arena, map, key, value);
}

void rx_pair(rx_comparer *c, const void *a, const void *b) {
    rx_remember(c, &c->forth, a, b);
    rx_remember(c, &c->back, b, a);
}

void rx_unwind(rx_comparer *c, uint32_t count) {
    for (; c->trail.count > count; c->trail.count--) {
        rx_undo undo = RX_LAST(c->trail);
        rx_map_put(c->arena, undo.map, undo.key, undo.value);
    }
}

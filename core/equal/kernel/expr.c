/* Comparing the expressions and buffers of kernels, up to the renaming of variables. */
#include <math.h>

#include "equal/kernel/compare.h"
#include "kernel/analysis/same.h"
#include "print/kernel/print.h"
#include "support/sort.h"

static const char *in_words(rx_comparer *c, rx_compared side, const rx_kexpr *expr) {
    return expr ? rx_kexpr_text(side.cx, c->arena, side.program, expr) : "nothing";
}

static bool differ(rx_comparer *c, const rx_step *at, const rx_kexpr *a, const rx_kexpr *b) {
    return !c->result.first && rx_differ(c, at, in_words(c, c->a, a), in_words(c, c->b, b));
}

bool rx_same_kdtype(rx_comparer *c, const rx_step *at, rx_dtype a, rx_dtype b) {
    return a == b || rx_differ(c, at, rx_dtype_text(c->arena, a), rx_dtype_text(c->arena, b));
}

/* ---- Names */

void rx_pair_names(rx_comparer *c, const void *b, const rx_name *a_name) {
    if (c->kernel_names) rx_map_put(c->arena, c->kernel_names, b, a_name);
}

bool rx_same_kdefinition(rx_comparer *c, const rx_step *at, const rx_symbol *a,
                         const rx_symbol *b) {
    rx_pair(c, a, b);
    rx_pair_names(c, b, a->name);
    return rx_same_kdtype(c, at, a->dtype, b->dtype) &&
           rx_same_flag(c, at, a->is_size_var, b->is_size_var, "a size variable",
                        "a plain variable");
}

/* A variable that nothing binds is paired where it is first met. */
static bool same_var(rx_comparer *c, const rx_step *at, const rx_symbol *a, const rx_symbol *b) {
    const rx_symbol *forth = rx_map_get(&c->forth, a), *back = rx_map_get(&c->back, b);
    if (!forth && !back) return rx_same_kdefinition(c, at, a, b);
    return (forth == b && back == a) ||
           rx_differ(c, at, a->name->text,
                     rx_name_with_partner(c, b->name, back ? back->name : NULL));
}

/* ---- Buffers */

static bool same_buffer_use(rx_comparer *c, const rx_step *at, const rx_kbuffer *a,
                            const rx_kbuffer *b) {
    const rx_kbuffer *forth = rx_map_get(&c->forth, a), *back = rx_map_get(&c->back, b);
    if (!forth && !back) return rx_same_kbuffer(c, at, a, b);
    return (forth == b && back == a) ||
           rx_differ(c, at, a->name->text,
                     rx_name_with_partner(c, b->name, back ? back->name : NULL));
}

static const rx_kexpr *offset_of(const rx_kbuffer *buffer) {
    return buffer->elem_offset && rx_k_is_int(buffer->elem_offset, 0) ? NULL : buffer->elem_offset;
}

static bool same_number(rx_comparer *c, const rx_step *at, const char *label, uint32_t a,
                        uint32_t b) {
    rx_step step = rx_step_named(at, label, RX_UNNUMBERED);
    return a == b ||
           rx_differ(c, &step, rx_format(c->arena, "%u", a), rx_format(c->arena, "%u", b));
}

bool rx_same_kbuffer(rx_comparer *c, const rx_step *at, const rx_kbuffer *a, const rx_kbuffer *b) {
    rx_step here = rx_step_into(at, a->name->text, RX_UNNUMBERED, a->span, b->span);
    rx_step scope = rx_step_named(&here, "scope", RX_UNNUMBERED);
    rx_step data = rx_step_named(&here, "data", RX_UNNUMBERED);
    rx_pair(c, a, b);
    rx_pair_names(c, b, a->name);
    return rx_same_kexprs(c, &here, "dimension", a->shape, b->shape) &&
           rx_same_kdtype(c, &here, a->dtype, b->dtype) && same_var(c, &data, a->data, b->data) &&
           rx_same_kexprs(c, &here, "stride", a->strides, b->strides) &&
           rx_same_kexpr(c, &here, "elem_offset", offset_of(a), offset_of(b)) &&
           rx_same_name(c, &scope, a->scope, b->scope) &&
           same_number(c, &here, "align", rx_k_alignment(a), rx_k_alignment(b)) &&
           same_number(c, &here, "offset_factor", rx_k_offset_factor(a), rx_k_offset_factor(b)) &&
           rx_same_karguments(c, &here, a->options, b->options);
}

bool rx_same_krange(rx_comparer *c, const rx_step *at, rx_krange a, rx_krange b) {
    return rx_same_kexpr(c, at, "extent", a.extent, b.extent) &&
           rx_same_kexpr(c, at, "start", a.min, b.min);
}

bool rx_same_kregion(rx_comparer *c, const rx_step *at, const rx_kregion *a, const rx_kregion *b) {
    rx_step here = rx_step_into(at, NULL, RX_UNNUMBERED, a->span, b->span);
    bool same = same_buffer_use(c, &here, a->buffer, b->buffer) &&
                a->buffer->shape.count == b->buffer->shape.count;
    for (uint32_t i = 0; same && i < a->buffer->shape.count; i++) {
        rx_step dimension = rx_step_named(&here, "dimension", i);
        same = rx_same_krange(c, &dimension, a->ranges[i], b->ranges[i]);
    }
    return same;
}

/* ---- Entries by key */

bool rx_same_kattrs(rx_comparer *c, const rx_step *at, rx_kattrs a, rx_kattrs b) {
    rx_step here = rx_step_into(at, NULL, RX_UNNUMBERED, a.span, b.span);
    for (uint32_t i = 0; i < a.count || i < b.count; i++) {
        int order = i == a.count   ? 1
                    : i == b.count ? -1
                                   : rx_name_compare(a.items[i].key, b.items[i].key);
        if (!rx_same_kexpr(c, &here, (order > 0 ? b : a).items[i].key->text,
                           order > 0 ? NULL : a.items[i].value,
                           order < 0 ? NULL : b.items[i].value))
            return false;
    }
    return true;
}

static bool precedes(const void *a, const void *b) {
    return rx_name_compare(((const rx_kattr *)a)->key, ((const rx_kattr *)b)->key) < 0;
}

/* The keywords of a call, or the entries of a dict whose keys are all strings. */
static rx_kattrs entries_of(rx_comparer *c, rx_kexprs items, bool is_dict) {
    RX_VEC(rx_kattr *) found = {0};
    for (uint32_t i = 0; i < items.count; i += 1 + is_dict) {
        const rx_kexpr *item = items.items[i];
        if (!is_dict && item->kind != RX_K_KEYWORD) continue;
        rx_kattr entry = {item->name, is_dict ? items.items[i + 1] : rx_k_operand(item, 0)};
        RX_PUSH(c->arena, found, RX_COPY(c->arena, &entry, 1));
    }
    rx_sort(c->arena, found.items, found.count, precedes);
    rx_kattr *sorted = RX_NEW_ARRAY(c->arena, rx_kattr, found.count);
    for (uint32_t i = 0; i < found.count; i++) sorted[i] = *found.items[i];
    return (rx_kattrs){.items = sorted, .count = found.count};
}

static rx_kexprs positional(rx_kexprs arguments) {
    while (arguments.count && arguments.items[arguments.count - 1]->kind == RX_K_KEYWORD)
        arguments.count--;
    return arguments;
}

static bool same_in_order(rx_comparer *c, const rx_step *at, rx_kexprs a, rx_kexprs b) {
    for (uint32_t i = 0; i < a.count || i < b.count; i++) {
        if (!rx_same_kexpr(c, at, NULL, i < a.count ? a.items[i] : NULL,
                           i < b.count ? b.items[i] : NULL))
            return false;
    }
    return true;
}

bool rx_same_karguments(rx_comparer *c, const rx_step *at, rx_kexprs a, rx_kexprs b) {
    return same_in_order(c, at, positional(a), positional(b)) &&
           rx_same_kattrs(c, at, entries_of(c, a, false), entries_of(c, b, false));
}

static bool has_named_entries(const rx_kexpr *expr) {
    for (uint32_t i = 0; expr->kind == RX_K_DICT && i < expr->operands.count; i += 2) {
        if (rx_k_operand(expr, i)->kind != RX_K_STRING) return false;
    }
    return expr->kind == RX_K_DICT;
}

/* ---- Expressions */

static rx_kexpr_kind kind_of(const rx_kexpr *expr) {
    return expr->kind == RX_K_LIST ? RX_K_TUPLE : expr->kind;
}

/* Apart from their operands, and from the variables and buffers that they name. */
static bool are_alike(const rx_kexpr *a, const rx_kexpr *b) {
    if (kind_of(a) != kind_of(b)) return false;
    switch (a->kind) {
    case RX_K_INT: return a->integer == b->integer && a->dtype == b->dtype;
    case RX_K_FLOAT:
        return (a->integer == b->integer || (isnan(a->real) && isnan(b->real))) &&
               a->dtype == b->dtype;
    case RX_K_BINARY: return a->op == b->op;
    case RX_K_INTRINSIC: return a->intrinsic == b->intrinsic && a->dtype == b->dtype;
    case RX_K_CAST: return a->dtype == b->dtype;
    case RX_K_STRING:
    case RX_K_WORD:
    case RX_K_OUTER:
    case RX_K_KEYWORD:
    case RX_K_MEMBER:
    case RX_K_OPERATOR: return rx_name_compare(a->name, b->name) == 0;
    default: return true;
    }
}

/* A text is cut at its names, so an alias and its value give the same words in other pieces. */
static bool is_cut_differently(rx_comparer *c, const rx_kexpr *a, const rx_kexpr *b) {
    return a->operands.count != b->operands.count &&
           strcmp(in_words(c, c->a, a), in_words(c, c->b, b)) == 0;
}

bool rx_same_kexpr(rx_comparer *c, const rx_step *at, const char *label, const rx_kexpr *a,
                   const rx_kexpr *b) {
    if (!a && !b) return true;
    rx_step here = rx_step_into(at, label, RX_UNNUMBERED, a ? a->span : at->a, b ? b->span : at->b);
    if (!a || !b || !are_alike(a, b)) return differ(c, &here, a, b);
    if (a->kind == RX_K_VAR) return same_var(c, &here, a->var, b->var);
    if ((a->kind == RX_K_LOAD || a->kind == RX_K_BUFFER) &&
        !same_buffer_use(c, &here, a->buffer, b->buffer))
        return false;
    if (a->kind == RX_K_CALL) return rx_same_karguments(c, &here, a->operands, b->operands);
    if (has_named_entries(a) && has_named_entries(b))
        return rx_same_kattrs(c, &here, entries_of(c, a->operands, true),
                              entries_of(c, b->operands, true));
    if (a->kind == RX_K_TEXT && is_cut_differently(c, a, b))
        return rx_leave_unresolved(
            c, "Python in a kernel names a value in one, and spells it in the other");
    if (a->operands.count != b->operands.count) return differ(c, &here, a, b);
    for (uint32_t i = 0; a->kind == RX_K_LAMBDA && i + 1 < a->operands.count; i++)
        rx_same_kdefinition(c, &here, rx_k_operand(a, i)->var, rx_k_operand(b, i)->var);
    return same_in_order(c, &here, a->operands, b->operands);
}

bool rx_same_kexprs(rx_comparer *c, const rx_step *at, const char *noun, rx_kexprs a, rx_kexprs b) {
    bool same = rx_same_count(c, at, a.count, b.count, noun);
    for (uint32_t i = 0; i < a.count && i < b.count && rx_goes_on(c, same); i++) {
        rx_step item = rx_step_named(at, noun, i);
        same &= rx_same_kexpr(c, &item, NULL, a.items[i], b.items[i]);
    }
    return same;
}

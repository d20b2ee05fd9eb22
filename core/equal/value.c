/* Comparing attributes. Values of different kinds differ: 1, 1.0, True and [1] are four values. */
#include "equal/state.h"

static bool same_value(rx_comparer *c, const rx_step *at, const rx_value *a, const rx_value *b);

static const char *key_text(rx_comparer *c, rx_compared side, const rx_value *key) {
    return key->kind == RX_V_STRING ? key->string->text : rx_value_in_words(c, side, key);
}

static int compare_keys(rx_comparer *c, const rx_value *a, const rx_value *b) {
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    if (a->kind == RX_V_STRING) return rx_name_compare(a->string, b->string);
    return strcmp(key_text(c, c->a, a), key_text(c, c->b, b));
}

/* The key at `*index`, or the next if that is `skipped`; NULL at the end. */
static const rx_value *next_key(const rx_value *dict, uint32_t *index, const char *skipped) {
    for (; dict->kind == RX_V_DICT && *index < dict->count; *index += 2) {
        const rx_value *key = &dict->items[*index];
        if (!skipped || key->kind != RX_V_STRING || !rx_name_is(key->string, skipped)) return key;
    }
    return NULL;
}

bool rx_same_entries(rx_comparer *c, const rx_step *at, const rx_value *a, const rx_value *b,
                     const char *skipped) {
    rx_step dict = rx_step_into(at, NULL, RX_UNNUMBERED, a->span, b->span);
    for (uint32_t i = 0, j = 0;; i += 2, j += 2) {
        const rx_value *a_key = next_key(a, &i, skipped), *b_key = next_key(b, &j, skipped);
        if (!a_key && !b_key) return true;
        int order = !a_key ? 1 : !b_key ? -1 : compare_keys(c, a_key, b_key);
        rx_step entry = rx_step_named(
            &dict, order > 0 ? key_text(c, c->b, b_key) : key_text(c, c->a, a_key), RX_UNNUMBERED);
        if (order < 0) entry.a = rx_span_is_empty(a_key->span) ? entry.a : a_key->span;
        if (order > 0) entry.b = rx_span_is_empty(b_key->span) ? entry.b : b_key->span;
        if (order)
            return rx_values_differ(c, &entry, order < 0 ? a_key + 1 : NULL,
                                    order > 0 ? b_key + 1 : NULL);
        if (!rx_same_attribute(c, &entry, a_key + 1, b_key + 1)) return false;
    }
}

static bool same_items(rx_comparer *c, const rx_step *at, const rx_value *a, const rx_value *b) {
    if (a->count != b->count) return rx_values_differ(c, at, a, b);
    for (uint32_t i = 0; i < a->count; i++) {
        rx_step item = rx_step_named(at, "item", i);
        if (!same_value(c, &item, &a->items[i], &b->items[i])) return false;
    }
    return true;
}

static bool same_value(rx_comparer *c, const rx_step *at, const rx_value *a, const rx_value *b) {
    rx_step here = rx_step_into(at, NULL, RX_UNNUMBERED, a->span, b->span);
    if (rx_value_is_sequence(a) && rx_value_is_sequence(b)) return same_items(c, &here, a, b);
    if (a->kind != b->kind) return rx_values_differ(c, &here, a, b);
    switch (a->kind) {
    case RX_V_NONE: return true;
    case RX_V_BOOL:
    case RX_V_INT: return a->integer == b->integer || rx_values_differ(c, &here, a, b);
    case RX_V_FLOAT: return rx_same_float(c, &here, a->real, b->real);
    case RX_V_STRING:
        return rx_name_compare(a->string, b->string) == 0 || rx_values_differ(c, &here, a, b);
    case RX_V_DTYPE: return a->dtype == b->dtype || rx_values_differ(c, &here, a, b);
    case RX_V_DICT: return rx_same_entries(c, &here, a, b, NULL);
    case RX_V_DIM: return rx_same_dim(c, &here, a->dim, b->dim);
    case RX_V_SINFO: return rx_same_sinfo(c, &here, a->sinfo, b->sinfo);
    case RX_V_EXPR: return rx_same_expr(c, &here, a->expr, b->expr);
    case RX_V_SYNTAX: return rx_same_syntax(c, &here, a->syntax, b->syntax);
    default: return rx_values_differ(c, &here, a, b);
    }
}

bool rx_same_attribute(rx_comparer *c, const rx_step *at, const rx_value *a, const rx_value *b) {
    bool was_in_attribute = c->in_attribute;
    c->in_attribute = true;
    bool same = same_value(c, at, a, b);
    c->in_attribute = was_in_attribute;
    return same;
}

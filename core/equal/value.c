/* Comparing attributes. Values of different kinds differ: 1, 1.0, True and [1] are four values. */
#include "equal/state.h"

static bool same_value(rx_comparer *c, const rx_step *at, const rx_attr *a, const rx_attr *b);

static const char *key_text(rx_comparer *c, rx_compared side, const rx_attr *key) {
    return key->kind == RX_A_STRING ? key->string->text : rx_value_in_words(c, side, key);
}

static int compare_keys(rx_comparer *c, const rx_attr *a, const rx_attr *b) {
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    if (a->kind == RX_A_STRING) return rx_name_compare(a->string, b->string);
    return strcmp(key_text(c, c->a, a), key_text(c, c->b, b));
}

/* The key at `*index`, or the next if that is `skipped`; NULL at the end. */
static const rx_attr *next_key(const rx_attr *dict, uint32_t *index, const char *skipped) {
    for (; dict->kind == RX_A_DICT && *index < dict->count; *index += 2) {
        const rx_attr *key = &dict->items[*index];
        if (!skipped || key->kind != RX_A_STRING || !rx_name_is(key->string, skipped)) return key;
    }
    return NULL;
}

bool rx_same_entries(rx_comparer *c, const rx_step *at, const rx_attr *a, const rx_attr *b,
                     const char *skipped) {
    rx_step dict = rx_step_into(at, NULL, RX_UNNUMBERED, a->span, b->span);
    for (uint32_t i = 0, j = 0;; i += 2, j += 2) {
        const rx_attr *a_key = next_key(a, &i, skipped), *b_key = next_key(b, &j, skipped);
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

static bool same_items(rx_comparer *c, const rx_step *at, const rx_attr *a, const rx_attr *b) {
    if (a->count != b->count) return rx_values_differ(c, at, a, b);
    for (uint32_t i = 0; i < a->count; i++) {
        rx_step item = rx_step_named(at, "item", i);
        if (!same_value(c, &item, &a->items[i], &b->items[i])) return false;
    }
    return true;
}

/* A stated inverse follows from the map, so it does not count. */
static bool same_index_map(rx_comparer *c, const rx_step *at, const rx_index_map *a,
                           const rx_index_map *b) {
    if (!rx_same_count(c, at, a->input_count, b->input_count, "input") ||
        !rx_same_count(c, at, a->output_count, b->output_count, "output"))
        return false;
    for (uint32_t i = 0; i < a->input_count; i++) rx_pair(c, a->inputs[i], b->inputs[i]);
    for (uint32_t i = 0; i < a->output_count; i++)
        if (!rx_same_dim(c, at, a->outputs[i], b->outputs[i])) return false;
    return true;
}

static bool same_object(rx_comparer *c, const rx_step *at, const rx_attr *a, const rx_attr *b) {
    const rx_object *x = a->object, *y = b->object;
    if (strcmp(x->constructor, y->constructor) != 0 || x->count != y->count)
        return rx_values_differ(c, at, a, b);
    for (uint32_t i = 0; i < x->count; i++) {
        const char *name = x->arguments[i].name;
        const rx_attr *other = name                   ? rx_find_attr(y->arguments, y->count, name)
                               : y->arguments[i].name ? NULL
                                                      : &y->arguments[i].value;
        if (!other) return rx_values_differ(c, at, a, b);
        rx_step argument = rx_step_named(at, name, RX_UNNUMBERED);
        if (!same_value(c, &argument, &x->arguments[i].value, other)) return false;
    }
    return true;
}

static bool same_value(rx_comparer *c, const rx_step *at, const rx_attr *a, const rx_attr *b) {
    rx_step here = rx_step_into(at, NULL, RX_UNNUMBERED, a->span, b->span);
    if (rx_attr_is_sequence(a) && rx_attr_is_sequence(b)) return same_items(c, &here, a, b);
    if (a->kind != b->kind) return rx_values_differ(c, &here, a, b);
    switch (a->kind) {
    case RX_A_NONE: return true;
    case RX_A_BOOL:
    case RX_A_INT: return a->integer == b->integer || rx_values_differ(c, &here, a, b);
    case RX_A_FLOAT: return rx_same_float(c, &here, a->real, b->real);
    case RX_A_STRING:
        return rx_name_compare(a->string, b->string) == 0 || rx_values_differ(c, &here, a, b);
    case RX_A_DTYPE: return a->dtype == b->dtype || rx_values_differ(c, &here, a, b);
    case RX_A_DICT: return rx_same_entries(c, &here, a, b, NULL);
    case RX_A_DIM: return rx_same_dim(c, &here, a->dim, b->dim);
    case RX_A_SINFO: return rx_same_sinfo(c, &here, a->sinfo, b->sinfo);
    case RX_A_EXPR: return rx_same_expr(c, &here, a->expr, b->expr);
    case RX_A_INDEX_MAP: return same_index_map(c, &here, a->index_map, b->index_map);
    case RX_A_VDEVICE: return rx_same_name(c, &here, a->vdevice->label, b->vdevice->label);
    case RX_A_MESH: return rx_same_name(c, &here, a->mesh->label, b->mesh->label);
    case RX_A_OBJECT: return same_object(c, &here, a, b);
    default: return rx_values_differ(c, &here, a, b);
    }
}

bool rx_same_attribute(rx_comparer *c, const rx_step *at, const rx_attr *a, const rx_attr *b) {
    bool was_in_attribute = c->in_attribute;
    c->in_attribute = true;
    bool same = same_value(c, at, a, b);
    c->in_attribute = was_in_attribute;
    return same;
}

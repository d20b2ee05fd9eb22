/* Dicts as the attributes of a kernel, a block, a loop or an allocation. */
#include "check/kernels/reader.h"
#include "check/values/evaluate.h"
#include "paste/scan.h"
#include "support/sort.h"

/* The keys `tir.*` became `tirx.*` in 0.24. In a kernel of 0.25, such a key is the author's own. */
static const rx_name *current_key(rx_kreader *r, const rx_name *key, rx_span span) {
    if (!rx_starts_with(key->text, "tir.") || (r->k.states_s_tir && !r->k.is_old)) return key;
    const char *written = r->ck->program->text + span.start;
    bool is_literal = rx_is_one_of(*written, "\"'") && rx_starts_with(written + 1, "tir.");
    rx_kr_note_dated(r, rx_span_at(span.start + 1 + (uint32_t)strlen("tir")),
                     is_literal ? "x" : NULL);
    return rx_intern(r->cx, rx_format(&r->cx->arena, "tirx%s", key->text + strlen("tir")));
}

static bool precedes(const void *a, const void *b) {
    return rx_name_compare(((const rx_kattr *)a)->key, ((const rx_kattr *)b)->key) < 0;
}

/* A later statement may repeat a key. TVM merges two dicts, and refuses two other values. */
static const rx_kexpr *merge(rx_kreader *r, const rx_name *key, const rx_kexpr *earlier,
                             const rx_kexpr *later) {
    if (earlier->kind == RX_K_DICT && later->kind == RX_K_DICT)
        return rx_kr_concatenate(r, later->span, earlier, later);
    bool differ = earlier->kind == RX_K_STRING && later->kind == RX_K_STRING
                      ? earlier->name != later->name
                      : earlier->kind == RX_K_INT && later->kind == RX_K_INT &&
                            earlier->integer != later->integer;
    if (differ) {
        rx_diag *diag = rx_report(r->cx, RX_E_FUNCTION_ATTRIBUTE, later->span,
                                  "the attribute \"%.60s\" already has another value", key->text);
        rx_diag_related(r->cx, diag, earlier->span, "it is given here");
    }
    return later;
}

rx_koutcome rx_kr_add_attrs(rx_kreader *r, const rx_kexpr *dict, rx_kattrs *attrs) {
    if (!dict) return RX_KR_DONE;
    if (rx_kr_is_opaque(dict)) return RX_KR_UNKNOWN;
    if (dict->kind != RX_K_DICT) {
        rx_kr_reject(r, dict, "a dict of attributes");
        return RX_KR_FAULT;
    }
    uint32_t count = attrs->count + dict->operands.count / 2;
    if (attrs->count && !rx_spend(r->ck, dict->span, attrs->count)) return RX_KR_FAULT;
    rx_kattr *all = RX_NEW_ARRAY(&r->cx->arena, rx_kattr, count);
    const rx_kattr **order = RX_NEW_ARRAY(&r->cx->scratch, const rx_kattr *, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = &all[i];
        if (i < attrs->count) {
            all[i] = attrs->items[i];
            continue;
        }
        const rx_kexpr *const *pair = dict->operands.items + (size_t)2 * (i - attrs->count);
        rx_koutcome outcome = rx_kr_string(r, pair[0], &all[i].key);
        if (outcome) return outcome;
        all[i] = (rx_kattr){current_key(r, all[i].key, pair[0]->span), pair[1]};
    }
    rx_sort(&r->cx->scratch, order, count, precedes);
    rx_kattr *kept = RX_NEW_ARRAY(&r->cx->arena, rx_kattr, count);
    uint32_t length = 0;
    for (uint32_t i = 0; i < count; i++) {
        rx_kattr next = *order[i];
        if (length && kept[length - 1].key == next.key) {
            length--;
            if (order[i - 1] < all + attrs->count)
                next.value = merge(r, next.key, kept[length].value, next.value);
        }
        kept[length++] = next;
    }
    *attrs = (rx_kattrs){kept, length, attrs->span};
    return RX_KR_DONE;
}

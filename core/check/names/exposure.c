#include "check/names/exposure.h"

static bool is_mutable(const rx_value *value) {
    return value->kind == RX_V_LIST || value->kind == RX_V_DICT;
}

static bool has_items(const rx_value *value) {
    return is_mutable(value) || value->kind == RX_V_TUPLE;
}

/* All the names of a container share its items. Empty ones are taken for one and the same. */
static const void *identity(const rx_value *value) {
    static const char empty;
    return value->count ? (const void *)value->items : &empty;
}

static void expose(rx_checker *ck, const rx_value *value, const rx_diag *cause) {
    if (!has_items(value)) return;
    rx_map *seen = is_mutable(value) ? &ck->scopes->exposed : &ck->scopes->exposed_tuples;
    if (rx_map_get(seen, identity(value))) return;
    rx_map_put(&ck->cx->arena, seen, identity(value), cause);
    for (uint32_t i = 0; i < value->count; i++) expose(ck, &value->items[i], cause);
}

void rx_expose(rx_checker *ck, const rx_name *name, const rx_diag *cause) {
    const rx_meaning *meaning = rx_look_up(ck, name);
    if (meaning->kind == RX_MEANS_VALUE) expose(ck, meaning->value, cause);
}

const rx_diag *rx_exposure_of(const rx_checker *ck, const rx_value *value) {
    if (!ck->scopes->exposed.count || !has_items(value)) return NULL;
    const rx_diag *cause =
        is_mutable(value) ? rx_map_get(&ck->scopes->exposed, identity(value)) : NULL;
    for (uint32_t i = 0; i < value->count && !cause; i++)
        cause = rx_exposure_of(ck, &value->items[i]);
    return cause;
}

#include "ir/attr.h"

rx_attr rx_attr_ints(rx_context *cx, const int64_t *values, uint32_t count) {
    rx_attr *items = rx_alloc_array(&cx->arena, count, sizeof *items);
    for (uint32_t i = 0; i < count; i++) items[i] = rx_attr_int(values[i]);
    return (rx_attr){.kind = RX_A_LIST, .count = count, .items = items};
}

const rx_attr *rx_dict_get(const rx_attr *dict, const char *key) {
    for (uint32_t i = 0; i < dict->count; i += 2) {
        const rx_attr *entry = &dict->items[i];
        if (entry->kind == RX_A_STRING && rx_name_is(entry->string, key)) return entry + 1;
    }
    return NULL;
}

static rx_attr replace_entry(rx_context *cx, const rx_attr *dict, const char *key,
                             const rx_attr *value) {
    const rx_name *name = rx_intern(cx, key);
    rx_attr *items = rx_alloc_array(&cx->arena, dict->count + 2, sizeof *items);
    uint32_t from = 0, count = 0;
    for (; from < dict->count && rx_name_compare(dict->items[from].string, name) < 0; from += 2) {
        items[count++] = dict->items[from];
        items[count++] = dict->items[from + 1];
    }
    if (from < dict->count && dict->items[from].string == name) from += 2;
    if (value) {
        items[count++] = rx_attr_string(name);
        items[count++] = *value;
    }
    while (from < dict->count) items[count++] = dict->items[from++];
    return (rx_attr){.kind = RX_A_DICT, .span = dict->span, .count = count, .items = items};
}

rx_attr rx_dict_with(rx_context *cx, const rx_attr *dict, const char *key, rx_attr value) {
    return replace_entry(cx, dict, key, &value);
}

rx_attr rx_dict_without(rx_context *cx, const rx_attr *dict, const char *key) {
    return replace_entry(cx, dict, key, NULL);
}

static uint64_t content_of(const rx_attr *attr) {
    switch (attr->kind) {
    case RX_A_BOOL:
    case RX_A_INT:
    case RX_A_FLOAT: return (uint64_t)attr->integer; /* a float by its bits */
    case RX_A_DTYPE: return attr->dtype;
    case RX_A_NONE:
    case RX_A_LIST:
    case RX_A_TUPLE:
    case RX_A_DICT: return attr->count;
    default: return (uintptr_t)attr->object; /* any pointer */
    }
}

bool rx_attrs_identical(const rx_attr *a, const rx_attr *b) {
    if (a->kind != b->kind || content_of(a) != content_of(b)) return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!rx_attrs_identical(&a->items[i], &b->items[i])) return false;
    return true;
}

uint32_t rx_hash_attr(uint32_t hash, const rx_attr *attr) {
    for (uint32_t i = 0; i < attr->count; i++) hash = rx_hash_attr(hash, &attr->items[i]);
    return rx_hash_mix(hash, content_of(attr));
}

const rx_attr *rx_find_attr(const rx_named_attr *attrs, uint32_t count, const char *name) {
    /* The linker merges equal literals, so the addresses mostly settle it. */
    for (uint32_t i = 0; i < count; i++)
        if (attrs[i].name == name) return &attrs[i].value;
    for (uint32_t i = 0; i < count; i++)
        if (attrs[i].name && strcmp(attrs[i].name, name) == 0) return &attrs[i].value;
    return NULL;
}

/* The attributes of kernels, blocks and loops. */
#include "kernel/build.h"

const rx_kexpr *rx_k_string(rx_kbuilder *kb, const rx_name *text) {
    return rx_k_node(kb, (rx_kexpr){RX_K_STRING, .name = text}, NULL, 0);
}

const rx_kexpr *rx_k_bare_int(rx_kbuilder *kb, int64_t value) {
    rx_dtype dtype = value == (int32_t)value ? RX_INT32 : RX_INT64;
    return rx_k_node(kb, (rx_kexpr){RX_K_INT, true, .dtype = dtype, .integer = value}, NULL, 0);
}

const rx_kexpr *rx_k_bare_float(rx_kbuilder *kb, double value) {
    return rx_k_node(kb, (rx_kexpr){RX_K_FLOAT, true, .dtype = RX_FLOAT32, .real = value}, NULL, 0);
}

const rx_kexpr *rx_k_bare_bool(rx_kbuilder *kb, bool value) {
    return rx_k_node(kb, (rx_kexpr){RX_K_INT, true, .dtype = RX_BOOL, .integer = value}, NULL, 0);
}

const rx_kexpr *rx_k_attr(rx_kattrs attrs, const char *key) {
    for (uint32_t i = 0; i < attrs.count; i++) {
        if (rx_name_is(attrs.items[i].key, key)) return attrs.items[i].value;
    }
    return NULL;
}

rx_kattrs rx_k_with_attr(rx_kbuilder *kb, rx_kattrs attrs, const char *key, const rx_kexpr *value) {
    rx_kattr added = {rx_intern(kb->cx, key), value};
    rx_kattr *items = RX_NEW_ARRAY(&kb->cx->arena, rx_kattr, attrs.count + 1);
    uint32_t count = 0, i = 0;
    while (i < attrs.count && rx_name_compare(attrs.items[i].key, added.key) < 0)
        items[count++] = attrs.items[i++];
    items[count++] = added;
    if (i < attrs.count && attrs.items[i].key == added.key) i++;
    while (i < attrs.count) items[count++] = attrs.items[i++];
    return (rx_kattrs){items, count, attrs.span};
}

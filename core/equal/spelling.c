#include "equal/spelling.h"

#include "support/dtype.h"
#include "support/sort.h"

/* Calls whose first arguments are written by position or by keyword. */
static const struct {
    const char *callee, *keys[3];
} signatures[] = {
    {"Buffer", {"shape", "dtype"}},       {"match_buffer", {"param", "shape", "dtype"}},
    {"alloc_buffer", {"shape", "dtype"}}, {"sblock_alloc_buffer", {"shape", "dtype"}},
    {"decl_buffer", {"shape", "dtype"}},  {"sblock", {"name"}},
    {"device", {"device_type", "index"}}, {"device_mesh", {"shape", "device_ids"}},
};

const char *rx_called_name(const rx_node *node) {
    const rx_node *callee = node->kind == RX_N_CALL ? node->first : NULL;
    bool is_named = callee && (callee->kind == RX_N_ATTRIBUTE || callee->kind == RX_N_NAME);
    return is_named ? callee->name->text : "";
}

static bool is_string(const rx_node *node, const char *text) {
    return node->kind == RX_N_STRING && rx_name_is(node->name, text);
}

static const char *const *keys_of(const rx_node *call) {
    for (size_t i = 0; i < RX_COUNT(signatures); i++) {
        if (strcmp(signatures[i].callee, rx_called_name(call)) == 0) return signatures[i].keys;
    }
    return NULL;
}

/* False if the argument says nothing: a block's name does not count, nor a buffer's usual dtype. */
static bool settle_argument(rx_keyed *item) {
    const rx_node *value = item->value;
    bool is_sequence = value->kind == RX_N_TUPLE || value->kind == RX_N_LIST;
    if (!strcmp(item->key, "shape") && is_sequence && value->first && !value->first->next)
        item->value = value->first;
    return strcmp(item->key, "name") != 0 &&
           !(!strcmp(item->key, "dtype") && is_string(value, "float32"));
}

static bool precedes(const void *a, const void *b) {
    const char *first = ((const rx_keyed *)a)->key, *second = ((const rx_keyed *)b)->key;
    return second && (!first || strcmp(first, second) < 0);
}

rx_keyed_list rx_keyed_items(rx_arena *arena, const rx_node *node, const rx_name *function) {
    rx_keyed_list list = {0};
    const char *const *keys = keys_of(node);
    const rx_node *child = node->kind == RX_N_CALL ? node->first->next : node->first;
    for (size_t i = 0; child; child = child->next, i++) {
        rx_keyed item = {keys && i < RX_COUNT(signatures[0].keys) ? keys[i] : NULL, child};
        if (child->kind == RX_N_KEYWORD) item = (rx_keyed){child->name->text, child->first};
        if (child->kind == RX_N_PAIR && child->first->kind == RX_N_STRING) {
            item = (rx_keyed){child->first->name->text, child->first->next};
            if (function && !strcmp(item.key, "global_symbol") &&
                is_string(item.value, function->text))
                continue;
        }
        if (keys && item.key && !settle_argument(&item)) continue;
        RX_PUSH(arena, list, RX_COPY(arena, &item, 1));
    }
    rx_sort(arena, list.items, list.count, precedes);
    return list;
}

const rx_node *rx_plain_node(const rx_node *node) {
    const rx_node *inner = strcmp(rx_called_name(node), "bool") == 0 ? node->first->next : NULL;
    return inner && !inner->next && (inner->kind == RX_N_TRUE || inner->kind == RX_N_FALSE) ? inner
                                                                                            : node;
}

static bool declares(const rx_node *target, const rx_node *value) {
    const char *name = rx_called_name(value);
    rx_dtype dtype;
    return target->kind == RX_N_NAME && *name && !value->first->next &&
           rx_dtype_parse(name, strlen(name), &dtype) == RX_DTYPE_VALID;
}

bool rx_is_declaration(const rx_node *statement) {
    if (statement->kind != RX_N_ASSIGN || statement->first->next->next) return false;
    const rx_node *target = statement->first, *value = target->next;
    if (target->kind != RX_N_TUPLE || value->kind != RX_N_TUPLE) return declares(target, value);
    for (target = target->first, value = value->first;
         target && value && declares(target, value);) {
        target = target->next;
        value = value->next;
    }
    return !target && !value;
}

bool rx_is_private_def(const rx_node *def) {
    for (const rx_node *decorator = def->first->first; decorator; decorator = decorator->next) {
        if (decorator->kind != RX_N_CALL) continue;
        for (const rx_node *argument = decorator->first; argument; argument = argument->next) {
            if (argument->kind == RX_N_KEYWORD && rx_name_is(argument->name, "private"))
                return argument->first->kind == RX_N_TRUE;
        }
    }
    return false;
}

#include "check/values/saved_graph.h"

#include <stdlib.h>

#include "support/bounds.h"

/* A JSON value is a pointer to its first character; NULL is one that is not there. */
typedef const char *json;
typedef RX_VEC(json) json_list;

struct rx_saved_graph {
    json_list nodes, old_tensors;
    json root;
    rx_map tables;  /* a key of the root to its json_list */
    rx_map tensors; /* a constant's node to its rx_tensor, or to `unreadable` */
    char unreadable;
};

static json skip_blanks(json at) { return at + strspn(at, " \t\r\n,:"); }

/* Just past the value, or NULL if the text ends inside it. */
static json skip_value(json at) {
    uint32_t depth = 0;
    do {
        if (*at == '"') {
            for (at++; *(at += strcspn(at, "\"\\")) == '\\' && at[1];) at += 2;
            if (*at != '"') return NULL;
        } else if (!*at) {
            return NULL;
        } else if (!depth && *at != '[' && *at != '{') {
            return at + 1 + strcspn(at + 1, " \t\r\n,]}");
        }
        depth += (uint32_t)((*at == '[' || *at == '{') - (*at == ']' || *at == '}'));
        at++;
    } while (depth);
    return at;
}

static json first_item(json container, char bracket) {
    if (!container || *container != bracket) return NULL;
    json at = skip_blanks(container + 1);
    return *at && *at != ']' && *at != '}' ? at : NULL;
}

static json next_item(json at) {
    if (!at || !(at = skip_value(at))) return NULL;
    at = skip_blanks(at);
    return *at && *at != ']' && *at != '}' ? at : NULL;
}

static bool is_string(json at, const char *text) {
    size_t length = strlen(text);
    return at && *at == '"' && strncmp(at + 1, text, length) == 0 && at[1 + length] == '"';
}

static json member(json object, const char *key) {
    for (json at = first_item(object, '{'); at; at = next_item(next_item(at))) {
        if (is_string(at, key)) return next_item(at);
    }
    return NULL;
}

static json_list items_of(rx_context *cx, json array) {
    json_list list = {0};
    for (json at = first_item(array, '['); at; at = next_item(at)) RX_PUSH(&cx->arena, list, at);
    return list;
}

/* The older layout quotes its indices. */
static json follow(const json_list *list, json index) {
    unsigned long number = index ? strtoul(index + (*index == '"'), NULL, 10) : list->count;
    return number < list->count ? list->items[number] : NULL;
}

static void read_tables(rx_context *cx, rx_saved_graph *graph) {
    json old_key = first_item(member(graph->root, "keys"), '[');
    bool has_old_keys = old_key != NULL;
    rx_map lists = {0};
    for (json at = first_item(member(graph->root, "data"), '['); at; at = next_item(at)) {
        json key = has_old_keys ? old_key : member(follow(&graph->nodes, at), "data");
        if (has_old_keys) old_key = next_item(old_key);
        if (!has_old_keys) at = next_item(at);
        json array = follow(&graph->nodes, at), end = key && *key == '"' ? skip_value(key) : NULL;
        if (!end || !array || rx_map_get(&lists, array)) return;
        json_list items = items_of(cx, member(array, "data"));
        rx_map_put(&cx->arena, &lists, array, array);
        rx_map_put(&cx->arena, &graph->tables,
                   rx_intern_bytes(cx, key + 1, (size_t)(end - key) - 2),
                   RX_COPY(&cx->arena, &items, 1));
    }
}

rx_saved_graph *rx_read_saved_graph(rx_context *cx, const rx_name *text) {
    json top = skip_blanks(text->text), root = member(top, "root_index");
    if (!skip_value(top)) return NULL;
    rx_saved_graph *graph = RX_NEW(&cx->arena, rx_saved_graph);
    graph->nodes = items_of(cx, member(top, "nodes"));
    graph->old_tensors = items_of(cx, member(top, "b64ndarrays"));
    graph->root = follow(&graph->nodes, root ? root : member(top, "root"));
    if (!graph->root) return NULL;
    read_tables(cx, graph);
    return graph;
}

static void decode_base64(rx_buffer *out, json string) {
    uint32_t bits = 0, count = 0;
    for (const char *at = string + 1; *at && *at != '"'; at++) {
        char c = *at;
        int digit = c >= 'A' && c <= 'Z'   ? c - 'A'
                    : c >= 'a' && c <= 'z' ? c - 'a' + 26
                    : c >= '0' && c <= '9' ? c - '0' + 52
                    : c == '+'             ? 62
                    : c == '/'             ? 63
                                           : -1;
        if (digit < 0) continue;
        bits = bits << 6 | (uint32_t)digit;
        if ((count += 6) >= 8) rx_write_char(out, (char)(bits >> (count -= 8)));
    }
}

static uint64_t little_endian(const char *bytes, size_t size) {
    uint64_t value = 0;
    while (size--) value = value << 8 | (unsigned char)bytes[size];
    return value;
}

/* TVM packs elements that are narrower than a byte, the first into the lowest bits. */
static bool read_elements(rx_context *cx, rx_tensor *tensor, const char *bytes, size_t length) {
    uint64_t bits = (uint64_t)rx_dtype_bits(tensor->dtype) * rx_dtype_lanes(tensor->dtype);
    if (length >= rx_tensor_bytes(tensor)) {
        tensor->data = rx_alloc_copy(&cx->arena, bytes, rx_tensor_bytes(tensor), 1);
        return true;
    }
    if (bits >= 8 || tensor->count > 8 * (uint64_t)length / bits) return false;
    unsigned char *elements = tensor->data = rx_alloc_zeroed(&cx->arena, tensor->count, 1);
    for (uint64_t bit = 0; bit < tensor->count * bits; bit++)
        elements[bit / bits] |=
            (unsigned char)(((unsigned char)bytes[bit / 8] >> bit % 8 & 1) << bit % bits);
    return true;
}

/* TVM's SaveDLTensor: magic and reserved (16 bytes), device (8), rank (4), dtype (4), the extents
 * (8 each), the size of the data (8), the data. */
static const rx_tensor *read_tensor(rx_context *cx, const rx_buffer *blob) {
    enum { RANK_AT = 24, DTYPE_AT = 28, EXTENTS_AT = 32, WORD = 8, LAST_KIND = 17 };
    if (blob->length < EXTENTS_AT + WORD) return NULL;
    uint64_t rank = little_endian(blob->bytes + RANK_AT, 4),
             data_at = EXTENTS_AT + WORD * (rank + 1);
    rx_dtype dtype = (rx_dtype)little_endian(blob->bytes + DTYPE_AT, 4);
    if (dtype == RX_DTYPE(RX_KIND_UINT, 1, 1)) dtype = RX_BOOL; /* as older releases store it */
    uint32_t kind = rx_dtype_kind_of(dtype);
    if (rank > RX_MAX_RANK || blob->length < data_at || kind > LAST_KIND ||
        kind == RX_KIND_BFLOAT + 1 || !rx_dtype_bytes(dtype))
        return NULL;
    int64_t *shape = rx_alloc_array(&cx->arena, rank, sizeof *shape);
    for (size_t i = 0; i < rank; i++)
        shape[i] = (int64_t)little_endian(blob->bytes + EXTENTS_AT + WORD * i, WORD);
    rx_tensor *tensor = RX_NEW(&cx->arena, rx_tensor);
    if (!rx_tensor_init(tensor, dtype, (uint32_t)rank, shape)) return NULL;
    return read_elements(cx, tensor, blob->bytes + data_at, blob->length - data_at) ? tensor : NULL;
}

static json encoded_tensor(const rx_saved_graph *graph, json node) {
    json old_index = member(member(node, "attrs"), "data");
    if (old_index) return follow(&graph->old_tensors, old_index);
    json fields = member(node, "data"), index = member(fields, "data");
    return member(follow(&graph->nodes, index ? index : member(fields, "value")), "data");
}

const rx_sinfo *rx_saved_constant(rx_context *cx, rx_saved_graph *graph, rx_constant *constant) {
    const json_list *table = rx_map_get(&graph->tables, constant->table);
    json node = table && constant->index < table->count
                    ? follow(&graph->nodes, table->items[constant->index])
                    : NULL;
    if (!node) return NULL;
    const void *known = rx_map_get(&graph->tensors, node);
    if (!known) {
        json encoded = encoded_tensor(graph, node);
        rx_arena_mark mark = rx_arena_save(&cx->scratch);
        rx_buffer blob = {.arena = &cx->scratch};
        if (encoded && *encoded == '"') decode_base64(&blob, encoded);
        known = read_tensor(cx, &blob);
        rx_arena_restore(&cx->scratch, mark);
        if (!known) known = &graph->unreadable;
        rx_map_put(&cx->arena, &graph->tensors, node, known);
    }
    if (known == &graph->unreadable) return NULL;
    constant->tensor = known;
    return rx_tensor_sinfo(cx, known);
}

/* Attributes: the data that a call, a function or a module carries beside its operands. */
#ifndef RX_IR_ATTR_H
#define RX_IR_ATTR_H
#include "sinfo/sinfo.h"

typedef struct rx_expr rx_expr;
typedef struct rx_object rx_object;

/* `lambda i, j: (j, i // 4, i % 4)`. The inputs are symbols of its own. */
typedef struct rx_index_map {
    rx_symbol *const *inputs;
    const rx_dim *const *outputs;
    uint32_t input_count, output_count;
    const struct rx_index_map *inverse; /* NULL unless it was stated */
} rx_index_map;

typedef enum {
    RX_A_NONE,
    RX_A_BOOL,      /* .integer */
    RX_A_INT,       /* .integer */
    RX_A_FLOAT,     /* .real */
    RX_A_STRING,    /* .string */
    RX_A_DTYPE,     /* .dtype */
    RX_A_LIST,      /* .items, .count */
    RX_A_TUPLE,     /* the same as a list, but for its brackets */
    RX_A_DICT,      /* .items holds key, value, key, value; .count is their number. Sorted by key */
    RX_A_DIM,       /* .dim: `n + 1`, `T.float32(1.0)` */
    RX_A_SINFO,     /* .sinfo */
    RX_A_EXPR,      /* .expr, a leaf */
    RX_A_INDEX_MAP, /* .index_map */
    RX_A_VDEVICE,   /* .vdevice */
    RX_A_MESH,      /* .mesh */
    RX_A_OBJECT,    /* .object */
} rx_attr_kind;

typedef struct rx_attr {
    rx_attr_kind kind;
    rx_span span; /* empty unless it was written */
    uint32_t count;
    union {
        int64_t integer;
        double real;
        const rx_name *string;
        rx_dtype dtype;
        const struct rx_attr *items;
        const rx_dim *dim;
        const rx_sinfo *sinfo;
        rx_expr *expr;
        const rx_index_map *index_map;
        const rx_vdevice *vdevice;
        const rx_mesh *mesh;
        const rx_object *object;
    };
} rx_attr;

typedef struct {
    const char *name;
    rx_attr value;
} rx_named_attr;

/* Any other object of TVM's, as what constructs it: `T.target("llvm")`, `I.Range(0, 4)`. */
struct rx_object {
    const char *constructor;
    const rx_named_attr *arguments; /* the name of a positional one is NULL */
    uint32_t count;
};

static inline rx_attr rx_attr_bool(bool value) {
    return (rx_attr){.kind = RX_A_BOOL, .integer = value};
}
static inline rx_attr rx_attr_int(int64_t value) {
    return (rx_attr){.kind = RX_A_INT, .integer = value};
}
static inline rx_attr rx_attr_float(double value) {
    return (rx_attr){.kind = RX_A_FLOAT, .real = value};
}
static inline rx_attr rx_attr_string(const rx_name *value) {
    return (rx_attr){.kind = RX_A_STRING, .string = value};
}
static inline rx_attr rx_attr_expr(rx_expr *leaf) {
    return (rx_attr){.kind = RX_A_EXPR, .expr = leaf};
}
rx_attr rx_attr_ints(rx_context *cx, const int64_t *values, uint32_t count);

static inline bool rx_attr_is_sequence(const rx_attr *attr) {
    return attr->kind == RX_A_LIST || attr->kind == RX_A_TUPLE;
}

/* The entry of a dict with this key. NULL if there is none, or if `dict` is RX_A_NONE. */
const rx_attr *rx_dict_get(const rx_attr *dict, const char *key);
/* A copy of a dict of string keys, or of RX_A_NONE, with this entry put in or left out. */
rx_attr rx_dict_with(rx_context *cx, const rx_attr *dict, const char *key, rx_attr value);
rx_attr rx_dict_without(rx_context *cx, const rx_attr *dict, const char *key);

/* For tables of calls of one context. An index map, an object or a leaf equals only itself. */
bool rx_attrs_identical(const rx_attr *a, const rx_attr *b);
uint32_t rx_hash_attr(uint32_t hash, const rx_attr *attr);

/* The one of `attrs` with this name, or NULL. */
const rx_attr *rx_find_attr(const rx_named_attr *attrs, uint32_t count, const char *name);

#endif

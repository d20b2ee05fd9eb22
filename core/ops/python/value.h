/* What a Python expression stands for while a program is read. The IR holds none of it. */
#ifndef RX_OPS_PYTHON_VALUE_H
#define RX_OPS_PYTHON_VALUE_H
#include "ir/expr.h"
#include "syntax/tree.h"

typedef enum {
    RX_V_POISON, /* already reported */
    RX_V_NONE,
    RX_V_BOOL,   /* .integer */
    RX_V_INT,    /* .integer */
    RX_V_FLOAT,  /* .real */
    RX_V_STRING, /* .string */
    RX_V_DTYPE,  /* .dtype; only as an operator's attribute */
    RX_V_TUPLE,  /* .items, .count */
    RX_V_LIST,   /* .items, .count; the same as a tuple, but for its brackets */
    RX_V_DICT,   /* .items holds key, value, key, value; .count is their number. Sorted by key */
    RX_V_DIM,    /* .dim: `n + 1`, `T.int64(3)`, `T.float32(1.0)` */
    RX_V_SINFO,  /* .sinfo */
    RX_V_EXPR,   /* .expr */
    RX_V_ATTR,   /* .attr: an index map, a device, a mesh or an object, which is data already */
    /* .syntax: a lambda, or a call such as `T.target(...)`. Only the checker reads it, and it makes
     * an RX_V_ATTR of it where it is an argument or an attribute. */
    RX_V_SYNTAX,
    RX_V_PATH, /* .path, the checker's: a namespace or function such as `R.nn` */
} rx_value_kind;

typedef struct rx_value {
    rx_value_kind kind;
    rx_span span;
    uint32_t count;
    union {
        int64_t integer;
        double real;
        const rx_name *string;
        rx_dtype dtype;
        const struct rx_value *items;
        const rx_dim *dim;
        const rx_sinfo *sinfo;
        rx_expr *expr;
        const rx_attr *attr;
        const rx_node *syntax;
        struct rx_path *path;
    };
} rx_value;

static inline rx_value rx_expr_value(rx_expr *expr) {
    return (rx_value){.kind = RX_V_EXPR, .span = expr->span, .expr = expr};
}

static inline bool rx_value_is_sequence(const rx_value *value) {
    return value->kind == RX_V_TUPLE || value->kind == RX_V_LIST;
}

/* An argument of a call as it is written. */
typedef struct {
    const char *keyword; /* NULL if it is positional */
    rx_span span;        /* with the keyword */
    rx_value value;
} rx_argument;

typedef RX_VEC(rx_argument) rx_arguments;

#endif

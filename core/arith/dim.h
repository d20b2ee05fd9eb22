/* Scalar expressions: the dimensions of shapes and the values of R.Prim. They are hash-consed, so
 * equal trees are the same pointer. */
#ifndef RX_ARITH_DIM_H
#define RX_ARITH_DIM_H
#include "support/dtype.h"
#include "support/name.h"
#include "support/span.h"

typedef struct rx_symbol rx_symbol;

typedef enum {
    RX_DIM_INT, /* .integer; booleans too */
    RX_DIM_FLOAT,
    RX_DIM_SYMBOL,
    RX_DIM_ADD, /* operands[0], operands[1], down to RX_DIM_OR */
    RX_DIM_SUB,
    RX_DIM_MUL,
    RX_DIM_DIV, /* `/` on floats, T.truncdiv on integers */
    RX_DIM_FLOORDIV,
    RX_DIM_FLOORMOD,
    RX_DIM_MIN,
    RX_DIM_MAX,
    RX_DIM_EQ,
    RX_DIM_NE,
    RX_DIM_LT,
    RX_DIM_LE,
    RX_DIM_GT,
    RX_DIM_GE,
    RX_DIM_AND,
    RX_DIM_OR,
    RX_DIM_NOT,
    RX_DIM_CAST,
    RX_DIM_SELECT,       /* T.Select(condition, then, otherwise) */
    RX_DIM_IF_THEN_ELSE, /* T.if_then_else(condition, then, otherwise) */
    RX_DIM_INTRINSIC,    /* T.ceil(x), T.pow(x, y) and the like: .intrinsic of 1 or 2 operands */
    /* No value: `.fault` says why. Whatever is built from it is the same fault. */
    RX_DIM_FAULT,
} rx_dim_kind;

typedef enum {
    RX_FAULT_OVERFLOW,
    RX_FAULT_ZERO_DIVISOR,        /* a literal 0, which TVM rejects too */
    RX_FAULT_PROVEN_ZERO_DIVISOR, /* as in `n // (m - m)`, which TVM accepts */
    RX_FAULT_TOO_LARGE,
} rx_dim_fault;

typedef struct rx_dim {
    uint8_t kind; /* rx_dim_kind */
    bool has_symbols;
    uint16_t size; /* nodes when written out; at most RX_MAX_HEIGHT, so recursion is safe */
    rx_dtype dtype;
    union {
        int64_t integer;
        double real;
        rx_symbol *symbol;
        rx_dim_fault fault;
        struct {
            const struct rx_dim *operands[3]; /* unused ones are NULL */
            const rx_name *intrinsic;
        };
    };
} rx_dim;

/* A symbolic variable. Two with the same name are different unless they are the same pointer. */
struct rx_symbol {
    const rx_name *name;
    rx_dtype dtype;
    uint32_t id;      /* counts up in order of appearance */
    rx_span span;     /* its definition, or its declaration until it has one */
    bool is_extent;   /* it was defined as a dimension, so it is at least 0 */
    bool is_size_var; /* declared as `T.int32(is_size_var=True)` */
    rx_dim dim;       /* itself, as an expression */
};

rx_symbol *rx_symbol_new(rx_context *cx, const rx_name *name, rx_dtype dtype, rx_span span);
/* For one that belongs to no context, and is only printed. */
void rx_symbol_init(rx_symbol *symbol, const rx_name *name, rx_dtype dtype);

const rx_dim *rx_dim_int(rx_context *cx, int64_t value); /* an int64 */
const rx_dim *rx_dim_typed_int(rx_context *cx, int64_t value, rx_dtype dtype);
const rx_dim *rx_dim_float(rx_context *cx, double value, rx_dtype dtype);
static inline const rx_dim *rx_dim_symbol(const rx_symbol *symbol) { return &symbol->dim; }

/* These fold only what TVM folds as it builds (literals, `n + 0`, `n * 1`), and match the operands'
 * dtypes as it does. */
const rx_dim *rx_dim_binary(rx_context *cx, rx_dim_kind kind, const rx_dim *a, const rx_dim *b);
const rx_dim *rx_dim_not(rx_context *cx, const rx_dim *a);
const rx_dim *rx_dim_cast(rx_context *cx, rx_dtype dtype, const rx_dim *a);
const rx_dim *rx_dim_choice(rx_context *cx, rx_dim_kind kind, const rx_dim *condition,
                            const rx_dim *then, const rx_dim *otherwise);
const rx_dim *rx_dim_intrinsic(rx_context *cx, const rx_name *name, rx_dtype dtype, const rx_dim *a,
                               const rx_dim *b_or_null);

/* Replaces each symbol by what `replace` gives for it. NULL from `replace` makes the result NULL.
 */
typedef const rx_dim *(*rx_symbol_replacer)(void *state, const rx_dim *symbol);
const rx_dim *rx_dim_substitute(rx_context *cx, const rx_dim *dim, rx_symbol_replacer replace,
                                void *state);

/* Calls `visit` on each occurrence of a symbol, from left to right. */
typedef void (*rx_symbol_visitor)(void *state, rx_symbol *symbol);
void rx_dim_visit_symbols(const rx_dim *dim, rx_symbol_visitor visit, void *state);

static inline bool rx_dim_is_int(const rx_dim *dim) { return dim->kind == RX_DIM_INT; }

static inline bool rx_dim_is(const rx_dim *dim, int64_t value) {
    return dim->kind == RX_DIM_INT && dim->integer == value;
}

#endif

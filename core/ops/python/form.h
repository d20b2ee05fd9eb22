/* How Python writes one operator, where its parameters do not say it all. A written call goes
 * through these steps, and stops at the first fault:
 *
 *     bind the arguments to parameters, and fill in defaults -> `prepare`
 *         -> convert each to its kind -> `complete` -> `expand`, or else build the call and infer
 */
#ifndef RX_OPS_PYTHON_FORM_H
#define RX_OPS_PYTHON_FORM_H
#include "ops/infer.h"
#include "ops/python/apply.h"
#include "ops/python/convert.h"
#include "ops/python/spell.h"

typedef struct {
    rx_infer in; /* first, so that its `locate` can reach the arguments */
    const rx_call_site *site;
    rx_value args[RX_MAX_PARAMS]; /* by parameter; a default's span is empty */
} rx_python_call;

/* Any part may be NULL. */
struct rx_python_form {
    /* These may change `args` and `in.op`. No argument is poison. */
    void (*prepare)(rx_python_call *py);
    void (*complete)(rx_python_call *py);
    /* For a helper: gives the expression, or NULL after a fault. */
    rx_expr *(*expand)(rx_python_call *py);
    /* Amends the usual spelling, whose arguments are the operands, the attributes that the dialect
     * has, and `sinfo_args`. Allocates in `cx->scratch`. */
    void (*spell)(rx_context *cx, const rx_expr *call, rx_dialect dialect, rx_call_spelling *out);
    /* All the attributes, up to a NULL, if TVM prints them in another order than Python's. */
    const char *const *printed_order;
    /* An older release printed the last parameter by position. So when a keyword names a parameter
     * that a position has taken, that value moves to the last. */
    bool keywords_win;
};

/* The argument for the parameter `name`, which the operator has. */
static inline rx_value *rx_written_arg(rx_python_call *py, const char *name) {
    return &py->args[rx_param_of(&py->in, name)];
}

static inline bool rx_is_none(const rx_value *value) { return value->kind == RX_V_NONE; }

static inline rx_value rx_int_value(int64_t integer) {
    return (rx_value){.kind = RX_V_INT, .integer = integer};
}

static inline rx_value rx_string_value(rx_context *cx, const char *text) {
    return (rx_value){.kind = RX_V_STRING, .string = rx_intern(cx, text)};
}

/* Turns `T.int64(3)` into `3`, and leaves any other value alone. */
static inline void rx_untype_int(rx_value *value) {
    if (value->kind == RX_V_DIM && rx_dim_is_int(value->dim))
        *value = (rx_value){RX_V_INT, value->span, .integer = value->dim->integer};
}

/* Gives an operand another value once it is converted. */
static inline void rx_set_operand(rx_python_call *py, int param, rx_expr *leaf) {
    py->args[param].kind = RX_V_EXPR;
    py->args[param].expr = py->in.operands[param] = leaf;
}

/* bind.c. Fills all of `py->args`. Where an argument is poison, a wrong count may be only its
 * effect, and is not reported. */
void rx_bind_arguments(rx_python_call *py, bool has_poison);
/* The value of a parameter's `fallback`. Its items are in the scratch arena. */
rx_value rx_default_value(rx_context *cx, const char *text);

/* coerce.c. Converts one of `py->args` to its parameter's kind. */
void rx_coerce_argument(rx_python_call *py, int index);
/* Converts an RX_P_SINFOS in silence. False if it holds something else. */
bool rx_coerce_sinfos(rx_context *cx, rx_value *value);
/* The argument, or this item of it, is not what its parameter takes. */
void rx_reject_written(rx_python_call *py, int index, const rx_value *found);

/* apply.c. For `expand`: applies the operator `name` to positional arguments, at this place. */
rx_expr *rx_apply_named(rx_python_call *py, const char *name, const rx_value *arguments,
                        uint32_t count);

#endif

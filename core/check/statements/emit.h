/* Hands bindings to the builder, each nested call just before its use, and checks them on the way.
 */
#ifndef RX_CHECK_EMIT_H
#define RX_CHECK_EMIT_H
#include "check/checker.h"

typedef struct rx_dataflow {
    const rx_node *output; /* the `R.output(...)` call, if it was seen */
    rx_span last_statement;
    uint32_t start; /* of the `with` */
    uint32_t first_capture;
    bool is_damaged; /* a statement could not be read, so any variable may be an output */
} rx_dataflow;

typedef struct {
    rx_var *var;
    rx_span span;
} rx_capture;

typedef struct rx_normalizer {
    RX_VEC(rx_capture) captures; /* dataflow variables that local functions use */
    rx_map recursive;            /* local functions that are used before they are bound */
    bool in_call;                /* among the operands of a call that is being settled */
    bool saw_unbound_symbol;     /* in this statement */
} rx_normalizer;

/* Binds what is nested in `expr`, innermost first, and checks its leaves. True if it bound any. */
bool rx_settle(rx_checker *ck, rx_expr *expr);
/* A settled leaf for `expr`. */
rx_expr *rx_settle_leaf(rx_checker *ck, rx_expr *expr);

/* From TVM 0.26 the text may use a scalar variable as a dimension. */
void rx_allow_as_dimension(rx_checker *ck, rx_var *var);
/* Appends the binding of `var` to a settled value. It does not bring the name into scope. */
rx_binding *rx_emit_binding(rx_checker *ck, rx_var *var, rx_expr *value);

#endif

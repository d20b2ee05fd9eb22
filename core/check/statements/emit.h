/* Normalization: puts bindings into blocks, with each nested call bound just before its use. */
#ifndef RX_CHECK_EMIT_H
#define RX_CHECK_EMIT_H
#include "check/checker.h"

typedef struct rx_dataflow {
    const rx_node *output; /* the `R.output(...)` call, if it was seen */
    rx_span last_statement;
    uint32_t first_var; /* ids from here on are bound in the block */
    uint32_t first_capture;
    bool is_damaged; /* a statement could not be read, so any variable may be an output */
} rx_dataflow;

/* Where bindings go. */
typedef struct {
    rx_body *body;
    rx_block *block;
    rx_binding *last;
    rx_dataflow *dataflow; /* NULL outside a dataflow block */
    rx_span block_span;
} rx_insertion_point;

typedef struct {
    rx_var *var;
    rx_span span;
} rx_capture;

typedef struct rx_normalizer {
    RX_VEC(rx_symbol *) defined; /* in order, so that a scope can take back its own */
    RX_VEC(rx_capture) captures; /* dataflow variables that local functions use */
    bool in_call;                /* among the operands of a call that is being settled */
    bool saw_unbound_symbol;     /* in this statement */
} rx_normalizer;

/* Binds what is nested in `expr`, innermost first, and checks its leaves. True if it bound any. */
bool rx_settle(rx_checker *ck, rx_expr *expr);
/* A settled leaf for `expr`. */
rx_expr *rx_settle_leaf(rx_checker *ck, rx_expr *expr);

rx_var *rx_new_var(rx_checker *ck, const rx_name *name, rx_span span, const rx_sinfo *sinfo);
/* Appends the binding of `var` to a settled value. It does not bring the name into scope. */
rx_binding *rx_emit(rx_checker *ck, rx_var *var, rx_expr *value);

#endif

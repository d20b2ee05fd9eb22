/* Normalization: puts bindings into blocks, with each nested call bound just before its use. */
#ifndef RX_CHECK_EMIT_H
#define RX_CHECK_EMIT_H
#include "check/checker.h"

/* Binds what is nested in `expr`, innermost first, and checks its leaves. True if it bound any. */
bool rx_settle(rx_checker *ck, rx_expr *expr);
/* A settled leaf for `expr`. */
rx_expr *rx_settle_leaf(rx_checker *ck, rx_expr *expr);

rx_var *rx_new_var(rx_checker *ck, const rx_name *name, rx_span span, const rx_sinfo *sinfo);
/* Appends the binding of `var` to a settled value. It does not bring the name into scope. */
rx_binding *rx_emit(rx_checker *ck, rx_var *var, rx_expr *value);

#endif

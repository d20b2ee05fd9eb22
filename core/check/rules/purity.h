/* Impure calls in dataflow blocks and in pure functions. */
#ifndef RX_CHECK_PURITY_H
#define RX_CHECK_PURITY_H
#include "check/checker.h"

/* What one function's purity is judged by. */
typedef struct {
    RX_VEC(const rx_expr *) impure_calls;
    rx_span force_pure; /* where that attribute is; empty without it */
    bool has_pure_caller;
} rx_effects;

/* Called for each call as it is bound. */
void rx_note_call(rx_checker *ck, const rx_expr *call);

/* Called for each function once the whole module is read, when its callers are known. */
void rx_check_purity(rx_checker *ck, const struct rx_frame *frame);

#endif

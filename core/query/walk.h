/* Going through the bindings of a body and the operands of an expression. */
#ifndef RX_QUERY_WALK_H
#define RX_QUERY_WALK_H
#include "ir/module.h"

/* Visits in the order of evaluation: the bindings of a branch or a local function come before the
 * binding that holds them. */
typedef void (*rx_binding_visitor)(void *state, const rx_binding *binding);
void rx_visit_bindings(const rx_body *body, rx_binding_visitor visit, void *state);

/* The same for every Relax function of the program that touches `within`. */
void rx_visit_program(const rx_program *program, rx_span within, rx_binding_visitor visit,
                      void *state);

/* The leaves that an expression reads, one for each index until NULL. Those of an If are its
 * condition and the results of its branches; that of a function is its result. */
const rx_expr *rx_operand_at(const rx_expr *expr, uint32_t index);

/* Visits each variable that `expr` reads, inside tuples too. */
typedef void (*rx_use_visitor)(void *state, const rx_expr *use);
void rx_visit_uses(const rx_expr *expr, rx_use_visitor visit, void *state);

static inline bool rx_spans_touch(rx_span a, rx_span b) {
    return a.start <= b.end && b.start <= a.end;
}

static inline bool rx_span_holds(rx_span outer, rx_span inner) {
    return outer.start <= inner.start && inner.end <= outer.end;
}

#endif

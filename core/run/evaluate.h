/* Evaluates calls of constants, for a pass that folds them. */
#ifndef RX_RUN_EVALUATE_H
#define RX_RUN_EVALUATE_H
#include "run/run.h"

/* Zero it, and set `cx` and the two limits of `budget`. Its calls share the work, and each may use
 * all of the memory. Between calls it holds nothing. */
typedef struct {
    rx_context *cx;
    rx_budget budget;
} rx_call_evaluator;

/* `call` is a pure call of an operator, `call_tir` among them, whose operands are made of constants
 * and literals. The result, in the context's arena, is a computed constant, a shape, a scalar, or a
 * tuple of those. Nothing is reported: after a fault it is NULL, and `*fault` says why. */
rx_expr *rx_evaluate_constant_call(rx_call_evaluator *evaluator, const rx_expr *call,
                                   const char **fault);

#endif

/* The steps of inference, for ops/python/, which takes them while it converts the arguments. */
#ifndef RX_OPS_INFER_H
#define RX_OPS_INFER_H
#include "ops/rule.h"

static inline bool rx_is_sound(const rx_infer *in) { return !in->failed && !in->diag; }

/* For a call that exists already. Its `operands` are yet to be filled in. */
rx_infer rx_inference_of(rx_context *cx, const rx_call *call, rx_span span);

/* Rejects an operand of `param` that is not of its kind. */
void rx_check_operand(rx_infer *in, int param, const rx_expr *operand);

/* "`R.exp` needs a Tensor for `x`, but FINDING". `found` is the culprit, if that is a Relax value.
 */
void rx_reject_argument(rx_infer *in, int index, const char *finding, const rx_expr *found_or_null);
/* A Prim is a variable where its value is needed. */
void rx_reject_variable(rx_infer *in, int param);
/* "`x`, a Tuple" */
const char *rx_describe_operand(rx_infer *in, const rx_expr *operand);

/* Applies the rule to `in->call`, whose operands are checked. NULL after a fault. */
const rx_sinfo *rx_run_rule(rx_infer *in);

/* The rule for a call with a DTensor operand. It may call `in->op->rule`, which reads a DTensor as
 * the Tensor that it holds, and gives Tensors or an operand's own StructInfo. */
const rx_sinfo *rx_infer_distributed(rx_infer *in);

/* A call without an operator, whose callee is written at `callee`. NULL after a fault. */
const rx_sinfo *rx_infer_function_call(rx_context *cx, const rx_call *call, rx_span callee);

/* The call with its result, in normal form. */
rx_expr *rx_inferred_call(rx_context *cx, rx_span span, const rx_call *call,
                          const rx_sinfo *result);

/* Whether going through it costs far more than reading its name did. */
static inline bool rx_is_long_tuple(const rx_expr *operand) {
    enum { LONG_TUPLE = 64 };
    return operand->kind == RX_X_VAR && operand->sinfo->count >= LONG_TUPLE;
}

#endif

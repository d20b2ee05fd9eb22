/* Private to the framework: the steps of rx_apply_op. */
#ifndef RX_OPS_STEPS_H
#define RX_OPS_STEPS_H
#include "ops/rule.h"

/* Fills all of `in->args`. Where an argument is poison, a wrong count may be only its effect, and
 * is not reported. */
void rx_bind_arguments(rx_infer *in, bool has_poison);

/* The value of a parameter's `fallback`. Its items are in the scratch arena. */
rx_value rx_default_value(rx_context *cx, const char *text);

/* Converts one of `in->args` to its parameter's kind. */
void rx_coerce_argument(rx_infer *in, int index);

/* Converts an RX_P_SINFOS in silence. False if it holds something else. */
bool rx_coerce_sinfos(rx_context *cx, rx_value *value);

/* What the parameter takes, in words. */
const char *rx_param_kind_text(const rx_param *param);

/* Where an error about `param` goes. */
rx_span rx_param_span(const rx_infer *in, int param);

#endif

/* Operators on each element of one tensor. */
#include "ops/rule.h"

enum { X, MIN, MAX };

static const rx_sinfo *infer_float(rx_infer *in) {
    rx_require_float(in, X);
    return rx_arg(in, X);
}

static rx_expr *expand_relu6(rx_infer *in) {
    rx_value arguments[] = {in->args[X], rx_int_value(0), rx_int_value(6)};
    return rx_apply_named(in, "clip", arguments, RX_COUNT(arguments));
}

static const rx_param x[] = {RX_TENSOR("x")};
static const rx_param data[] = {RX_TENSOR("data")};
static const rx_param leaky[] = {RX_TENSOR("data"), RX_OPTIONAL(FLOAT, "alpha", "0.01")};

static const rx_op ops[] = {
    RX_OP("abs", "Absolute value.", x, rx_infer_same),
    RX_OP("nn.leakyrelu", "x where it is positive, else alpha * x.", leaky, infer_float),
    RX_OP("nn.relu6", "Clips to the range from 0 to 6.", data, NULL,
          RX_HOOKS(.expand = expand_relu6)),
};

RX_DEFINE_FAMILY(unary, "Unary", ops);

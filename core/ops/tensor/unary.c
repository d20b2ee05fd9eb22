/* Operators on each element of one tensor. */
#include "ops/rule.h"

enum { X, MIN, MAX };

static const rx_sinfo *infer_float(rx_infer *in) {
    rx_require_float(in, X);
    return rx_arg(in, X);
}

static const rx_sinfo *infer_bitwise(rx_infer *in) {
    rx_require_bits(in, X);
    return rx_arg(in, X);
}

static const rx_sinfo *infer_test(rx_infer *in) {
    return rx_result_like(in, rx_arg(in, X), RX_BOOL);
}

static const rx_sinfo *infer_clip(rx_infer *in) {
    for (int bound = MIN; bound <= MAX; bound++) {
        if (rx_arg(in, bound)->kind == RX_S_PRIM) {
            rx_prim_value(in, bound);
            continue;
        }
        rx_reject(in, bound, RX_E_ARGUMENT_KIND, "%s needs a number for `%s`, but is given %s",
                  rx_callee_text(in), in->op->params[bound].name,
                  rx_sinfo_kind_text(rx_arg(in, bound)));
        rx_help(in, "to clip by tensors, use `R.maximum` and `R.minimum`");
    }
    const rx_sinfo *x = rx_arg(in, X);
    if (x->kind != RX_S_TENSOR && x->kind != RX_S_DTENSOR && x->kind != RX_S_OBJECT)
        rx_refute(in, X, RX_E_ARGUMENT_KIND, "%s needs a Tensor, but %s is %s", rx_callee_text(in),
                  rx_label(in, X), rx_sinfo_kind_text(x));
    return x;
}

static const rx_param x[] = {RX_PARAM(TENSOR, "x", .flags = RX_ANY_SHAPE | RX_BY_POSITION)};
static const rx_param data[] = {RX_TENSOR("data")};
static const rx_param relu6[] = {RX_PARAM(EXPR, "data", .words = "Tensor")};
static const rx_param clip[] = {
    RX_PARAM(EXPR, "x", .words = "Tensor", .flags = RX_ANY_SHAPE | RX_BY_POSITION),
    RX_PARAM(VALUE, "min", .words = "number", .flags = RX_NO_VARIABLE),
    RX_PARAM(VALUE, "max", .words = "number", .flags = RX_NO_VARIABLE)};
static const rx_param leaky[] = {RX_TENSOR("data"), RX_OPTIONAL(FLOAT, "alpha", "0.01")};
static const rx_param softplus[] = {RX_TENSOR("data"), RX_OPTIONAL(FLOAT, "beta", "1.0"),
                                    RX_OPTIONAL(FLOAT, "threshold", "20.0")};

#define ELEMENTWISE .traits = RX_ELEMENTWISE, .fusion = RX_FUSION_ELEMENTWISE
#define ON_BITS .traits = RX_ELEMENTWISE | RX_ON_BITS, .fusion = RX_FUSION_ELEMENTWISE
#define SHARDED .sharding = RX_SHARDING_KEPT

static const rx_op ops[] = {
    RX_OP("abs", "Absolute value.", x, rx_infer_same, ELEMENTWISE, SHARDED),
    RX_OP("negative", "Negation, also written `-x`.", x, rx_infer_same, ELEMENTWISE, SHARDED),
    RX_OP("sign", "-1, 0 or 1, by the sign of each element.", x, rx_infer_same, ELEMENTWISE,
          SHARDED),
    RX_OP("square", "Each element times itself.", x, rx_infer_same, ELEMENTWISE, SHARDED),
    RX_OP("ceil", "Rounds up.", x, rx_infer_same, ELEMENTWISE, SHARDED),
    RX_OP("floor", "Rounds down.", x, rx_infer_same, ELEMENTWISE, SHARDED),
    RX_OP("round", "Rounds to the nearest whole number.", x, rx_infer_same, ELEMENTWISE, SHARDED),
    RX_OP("trunc", "Rounds toward zero.", x, rx_infer_same, ELEMENTWISE),
    RX_OP("clip", "Limits each element to the range from `min` to `max`.", clip, infer_clip,
          ELEMENTWISE),
    RX_OP("logical_not", "Logical negation.", x, rx_infer_same, ON_BITS, SHARDED),
    RX_OP("bitwise_not", "Flips each bit of integers or bools.", x, infer_bitwise, ON_BITS,
          SHARDED),
    RX_OP("sqrt", "Square root of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("rsqrt", "1 over the square root of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("exp", "Exponential of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("log", "Natural logarithm of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("erf", "Error function of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("sigmoid", "1 / (1 + exp(-x)) of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("sin", "Sine of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("cos", "Cosine of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("tan", "Tangent of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("asin", "Inverse sine of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("acos", "Inverse cosine of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("atan", "Inverse tangent of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("sinh", "Hyperbolic sine of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("cosh", "Hyperbolic cosine of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("tanh", "Hyperbolic tangent of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("asinh", "Inverse hyperbolic sine of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("acosh", "Inverse hyperbolic cosine of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("atanh", "Inverse hyperbolic tangent of floats.", x, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("isfinite", "Whether each element is finite, as bool.", x, infer_test, ELEMENTWISE,
          SHARDED),
    RX_OP("isinf", "Whether each element is infinite, as bool.", x, infer_test, ELEMENTWISE,
          SHARDED),
    RX_OP("isnan", "Whether each element is NaN, as bool.", x, infer_test, ELEMENTWISE, SHARDED),
    RX_OP("nn.relu", "The larger of each element and 0.", data, rx_infer_same, ELEMENTWISE,
          SHARDED),
    RX_OP("nn.relu6", "Short for `R.clip(data, 0, 6)`.", relu6, NULL, .python = &rx_relu6_form),
    RX_OP("nn.leakyrelu", "Multiplies the negative floats by `alpha`.", leaky, infer_float,
          ELEMENTWISE),
    RX_OP("nn.gelu", "Gaussian error linear unit of floats.", data, infer_float, ELEMENTWISE,
          SHARDED),
    RX_OP("nn.gelu_tanh", "Gaussian error linear unit of floats, approximated with tanh.", data,
          infer_float, ELEMENTWISE, SHARDED),
    RX_OP("nn.selu", "Scaled exponential linear unit of floats.", data, infer_float, ELEMENTWISE),
    RX_OP("nn.silu", "x * sigmoid(x) of floats.", data, infer_float, ELEMENTWISE, SHARDED),
    RX_OP("nn.softplus", "log(1 + exp(beta * x)) / beta of floats, and x itself past `threshold`.",
          softplus, infer_float, ELEMENTWISE),
};

RX_DEFINE_FAMILY(unary, "Elementwise on one tensor", ops);

/* Operators on each element of one tensor. */
#include <math.h>

#include "ops/te/te.h"
#include "ops/tensor/rules.h"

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
    if (!rx_is_any_tensor(x) && x->kind != RX_S_OBJECT)
        rx_refute(in, X, RX_E_ARGUMENT_KIND, "%s needs a Tensor, but %s is %s", rx_callee_text(in),
                  rx_label(in, X), rx_sinfo_kind_text(x));
    return x;
}

/* The entry's variant is the function. */
static rx_scalar intrinsic(rx_te *te, rx_scalar x) { return rx_math(te, te->in->op->variant, x); }

static rx_scalar absolute(rx_te *te, rx_scalar x) { return rx_k_abs(&te->kb, x); }

static rx_scalar negative(rx_te *te, rx_scalar x) { return rx_k_negate(&te->kb, x); }

static rx_scalar square(rx_te *te, rx_scalar x) { return rx_times(te, x, x); }

static rx_scalar sign(rx_te *te, rx_scalar x) {
    rx_scalar zero = rx_number(te, 0, x->dtype);
    rx_scalar below = rx_select(te, rx_below(te, x, zero), rx_number(te, -1, x->dtype), zero);
    return rx_select(te, rx_above(te, x, zero), rx_number(te, 1, x->dtype), below);
}

static rx_scalar logical_not(rx_te *te, rx_scalar x) {
    return rx_cast(te, x->dtype, rx_k_not(&te->kb, rx_cast(te, RX_BOOL, x)));
}

/* As a float32 at least, since some narrow formats have no infinity to compare with. */
static rx_scalar magnitude(rx_te *te, rx_scalar x) {
    return absolute(te, rx_cast(te, x->dtype == RX_FLOAT64 ? RX_FLOAT64 : RX_FLOAT32, x));
}

static rx_scalar is_infinite(rx_te *te, rx_scalar x) {
    rx_scalar size = magnitude(te, x);
    return rx_equals(te, size, rx_number(te, INFINITY, size->dtype));
}

static rx_scalar is_finite(rx_te *te, rx_scalar x) {
    rx_scalar size = magnitude(te, x);
    return rx_below(te, size, rx_number(te, INFINITY, size->dtype));
}

static rx_scalar clipped(rx_te *te, rx_scalar x) {
    rx_scalar least = rx_cast(te, x->dtype, rx_input_scalar(te, MIN));
    return rx_clamp(te, x, least, rx_cast(te, x->dtype, rx_input_scalar(te, MAX)));
}

#define DEFINE_BY(formula)                                                                         \
    static rx_te_tensor define_##formula(rx_te *te) {                                              \
        return rx_map_elements(te, "compute", rx_input(te, X), formula);                           \
    }
DEFINE_BY(intrinsic)
DEFINE_BY(absolute)
DEFINE_BY(negative)
DEFINE_BY(square)
DEFINE_BY(sign)
DEFINE_BY(logical_not)
DEFINE_BY(is_infinite)
DEFINE_BY(is_finite)
DEFINE_BY(clipped)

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

#define ELEMENTWISE(name, summary, params, rule, more, ...)                                        \
    RX_OP(name, summary, params, rule, .traits = RX_ELEMENTWISE | (more),                          \
          .fusion = RX_FUSION_ELEMENTWISE, __VA_ARGS__)
#define FORMULA(name, formula) .define = define_##formula, .kernel = "tir_" name
#define UNARY(name, summary, rule, formula, ...)                                                   \
    ELEMENTWISE(name, summary, x, rule, 0, FORMULA(name, formula), __VA_ARGS__)
#define INTRINSIC(name, summary, rule, function)                                                   \
    UNARY(name, summary, rule, intrinsic, .variant = RX_I_##function, SHARDED)
#define SHARDED .sharding = RX_SHARDING_KEPT

static const rx_op ops[] = {
    UNARY("abs", "Absolute value.", rx_infer_same, absolute, SHARDED),
    UNARY("negative", "Negation, also written `-x`.", rx_infer_same, negative, SHARDED),
    UNARY("sign", "-1, 0 or 1, by the sign of each element.", rx_infer_same, sign, SHARDED),
    UNARY("square", "Each element times itself.", rx_infer_same, square, SHARDED),
    INTRINSIC("ceil", "Rounds up.", rx_infer_same, CEIL),
    INTRINSIC("floor", "Rounds down.", rx_infer_same, FLOOR),
    INTRINSIC("round", "Rounds to the nearest whole number.", rx_infer_same, NEARBYINT),
    UNARY("trunc", "Rounds toward zero.", rx_infer_same, intrinsic, .variant = RX_I_TRUNC),
    ELEMENTWISE("clip", "Limits each element to the range from `min` to `max`.", clip, infer_clip,
                0, FORMULA("clip", clipped)),
    ELEMENTWISE("logical_not", "Logical negation.", x, rx_infer_same, RX_ON_BITS,
                FORMULA("logical_not", logical_not), SHARDED),
    ELEMENTWISE("bitwise_not", "Flips each bit of integers or bools.", x, infer_bitwise, RX_ON_BITS,
                FORMULA("bitwise_not", intrinsic), .variant = RX_I_BITWISE_NOT, SHARDED),
    INTRINSIC("sqrt", "Square root of floats.", infer_float, SQRT),
    INTRINSIC("rsqrt", "1 over the square root of floats.", infer_float, RSQRT),
    INTRINSIC("exp", "Exponential of floats.", infer_float, EXP),
    INTRINSIC("log", "Natural logarithm of floats.", infer_float, LOG),
    ELEMENTWISE("erf", "Error function of floats.", x, infer_float, 0, .define = rx_define_erf,
                SHARDED),
    INTRINSIC("sigmoid", "1 / (1 + exp(-x)) of floats.", infer_float, SIGMOID),
    INTRINSIC("sin", "Sine of floats.", infer_float, SIN),
    INTRINSIC("cos", "Cosine of floats.", infer_float, COS),
    INTRINSIC("tan", "Tangent of floats.", infer_float, TAN),
    INTRINSIC("asin", "Inverse sine of floats.", infer_float, ASIN),
    INTRINSIC("acos", "Inverse cosine of floats.", infer_float, ACOS),
    INTRINSIC("atan", "Inverse tangent of floats.", infer_float, ATAN),
    INTRINSIC("sinh", "Hyperbolic sine of floats.", infer_float, SINH),
    INTRINSIC("cosh", "Hyperbolic cosine of floats.", infer_float, COSH),
    INTRINSIC("tanh", "Hyperbolic tangent of floats.", infer_float, TANH),
    INTRINSIC("asinh", "Inverse hyperbolic sine of floats.", infer_float, ASINH),
    INTRINSIC("acosh", "Inverse hyperbolic cosine of floats.", infer_float, ACOSH),
    INTRINSIC("atanh", "Inverse hyperbolic tangent of floats.", infer_float, ATANH),
    UNARY("isfinite", "Whether each element is finite, as bool.", infer_test, is_finite, SHARDED),
    UNARY("isinf", "Whether each element is infinite, as bool.", infer_test, is_infinite, SHARDED),
    INTRINSIC("isnan", "Whether each element is NaN, as bool.", infer_test, ISNAN),
    ELEMENTWISE("nn.relu", "The larger of each element and 0.", data, rx_infer_same, 0,
                .define = rx_define_relu, SHARDED),
    RX_OP("nn.relu6", "Short for `R.clip(data, 0, 6)`.", relu6, NULL, .python = &rx_relu6_form),
    ELEMENTWISE("nn.leakyrelu", "Multiplies the negative floats by `alpha`.", leaky, infer_float, 0,
                .define = rx_define_leaky_relu, .kernel = "leaky_relu"),
    ELEMENTWISE("nn.gelu", "Gaussian error linear unit of floats.", data, infer_float, 0,
                .define = rx_define_gelu, SHARDED),
    ELEMENTWISE("nn.gelu_tanh", "Gaussian error linear unit of floats, approximated with tanh.",
                data, infer_float, 0, .define = rx_define_gelu_tanh, SHARDED),
    ELEMENTWISE("nn.selu", "Scaled exponential linear unit of floats.", data, infer_float, 0,
                .define = rx_define_selu),
    ELEMENTWISE("nn.silu", "x * sigmoid(x) of floats.", data, infer_float, 0,
                .define = rx_define_silu, SHARDED),
    ELEMENTWISE("nn.softplus",
                "log(1 + exp(beta * x)) / beta of floats, and x itself past `threshold`.", softplus,
                infer_float, 0, .define = rx_define_softplus),
};

RX_DEFINE_FAMILY(unary, "Elementwise on one tensor", ops);

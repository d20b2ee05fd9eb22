/* The definitions of activations. Those of several stages have as many as TVM gives them. */
#include <math.h>

#include "ops/te/te.h"
#include "ops/tensor/rules.h"

enum { X };

static rx_te_tensor constant(rx_te *te, double value) {
    return rx_scalar_tensor(te, rx_number(te, value, te->result->dtype));
}

static rx_te_tensor error_function(rx_te *te, rx_te_tensor x) {
    if (x->dtype != RX_FLOAT16) return rx_applied(te, RX_I_ERF, x);
    return rx_converted(te, rx_applied(te, RX_I_ERF, rx_converted(te, x, RX_FLOAT32)), RX_FLOAT16);
}

rx_te_tensor rx_define_erf(rx_te *te) { return error_function(te, rx_input(te, X)); }

static rx_scalar relu(rx_te *te, rx_scalar x) {
    return rx_larger(te, x, rx_number(te, 0, x->dtype));
}

rx_te_tensor rx_define_relu(rx_te *te) {
    return rx_map_elements(te, "compute", rx_input(te, X), relu);
}

static rx_scalar leaky_relu(rx_te *te, rx_scalar x) {
    return rx_select(te, rx_above(te, x, rx_number(te, 0, x->dtype)), x,
                     rx_times(te, x, rx_setting(te, "alpha", x->dtype)));
}

rx_te_tensor rx_define_leaky_relu(rx_te *te) {
    return rx_map_elements(te, "compute", rx_input(te, X), leaky_relu);
}

static rx_scalar softplus(rx_te *te, rx_scalar x) {
    rx_scalar beta = rx_setting(te, "beta", x->dtype), one = rx_number(te, 1, x->dtype),
              scaled = rx_times(te, beta, x);
    rx_scalar smooth = rx_math(te, RX_I_LOG, rx_plus(te, one, rx_math(te, RX_I_EXP, scaled)));
    return rx_select(te, rx_above(te, scaled, rx_setting(te, "threshold", x->dtype)), x,
                     rx_over(te, smooth, beta));
}

rx_te_tensor rx_define_softplus(rx_te *te) {
    return rx_map_elements(te, "compute", rx_input(te, X), softplus);
}

/* x * (0.5 + erf(x / sqrt(2)) * 0.5) */
rx_te_tensor rx_define_gelu(rx_te *te) {
    rx_te_tensor x = rx_input(te, X), half = constant(te, 0.5);
    rx_te_tensor curve = error_function(te, rx_multiplied(te, x, constant(te, sqrt(0.5))));
    return rx_multiplied(te, x, rx_added(te, half, rx_multiplied(te, curve, half)));
}

/* 0.5 * x * (1 + tanh(sqrt(2 / pi) * x * (1 + 0.044715 * x * x))) */
rx_te_tensor rx_define_gelu_tanh(rx_te *te) {
    rx_te_tensor x = rx_input(te, X), one = constant(te, 1);
    rx_te_tensor half = rx_multiplied(te, constant(te, 0.5), x);
    rx_te_tensor scaled = rx_multiplied(te, constant(te, sqrt(2 / acos(-1))), x);
    rx_te_tensor cubic =
        rx_added(te, one, rx_multiplied(te, rx_multiplied(te, constant(te, 0.044715), x), x));
    return rx_multiplied(
        te, half, rx_added(te, one, rx_applied(te, RX_I_TANH, rx_multiplied(te, scaled, cubic))));
}

/* scale * (max(x, 0) + min(0, alpha * (exp(x) - 1))) */
rx_te_tensor rx_define_selu(rx_te *te) {
    rx_te_tensor x = rx_input(te, X), zero = constant(te, 0);
    rx_te_tensor alpha = constant(te, 1.6732632423543772), scale = constant(te, 1.0507009873554805);
    rx_te_tensor positive = rx_zip_elements(te, "T_maximum", x, zero, rx_larger);
    rx_te_tensor decay =
        rx_zip_elements(te, "T_subtract", rx_applied(te, RX_I_EXP, x), constant(te, 1), rx_minus);
    rx_te_tensor negative =
        rx_zip_elements(te, "T_minimum", zero, rx_multiplied(te, alpha, decay), rx_smaller);
    return rx_multiplied(te, scale, rx_added(te, positive, negative));
}

rx_te_tensor rx_define_silu(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    return rx_multiplied(te, x, rx_applied(te, RX_I_SIGMOID, x));
}

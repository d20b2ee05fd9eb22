/* The definitions of activations. Those of several stages have as many as TVM gives them. */
#include <math.h>

#include "ops/te/te.h"
#include "ops/tensor/rules.h"

enum { X };

static rx_te_tensor constant(rx_te *te, double value) {
    return rx_scalar_tensor(te, rx_number(te, value, te->result->dtype));
}

static rx_te_tensor plus(rx_te *te, rx_te_tensor a, rx_te_tensor b) {
    return rx_zip_elements(te, "T_add", a, b, rx_plus);
}

static rx_te_tensor times(rx_te *te, rx_te_tensor a, rx_te_tensor b) {
    return rx_zip_elements(te, "T_multiply", a, b, rx_times);
}

static rx_te_tensor applied(rx_te *te, rx_intrinsic function, rx_te_tensor x) {
    rx_stage *y = rx_begin_stage(te, "compute", x->shape);
    return rx_define(y, rx_math(te, function, rx_element(te, x, y->at)));
}

static rx_te_tensor error_function(rx_te *te, rx_te_tensor x) {
    if (x->dtype != RX_FLOAT16) return applied(te, RX_I_ERF, x);
    return rx_converted(te, applied(te, RX_I_ERF, rx_converted(te, x, RX_FLOAT32)), RX_FLOAT16);
}

rx_te_tensor rx_define_erf(rx_te *te) { return error_function(te, rx_input(te, X)); }

static rx_scalar relu(rx_te *te, rx_scalar x) {
    return rx_larger(te, x, rx_number(te, 0, x->dtype));
}

rx_te_tensor rx_define_relu(rx_te *te) {
    return rx_map_elements(te, "compute", rx_input(te, X), relu);
}

static rx_scalar setting(rx_te *te, const char *name) {
    return rx_number(te, rx_attr_of(te->in, name)->real, te->result->dtype);
}

static rx_scalar leaky_relu(rx_te *te, rx_scalar x) {
    return rx_select(te, rx_above(te, x, rx_number(te, 0, x->dtype)), x,
                     rx_times(te, x, setting(te, "alpha")));
}

rx_te_tensor rx_define_leaky_relu(rx_te *te) {
    return rx_map_elements(te, "compute", rx_input(te, X), leaky_relu);
}

static rx_scalar softplus(rx_te *te, rx_scalar x) {
    rx_scalar beta = setting(te, "beta"), one = rx_number(te, 1, x->dtype),
              scaled = rx_times(te, beta, x);
    rx_scalar smooth = rx_math(te, RX_I_LOG, rx_plus(te, one, rx_math(te, RX_I_EXP, scaled)));
    return rx_select(te, rx_above(te, scaled, setting(te, "threshold")), x,
                     rx_over(te, smooth, beta));
}

rx_te_tensor rx_define_softplus(rx_te *te) {
    return rx_map_elements(te, "compute", rx_input(te, X), softplus);
}

/* x * (0.5 + erf(x / sqrt(2)) * 0.5) */
rx_te_tensor rx_define_gelu(rx_te *te) {
    rx_te_tensor x = rx_input(te, X), half = constant(te, 0.5);
    rx_te_tensor curve = error_function(te, times(te, x, constant(te, sqrt(0.5))));
    return times(te, x, plus(te, half, times(te, curve, half)));
}

/* 0.5 * x * (1 + tanh(sqrt(2 / pi) * x * (1 + 0.044715 * x * x))) */
rx_te_tensor rx_define_gelu_tanh(rx_te *te) {
    rx_te_tensor x = rx_input(te, X), one = constant(te, 1);
    rx_te_tensor half = times(te, constant(te, 0.5), x);
    rx_te_tensor scaled = times(te, constant(te, sqrt(2 / acos(-1))), x);
    rx_te_tensor cubic = plus(te, one, times(te, times(te, constant(te, 0.044715), x), x));
    return times(te, half, plus(te, one, applied(te, RX_I_TANH, times(te, scaled, cubic))));
}

/* scale * (max(x, 0) + min(0, alpha * (exp(x) - 1))) */
rx_te_tensor rx_define_selu(rx_te *te) {
    rx_te_tensor x = rx_input(te, X), zero = constant(te, 0);
    rx_te_tensor alpha = constant(te, 1.6732632423543772), scale = constant(te, 1.0507009873554805);
    rx_te_tensor positive = rx_zip_elements(te, "T_maximum", x, zero, rx_larger);
    rx_te_tensor decay =
        rx_zip_elements(te, "T_subtract", applied(te, RX_I_EXP, x), constant(te, 1), rx_minus);
    rx_te_tensor negative =
        rx_zip_elements(te, "T_minimum", zero, times(te, alpha, decay), rx_smaller);
    return times(te, scale, plus(te, positive, negative));
}

rx_te_tensor rx_define_silu(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    return times(te, x, applied(te, RX_I_SIGMOID, x));
}

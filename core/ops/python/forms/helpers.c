/* Python functions that stand for calls of other operators. */
#include "ops/python/form.h"

static rx_expr *expand_masked_fill(rx_python_call *py) {
    rx_infer *in = &py->in;
    enum { X, MASK, VALUE };
    rx_value dtype = {.kind = RX_V_DTYPE, .dtype = rx_arg(in, VALUE)->dtype};
    rx_expr *filled =
        rx_apply_named(py, "full_like", (rx_value[]){py->args[X], py->args[VALUE], dtype}, 3);
    return rx_apply_named(py, "where",
                          (rx_value[]){py->args[MASK], rx_expr_value(filled), py->args[X]}, 3);
}

/* The message of the product would speak of a transposed weight that nobody wrote. */
static bool require_features(rx_infer *in, int data, int weight) {
    const rx_sinfo *x = rx_arg(in, data), *w = rx_arg(in, weight);
    if (!x->dims || !w->dims || x->rank == 0 || w->rank != 2) return true;
    if (rx_require_same_extent(in, RX_TVM_RULE, data, x->rank - 1, weight, 1)) return true;
    rx_help(in, "the weight of `R.linear` has the shape (outputs, inputs)");
    return false;
}

static bool require_bias(rx_infer *in, int weight, int bias) {
    const rx_sinfo *w = rx_arg(in, weight), *b = rx_arg(in, bias);
    if (!rx_arg(in, 0)->dims || !w->dims || !b->dims || w->rank != 2 || b->rank == 0) return true;
    const rx_dim *outputs = w->dims[0], *offsets = b->dims[b->rank - 1];
    if (!rx_dim_is_int(outputs) || !rx_dim_is_int(offsets) ||
        !rx_cannot_broadcast(in, outputs, offsets))
        return true;
    return rx_fault_extents(in, RX_TVM_RULE, weight, 0, bias, b->rank - 1);
}

static rx_expr *expand_linear(rx_python_call *py) {
    rx_infer *in = &py->in;
    enum { DATA, WEIGHT, BIAS, DTYPE };
    if (!require_features(in, DATA, WEIGHT)) return NULL;
    if (!rx_is_none(&py->args[BIAS]) && !require_bias(in, WEIGHT, BIAS)) return NULL;
    rx_value transposed = rx_expr_value(rx_apply_named(py, "permute_dims", &py->args[WEIGHT], 1));
    rx_expr *product =
        rx_apply_named(py, "matmul", (rx_value[]){py->args[DATA], transposed, py->args[DTYPE]}, 3);
    if (rx_is_none(&py->args[BIAS])) return product;
    return rx_apply_named(py, "add", (rx_value[]){rx_expr_value(product), py->args[BIAS]}, 2);
}

static rx_expr *expand_relu6(rx_python_call *py) {
    rx_value arguments[] = {py->args[0], rx_int_value(0), rx_int_value(6)};
    return rx_apply_named(py, "clip", arguments, RX_COUNT(arguments));
}

static rx_expr *expand_stop_lift(rx_python_call *py) {
    return rx_apply_named(py, "builtin.stop_lift_params", py->args, 1);
}

static rx_expr *expand_constant(rx_python_call *py) {
    rx_infer *in = &py->in;
    enum { VALUE, SINFO };
    const rx_value *declared = &py->args[SINFO];
    if (declared->kind != RX_V_SINFO || declared->sinfo->kind != RX_S_DTENSOR) {
        rx_reject(in, SINFO, RX_E_ARGUMENT_KIND, "`struct_info` of %s must be an `R.DTensor(...)`",
                  rx_callee_text(in));
        return NULL;
    }
    rx_expr *constant =
        rx_value_to_constant(in->cx, py->site->span, &py->args[VALUE], declared->sinfo->dtype);
    in->failed |= constant->kind != RX_X_CONSTANT;
    if (in->failed) return NULL;
    constant->sinfo = declared->sinfo;
    return constant;
}

const rx_python_form rx_masked_fill_form = {.expand = expand_masked_fill};
const rx_python_form rx_linear_form = {.expand = expand_linear};
const rx_python_form rx_relu6_form = {.expand = expand_relu6};
const rx_python_form rx_stop_lift_params_form = {.expand = expand_stop_lift};
const rx_python_form rx_dist_const_form = {.expand = expand_constant};

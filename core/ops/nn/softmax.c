/* The definitions of softmax and of its logarithm. */
#include "ops/nn/definitions.h"

static rx_reduction along(rx_te *te, rx_te_tensor x, int32_t axis) {
    rx_attr only = rx_attr_int(axis);
    return rx_reduction_of(te, &only, x->shape.rank, false);
}

static rx_te_tensor reduced_along(rx_te *te, const char *name, rx_dim_kind op, rx_te_tensor x,
                                  int32_t axis) {
    const rx_scalar *from;
    rx_stage *y = rx_begin_reduction(te, name, x->shape, along(te, x, axis), &from);
    return rx_reduce(y, op, rx_element(te, x, from));
}

/* The element of a reduction along `axis` that took in the one at `at`. */
static rx_scalar of_row(rx_te *te, rx_te_tensor reduced, const rx_scalar *at, int32_t axis) {
    return rx_element(te, reduced, rx_indices_without(te, at, reduced->shape.rank + 1, axis));
}

/* As in TVM, the last block names the axis. */
static rx_stage *begin_result(rx_te *te, const char *name, rx_te_tensor x, int32_t axis) {
    rx_stage *y = rx_begin_stage(te, name, x->shape);
    y->attrs = rx_k_with_attr(&te->kb, y->attrs, "axis", rx_k_bare_int(&te->kb, axis));
    return y;
}

/* exp(x - max(x)) / sum(exp(x - max(x))) */
rx_te_tensor rx_softmax(rx_te *te, rx_te_tensor x, int32_t axis) {
    rx_te_tensor largest = reduced_along(te, "T_softmax_maxelem", RX_DIM_MAX, x, axis);
    rx_stage *e = rx_begin_stage(te, "T_softmax_exp", x->shape);
    rx_scalar shifted = rx_minus(te, rx_element(te, x, e->at), of_row(te, largest, e->at, axis));
    rx_te_tensor powers = rx_define(e, rx_math(te, RX_I_EXP, shifted));
    rx_te_tensor total = reduced_along(te, "T_softmax_expsum", RX_DIM_ADD, powers, axis);
    rx_stage *y = begin_result(te, "T_softmax_norm", x, axis);
    return rx_define(y, rx_over(te, rx_element(te, powers, y->at), of_row(te, total, y->at, axis)));
}

rx_te_tensor rx_define_softmax(rx_te *te) {
    rx_te_tensor x = rx_input(te, 0);
    return rx_softmax(te, x, rx_axis(te->in, "axis", x->shape.rank));
}

/* x - max(x) - log(sum(exp(x - max(x)))) */
rx_te_tensor rx_define_log_softmax(rx_te *te) {
    rx_te_tensor x = rx_input(te, 0);
    int32_t axis = rx_axis(te->in, "axis", x->shape.rank);
    rx_te_tensor largest = reduced_along(te, "T_softmax_maxelem", RX_DIM_MAX, x, axis);
    const rx_scalar *from;
    rx_stage *sum = rx_begin_reduction(te, "T_softmax_expsum", x->shape, along(te, x, axis), &from);
    rx_scalar term = rx_minus(te, rx_element(te, x, from), rx_element(te, largest, sum->at));
    rx_te_tensor total = rx_reduce(sum, RX_DIM_ADD, rx_math(te, RX_I_EXP, term));
    rx_stage *y = begin_result(te, "compute", x, axis);
    rx_scalar shifted = rx_minus(te, rx_element(te, x, y->at), of_row(te, largest, y->at, axis));
    return rx_define(y,
                     rx_minus(te, shifted, rx_math(te, RX_I_LOG, of_row(te, total, y->at, axis))));
}

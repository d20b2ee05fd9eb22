/* The definitions of softmax and of attention. */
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
static rx_te_tensor softmax(rx_te *te, rx_te_tensor x, int32_t axis) {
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
    return softmax(te, x, rx_axis(te->in, "axis", x->shape.rank));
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

enum { QUERY, KEY, VALUE, BIAS };
enum { BATCH, SEQUENCE, HEADS, WIDTH };

/* Neighbouring heads of the query share one of `x`, if that has fewer. */
static rx_scalar shared_head(rx_te *te, rx_te_tensor x, rx_scalar head) {
    const rx_dim *heads = te->result->dims[HEADS], *own = x->shape.dims[HEADS];
    return heads == own ? head
                        : rx_quotient(te, head, rx_scalar_of(te, rx_floordiv(te->in, heads, own)));
}

/* Scales the products of queries and keys, adds the bias, and hides each key from a query's future.
 */
static rx_te_tensor attention_scores(rx_te *te, rx_te_tensor products, rx_te_tensor bias,
                                     rx_scalar width) {
    const rx_infer *in = te->in;
    const rx_attr *scale = rx_attr_of(in, "scale");
    rx_dtype dtype = products->dtype;
    rx_stage *y = rx_begin_stage(te, "scores", products->shape);
    rx_scalar score = rx_element(te, products, y->at);
    score = scale->kind == RX_A_NONE
                ? rx_over(te, score, rx_math(te, RX_I_SQRT, rx_cast(te, dtype, width)))
                : rx_times(te, score, rx_number(te, scale->dim->real, dtype));
    if (bias)
        score =
            rx_plus(te, score, rx_cast(te, dtype, rx_broadcast_element(te, bias, y->shape, y->at)));
    if (!rx_is_set(in, "causal_mask")) return rx_define(y, score);
    rx_scalar newest = y->at[2];
    if (rx_string_is(in, "causal_mask", "BottomRight"))
        newest = rx_plus(te, newest,
                         rx_k_abs(&te->kb, rx_minus(te, rx_extent(te, products, 2),
                                                    rx_extent(te, products, 3))));
    return rx_define(
        y, rx_select(te, rx_at_most(te, y->at[3], newest), score, rx_k_lowest(&te->kb, dtype)));
}

/* y[b, i, h, :] = sum over j of softmax(q[b, i, h, :] . k[b, j, h, :] * scale)[j] * v[b, j, h, :]
 */
rx_te_tensor rx_define_attention(rx_te *te) {
    rx_infer *in = te->in;
    rx_dtype dtype = te->result->dtype;
    if (!rx_dtype_is_real(dtype)) return rx_decline(te, "its kernel is for floats");
    if (rx_is_set(in, "window_size"))
        return rx_decline(te, "there is no kernel for a sliding window");
    if (rx_is_set(in, "causal_mask") && !rx_string_is(in, "causal_mask", "TopLeft") &&
        !rx_string_is(in, "causal_mask", "BottomRight"))
        return rx_decline(te, "`causal_mask` is neither \"TopLeft\" nor \"BottomRight\"");
    rx_te_tensor q = rx_input(te, QUERY), k = rx_input(te, KEY), v = rx_input(te, VALUE);
    rx_te_tensor bias = rx_given(in, BIAS) ? rx_input(te, BIAS) : NULL;

    const rx_dim *pairs[] = {q->shape.dims[BATCH], q->shape.dims[HEADS], q->shape.dims[SEQUENCE],
                             k->shape.dims[SEQUENCE]};
    rx_stage *p =
        rx_begin_stage(te, "products", (rx_te_shape){4, RX_COPY(&in->cx->scratch, pairs, 4)});
    rx_scalar b = p->at[0], h = p->at[1], d = rx_reduce_axis(p, "d", q->shape.dims[WIDTH]);
    rx_scalar key = rx_cast(te, dtype, RX_AT(te, k, b, p->at[3], shared_head(te, k, h), d));
    rx_te_tensor products =
        rx_reduce(p, RX_DIM_ADD, rx_times(te, RX_AT(te, q, b, p->at[2], h, d), key));
    rx_te_tensor weights =
        softmax(te, attention_scores(te, products, bias, rx_extent(te, q, WIDTH)), 3);

    rx_stage *y = rx_begin_stage(te, "attention", rx_result_shape(te));
    rx_scalar j = rx_reduce_axis(y, "j", pairs[3]);
    rx_scalar value = RX_AT(te, v, y->at[BATCH], j, shared_head(te, v, y->at[HEADS]), y->at[WIDTH]);
    rx_scalar weight = RX_AT(te, weights, y->at[BATCH], y->at[HEADS], y->at[SEQUENCE], j);
    return rx_reduce(y, RX_DIM_ADD, rx_times(te, weight, rx_cast(te, dtype, value)));
}

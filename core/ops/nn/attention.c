/* The rules and the definition of attention. */
#include "ops/nn/definitions.h"

enum { QUERY, KEY, VALUE, BIAS };
enum { BATCH, SEQUENCE, HEADS, WIDTH };

static void match_axes(rx_infer *in, int a, int32_t i, int b, int32_t j) {
    if (rx_arg(in, a)->dims && rx_arg(in, b)->dims)
        rx_require_same_extent(in, RX_TVM_RULE, a, i, b, j);
}

/* The bias is (batch, heads, queries, keys), and all but the last may be 1. */
static void check_bias(rx_infer *in) {
    static const int32_t query_axes[] = {BATCH, HEADS, SEQUENCE};
    rx_dims bias = rx_arg(in, BIAS)->dims;
    if (!rx_require_known_rank(in, BIAS, 4) || !bias) return;
    for (int32_t axis = 0; axis < 3; axis++) {
        if (!rx_dim_is(bias[axis], 1)) match_axes(in, QUERY, query_axes[axis], BIAS, axis);
    }
    match_axes(in, KEY, SEQUENCE, BIAS, 3);
}

/* Each operand is (batch, sequence, heads, width). */
const rx_sinfo *rx_infer_attention(rx_infer *in) {
    for (int operand = QUERY; operand <= VALUE; operand++) {
        if (!rx_require_known_rank(in, operand, 4)) return NULL;
    }
    rx_dims query = rx_arg(in, QUERY)->dims, value = rx_arg(in, VALUE)->dims;
    for (int operand = KEY; operand <= VALUE; operand++) {
        rx_dims dims = rx_arg(in, operand)->dims;
        if (!query || !dims) continue;
        match_axes(in, QUERY, BATCH, operand, BATCH);
        if (rx_dim_is(dims[HEADS], 0)) {
            return rx_reject(in, operand, RX_E_SHAPE_MISMATCH,
                             "%s has 0 heads, but attention needs at least 1",
                             rx_label(in, operand));
        }
        if (!rx_require_multiple(in, RX_TVM_RULE, QUERY, query[HEADS], "heads", dims[HEADS],
                                 operand == KEY ? "the key's heads" : "the value's heads")) {
            rx_blame(in, operand, dims[HEADS]);
        }
    }
    match_axes(in, KEY, SEQUENCE, VALUE, SEQUENCE);
    match_axes(in, QUERY, WIDTH, KEY, WIDTH);
    rx_dtype dtype = rx_arg(in, QUERY)->dtype;
    if (!query || !value) return rx_result(in, dtype, 4, NULL);
    const rx_dim *dims[] = {query[BATCH], query[SEQUENCE], query[HEADS], value[WIDTH]};
    return rx_result(in, dtype, 4, dims);
}

const rx_sinfo *rx_infer_biased_attention(rx_infer *in) {
    const rx_sinfo *result = rx_infer_attention(in);
    if (rx_given(in, BIAS) && !in->failed) check_bias(in);
    return result;
}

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
        rx_softmax(te, attention_scores(te, products, bias, rx_extent(te, q, WIDTH)), 3);

    rx_stage *y = rx_begin_stage(te, "attention", rx_result_shape(te));
    rx_scalar j = rx_reduce_axis(y, "j", pairs[3]);
    rx_scalar value = RX_AT(te, v, y->at[BATCH], j, shared_head(te, v, y->at[HEADS]), y->at[WIDTH]);
    rx_scalar weight = RX_AT(te, weights, y->at[BATCH], y->at[HEADS], y->at[SEQUENCE], j);
    return rx_reduce(y, RX_DIM_ADD, rx_times(te, weight, rx_cast(te, dtype, value)));
}

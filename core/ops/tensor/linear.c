/* Products of vectors and matrices. */
#include "ops/tensor/rules.h"

enum { X1, X2, OUT_DTYPE };

/* "784 columns", or for a vector "784 elements". */
static const char *inner_text(rx_infer *in, int param, const rx_dim *extent, const char *noun) {
    return rx_format(&in->cx->scratch, "%s has %s %s%s", rx_label(in, param),
                     rx_dim_text(in->cx, extent), rx_arg(in, param)->rank > 1 ? noun : "element",
                     rx_dim_is(extent, 1) ? "" : "s");
}

static void require_inner(rx_infer *in, bool beyond_tvm, rx_extents a, rx_extents b) {
    const rx_dim *columns = a.dims[a.rank - 1], *rows = b.dims[b.rank > 1 ? b.rank - 2 : 0];
    if (!rx_dims_differ(in->cx, columns, rows)) return;
    rx_fault(in, beyond_tvm, X2, RX_E_MATMUL, "%s but %s", inner_text(in, X1, columns, "column"),
             inner_text(in, X2, rows, "row"));
    bool is_transposed = b.rank > 1 && rx_dims_equal(in->cx, columns, b.dims[b.rank - 1]);
    rx_help(in, "a product of %s by %s needs them equal%s", rx_shape_text(in, X1),
            rx_shape_text(in, X2),
            is_transposed ? "; they would be if the second were transposed (`R.permute_dims`)"
                          : "");
    rx_blame(in, X1, columns);
    rx_blame(in, X2, rows);
}

static rx_extents batch_of(rx_extents matrix) {
    matrix.rank = matrix.rank > 2 ? matrix.rank - 2 : 0;
    return matrix;
}

/* (..., m, k) @ (..., k, n) -> (broadcast(...), m, n). A vector has no m, or no n. */
static const rx_sinfo *infer_matmul(rx_infer *in) {
    const rx_sinfo *both[] = {rx_arg(in, X1), rx_arg(in, X2)};
    rx_share_vdevice(in, both, 2);
    rx_dtype dtype = in->args[OUT_DTYPE].dtype;
    if (dtype == RX_VOID) dtype = rx_join_dtypes(in, X1, X2);
    rx_extents a = rx_extents_of(in, X1), b = rx_extents_of(in, X2);
    bool is_ranked = a.rank != RX_UNKNOWN_RANK && b.rank != RX_UNKNOWN_RANK;
    if (a.rank == 0 || b.rank == 0) {
        int scalar = a.rank == 0 ? X1 : X2;
        rx_fault(in, !is_ranked, scalar, RX_E_OPERAND_RANK,
                 "%s is a scalar, but %s needs a vector or a matrix", rx_label(in, scalar),
                 rx_callee_text(in));
        rx_help(in, "`R.multiply` scales by a scalar");
        return NULL;
    }
    if (!is_ranked) return rx_result(in, dtype, RX_UNKNOWN_RANK, NULL);

    int32_t batch = batch_of(a.rank > b.rank ? a : b).rank,
            rank = batch + (a.rank > 1) + (b.rank > 1);
    const rx_dim **dims = a.dims && b.dims ? rx_broadcast(in, batch_of(a), batch_of(b)) : NULL;
    a.dims = rx_known_dims(both[0]);
    b.dims = rx_known_dims(both[1]);
    if (a.dims && b.dims) require_inner(in, !dims, a, b);
    if (dims && a.rank > 1) dims[batch++] = a.dims[a.rank - 2];
    if (dims && b.rank > 1) dims[batch] = b.dims[b.rank - 1];
    return rx_result(in, dtype, rank, dims);
}

/* The message of the product would speak of a transposed weight that nobody wrote. */
static bool require_features(rx_infer *in, int data, int weight) {
    const rx_sinfo *x = rx_arg(in, data), *w = rx_arg(in, weight);
    if (!x->dims || !w->dims || x->rank == 0 || w->rank != 2) return true;
    if (rx_require_same_extent(in, false, data, x->rank - 1, weight, 1)) return true;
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
    return rx_fault_extents(in, false, weight, 0, bias, b->rank - 1);
}

static rx_expr *expand_linear(rx_infer *in) {
    enum { DATA, WEIGHT, BIAS, DTYPE };
    if (!require_features(in, DATA, WEIGHT)) return NULL;
    if (rx_given(in, BIAS) && !require_bias(in, WEIGHT, BIAS)) return NULL;
    rx_value transposed = rx_expr_value(rx_apply_named(in, "permute_dims", &in->args[WEIGHT], 1));
    rx_expr *product =
        rx_apply_named(in, "matmul", (rx_value[]){in->args[DATA], transposed, in->args[DTYPE]}, 3);
    if (!rx_given(in, BIAS)) return product;
    return rx_apply_named(in, "add", (rx_value[]){rx_expr_value(product), in->args[BIAS]}, 2);
}

static const rx_sinfo *infer_outer(rx_infer *in) {
    for (int i = X1; i <= X2; i++)
        if (rx_require_known(in, i, rx_arg(in, i)->rank != RX_UNKNOWN_RANK, "rank"))
            rx_require_rank(in, i, 1);
    if (in->failed) return NULL;
    const rx_sinfo *a = rx_arg(in, X1), *b = rx_arg(in, X2);
    in->vdevice = NULL;
    if (!a->dims || !b->dims) return rx_result(in, a->dtype, 2, NULL);
    return rx_result(in, a->dtype, 2, (const rx_dim *[]){a->dims[0], b->dims[0]});
}

static const rx_param matmul[] = {RX_TENSOR("x1"), RX_TENSOR("x2"),
                                  RX_OPTIONAL(DTYPE, "out_dtype", "None")};
static const rx_param linear[] = {RX_TENSOR("data"), RX_TENSOR("weight"),
                                  RX_OPTIONAL(TENSOR, "bias", "None"),
                                  RX_OPTIONAL(DTYPE, "out_dtype", "None")};
static const rx_param outer[] = {RX_TENSOR("x1"), RX_TENSOR("x2")};
static const rx_param einsum[] = {RX_PARAM(TENSORS, "operands"), RX_PARAM(STRING, "subscripts")};

static const rx_op ops[] = {
    RX_OP("matmul", "Matrix product over the last two axes; the others broadcast.", matmul,
          infer_matmul),
    RX_OP("linear", "Short for `R.matmul(data, R.permute_dims(weight)) + bias`.", linear, NULL,
          RX_HOOKS(.expand = expand_linear)),
    RX_OP("outer", "Each element of one vector times each of another.", outer, infer_outer),
    RX_OP("einsum", "Sums of products, in Einstein's notation.", einsum, rx_infer_einsum),
};

RX_DEFINE_FAMILY(linear, "Linear algebra", ops);

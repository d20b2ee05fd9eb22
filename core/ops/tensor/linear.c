/* Products of vectors and matrices. */
#include "ops/te/te.h"
#include "ops/tensor/rules.h"

enum { X1, X2 };

/* "784 columns", or for a vector "784 elements". */
static const char *inner_text(rx_infer *in, int param, const rx_dim *extent, const char *noun) {
    return rx_format(&in->cx->scratch, "%s has %s %s%s", rx_label(in, param),
                     rx_dim_text(in->cx, extent), rx_arg(in, param)->rank > 1 ? noun : "element",
                     rx_dim_is(extent, 1) ? "" : "s");
}

static void require_inner(rx_infer *in, rx_basis basis, rx_extents a, rx_extents b) {
    const rx_dim *columns = a.dims[a.rank - 1], *rows = b.dims[b.rank > 1 ? b.rank - 2 : 0];
    if (!rx_dims_differ(in->cx, columns, rows)) return;
    rx_fault(in, basis, X2, RX_E_MATMUL, "%s but %s", inner_text(in, X1, columns, "column"),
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
    rx_dtype dtype = rx_attr_of(in, "out_dtype")->dtype;
    if (dtype == RX_VOID) dtype = rx_join_dtypes(in, X1, X2);
    rx_extents a = rx_extents_of(in, X1), b = rx_extents_of(in, X2);
    bool is_ranked = a.rank != RX_UNKNOWN_RANK && b.rank != RX_UNKNOWN_RANK;
    if (a.rank == 0 || b.rank == 0) {
        int scalar = a.rank == 0 ? X1 : X2;
        rx_fault(in, rx_tvm_rule_if(is_ranked), scalar, RX_E_OPERAND_RANK,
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
    if (a.dims && b.dims) require_inner(in, rx_tvm_rule_if(dims), a, b);
    if (dims && a.rank > 1) dims[batch++] = a.dims[a.rank - 2];
    if (dims && b.rank > 1) dims[batch] = b.dims[b.rank - 1];
    return rx_result(in, dtype, rank, dims);
}

/* The indices of the batch axes of `matrix`, which broadcast to `batch` of the result's. */
static rx_scalar *batch_indices(const rx_stage *product, rx_te_tensor matrix, int32_t batch) {
    rx_scalar *indices = rx_new_indices(product->te, matrix->shape.rank);
    for (int32_t own = matrix->shape.rank - 3, axis = batch - 1; own >= 0; own--, axis--) {
        bool is_stretched =
            rx_dim_is(matrix->shape.dims[own], 1) && !rx_dim_is(product->shape.dims[axis], 1);
        indices[own] = is_stretched ? rx_index(product->te, 0) : product->at[axis];
    }
    return indices;
}

/* c[..., i, j] = sum over k of a[..., i, k] * b[..., k, j] */
static rx_te_tensor define_matmul(rx_te *te) {
    rx_te_tensor a = rx_input(te, X1), b = rx_input(te, X2);
    int32_t a_rank = a->shape.rank, b_rank = b->shape.rank;
    rx_stage *c = rx_begin_stage(te, "matmul", rx_result_shape(te));
    rx_scalar k = rx_reduce_axis(c, "k", a->shape.dims[a_rank - 1]);
    int32_t batch = c->shape.rank - (a_rank > 1) - (b_rank > 1);
    rx_scalar *left = batch_indices(c, a, batch), *right = batch_indices(c, b, batch);
    if (a_rank > 1) left[a_rank - 2] = c->at[batch];
    if (b_rank > 1) right[b_rank - 1] = c->at[c->shape.rank - 1];
    left[a_rank - 1] = right[b_rank > 1 ? b_rank - 2 : 0] = k;
    rx_dtype dtype = te->result->dtype;
    return rx_reduce(c, RX_DIM_ADD,
                     rx_times(te, rx_cast(te, dtype, rx_element(te, a, left)),
                              rx_cast(te, dtype, rx_element(te, b, right))));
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

static rx_te_tensor define_outer(rx_te *te) {
    rx_te_tensor a = rx_input(te, X1), b = rx_input(te, X2);
    rx_stage *c = rx_begin_stage(te, "outer", rx_result_shape(te));
    return rx_define(
        c, rx_cast(te, a->dtype, rx_times(te, RX_AT(te, a, c->at[0]), RX_AT(te, b, c->at[1]))));
}

static const rx_param matmul[] = {RX_UNNAMED("x1"), RX_UNNAMED("x2"),
                                  RX_OPTIONAL(DTYPE, "out_dtype", "None")};
static const rx_param linear[] = {RX_TENSOR("data"), RX_TENSOR("weight"),
                                  RX_OPTIONAL(TENSOR, "bias", "None"),
                                  RX_OPTIONAL(DTYPE, "out_dtype", "None")};
static const rx_param outer[] = {RX_UNNAMED("x1"), RX_UNNAMED("x2")};
static const rx_param einsum[] = {RX_PARAM(TENSORS, "operands"), RX_PARAM(STRING, "subscripts")};

static const rx_op ops[] = {
    RX_OP("matmul", "Matrix product over the last two axes; the others broadcast.", matmul,
          infer_matmul, .define = define_matmul, .fusion = RX_FUSION_COMPLEX,
          .sharding = RX_SHARDING_MATMUL),
    RX_OP("linear", "Short for `R.matmul(data, R.permute_dims(weight)) + bias`.", linear, NULL,
          .python = &rx_linear_form),
    RX_OP("outer", "Each element of one vector times each of another.", outer, infer_outer,
          .define = define_outer, .fusion = RX_FUSION_BROADCAST),
    RX_OP("einsum", "Sums of products, in Einstein's notation.", einsum, rx_infer_einsum,
          .fusion = RX_FUSION_COMPLEX, .define = rx_define_einsum, .form = RX_FORM_OF_OUR_OWN),
};

RX_DEFINE_FAMILY(linear, "Linear algebra", ops);

/* Operators that add, drop, reorder or reverse axes. */
#include "ops/te/te.h"

enum { X };

static const rx_sinfo *infer_permute(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X);
    const int32_t *axes = NULL;
    if (rx_is_set(in, "axes")) {
        int32_t count = (int32_t)rx_attr_of(in, "axes")->count;
        if (rx_require_known(in, X, x->rank != RX_UNKNOWN_RANK, "rank") && count != x->rank)
            return rx_reject(in, rx_param_of(in, "axes"), RX_E_AXIS,
                             "`axes` orders %s, but %s has %d",
                             rx_counted(in, count, "axis", "axes"), rx_label(in, X), (int)x->rank);
        if (!(axes = rx_axes(in, "axes", count))) return NULL;
    }
    const rx_dim **dims = x->dims ? rx_new_dims(in, x->rank) : NULL;
    bool moves = false;
    for (int32_t i = 0; i < x->rank; i++) {
        int32_t from = axes ? axes[i] : x->rank - 1 - i;
        moves |= from != i;
        if (dims) dims[i] = x->dims[from];
    }
    return moves ? rx_result(in, x->dtype, x->rank, dims) : x;
}

static rx_te_tensor define_permute(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    int32_t rank = x->shape.rank;
    if (rx_is_set(te->in, "axes")) return rx_transposed(te, x, rx_axes(te->in, "axes", rank));
    int32_t *reversed = RX_NEW_ARRAY(&te->kb.cx->scratch, int32_t, (size_t)rank);
    for (int32_t i = 0; i < rank; i++) reversed[i] = rank - 1 - i;
    return rx_transposed(te, x, reversed);
}

static const rx_sinfo *infer_expand(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X);
    uint32_t count = rx_attr_of(in, "axis")->count;
    if (count == 0) return x;
    int32_t rank = x->rank == RX_UNKNOWN_RANK ? x->rank : x->rank + (int32_t)count;
    const int32_t *axes = rx_axes(in, "axis", rank);
    if (!axes || !x->dims) return rx_result(in, x->dtype, rank, NULL);
    const rx_dim **dims = RX_NEW_ARRAY(&in->cx->scratch, const rx_dim *, (size_t)rank);
    for (uint32_t i = 0; i < count; i++) dims[axes[i]] = rx_lit(in, 1);
    for (int32_t i = 0, next = 0; i < rank; i++)
        if (!dims[i]) dims[i] = x->dims[next++];
    return rx_result(in, x->dtype, rank, dims);
}

static rx_te_tensor define_expand(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    rx_stage *y = rx_begin_stage(te, "expand_dims", rx_result_shape(te));
    rx_reduction added = rx_reduction_of(te, rx_attr_of(te->in, "axis"), y->shape.rank, false);
    return rx_define(y, rx_element(te, x, rx_kept_indices(te, y->at, y->shape.rank, added)));
}

static const rx_sinfo *infer_squeeze(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X), *unranked = rx_result(in, x->dtype, RX_UNKNOWN_RANK, NULL);
    bool is_listed = rx_is_set(in, "axis");
    uint32_t count = rx_attr_of(in, "axis")->count;
    if (is_listed && count == 0) return x;
    const int32_t *axes = is_listed ? rx_axes(in, "axis", x->rank) : NULL;
    if (in->diag || x->rank == RX_UNKNOWN_RANK) return unranked;
    if (!rx_known_dims(x))
        return is_listed ? rx_result(in, x->dtype, x->rank - (int32_t)count, NULL) : unranked;

    const rx_dim **dims = rx_copy_dims(in, x);
    /* A listed axis goes unless it is known not to be 1. */
    for (uint32_t i = 0; i < count; i++)
        if (!rx_dims_differ(in->cx, dims[axes[i]], rx_lit(in, 1))) dims[axes[i]] = NULL;
    int32_t rank = 0;
    for (int32_t i = 0; i < x->rank; i++) {
        if (!is_listed && !rx_dim_is_int(dims[i])) return unranked;
        if (is_listed ? dims[i] != NULL : dims[i]->integer != 1) dims[rank++] = dims[i];
    }
    if (rank == x->rank) return x;
    if (x->shape_var) return is_listed ? rx_result(in, x->dtype, rank, NULL) : unranked;
    return rx_result(in, x->dtype, rank, dims);
}

static rx_te_tensor define_squeeze(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    rx_stage *y = rx_begin_stage(te, "T_squeeze", rx_result_shape(te));
    const bool *may_go = rx_listed_axes(te, rx_attr_of(te->in, "axis"), x->shape.rank);
    rx_scalar *from = rx_new_indices(te, x->shape.rank);
    for (int32_t i = 0, next = 0; i < x->shape.rank; i++) {
        bool goes = may_go[i] && !rx_dims_differ(te->kb.cx, x->shape.dims[i], rx_lit(te->in, 1));
        from[i] = goes ? rx_index(te, 0) : y->at[next++];
    }
    return rx_define(y, rx_element(te, x, from));
}

static const rx_sinfo *infer_flip(rx_infer *in) {
    rx_require_axis(in, RX_TVM_RULE, "axis", rx_arg(in, X)->rank);
    return rx_arg(in, X);
}

static rx_scalar mirrored(rx_te *te, rx_scalar index, rx_scalar length) {
    return rx_minus(te, rx_minus(te, length, rx_index(te, 1)), index);
}

static rx_te_tensor define_flip(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    int32_t rank = x->shape.rank, axis = rx_axis(te->in, "axis", rank);
    rx_stage *y = rx_begin_stage(te, "T_reverse_sequence", x->shape);
    rx_scalar from = mirrored(te, y->at[axis], rx_extent(te, x, axis));
    return rx_define(y, rx_element(te, x, rx_indices_with(te, y->at, rank, axis, from)));
}

static const rx_sinfo *infer_reverse_sequence(rx_infer *in) {
    enum { LENGTHS = 1 };
    const rx_sinfo *x = rx_arg(in, X), *lengths = rx_arg(in, LENGTHS);
    if (lengths->dtype != RX_VOID && lengths->dtype != RX_INT32 && lengths->dtype != RX_INT64)
        rx_fault_dtype(in, RX_TVM_RULE, LENGTHS, "int32 or int64");
    if (rx_require_rank(in, LENGTHS, 1) && rx_require_axis(in, RX_TVM_RULE, "seq_axis", x->rank) &&
        rx_require_axis(in, RX_TVM_RULE, "batch_axis", x->rank) && rx_known_dims(x) &&
        rx_known_dims(lengths))
        rx_require_same_extent(in, RX_TVM_RULE, X, rx_axis(in, "batch_axis", x->rank), LENGTHS, 0);
    return x;
}

static rx_te_tensor define_reverse_sequence(rx_te *te) {
    enum { LENGTHS = 1 };
    rx_te_tensor x = rx_input(te, X), lengths = rx_input(te, LENGTHS);
    int32_t rank = x->shape.rank, axis = rx_axis(te->in, "seq_axis", rank);
    rx_stage *y = rx_begin_stage(te, "T_reverse_sequence", x->shape);
    rx_scalar i = y->at[axis], batch = y->at[rx_axis(te->in, "batch_axis", rank)];
    rx_scalar length = rx_smaller(te, RX_AT(te, lengths, batch), rx_extent(te, x, axis));
    rx_scalar from = rx_select(te, rx_below(te, i, length), mirrored(te, i, length), i);
    return rx_define(y, rx_element(te, x, rx_indices_with(te, y->at, rank, axis, from)));
}

static const rx_param permute[] = {
    RX_UNNAMED("x"), RX_PARAM(INTS, "axes", .fallback = "None", .flags = RX_LIST_ONLY)};
static const rx_param expand[] = {RX_UNNAMED("x"), RX_PARAM(INTS, "axis")};
static const rx_param squeeze[] = {RX_UNNAMED("x"), RX_OPTIONAL(INTS, "axis", "None")};
static const rx_param flip[] = {RX_TENSOR("data"), RX_PARAM(INT, "axis")};
static const rx_param reverse[] = {RX_TENSOR("data"), RX_TENSOR("seq_lengths"),
                                   RX_OPTIONAL(INT, "seq_axis", "1"),
                                   RX_OPTIONAL(INT, "batch_axis", "0")};

static const rx_op ops[] = {
    RX_OP("permute_dims", "Reorders the axes; without `axes` it reverses them, as a transpose.",
          permute, infer_permute, .fusion = RX_FUSION_INJECTIVE, .sharding = RX_SHARDING_PERMUTED,
          .define = define_permute, .kernel = "transpose"),
    RX_OP("expand_dims", "Adds axes of extent 1, at these positions of the result.", expand,
          infer_expand, .fusion = RX_FUSION_INJECTIVE, .define = define_expand),
    RX_OP("squeeze", "Drops the listed axes of extent 1, or all of them.", squeeze, infer_squeeze,
          .fusion = RX_FUSION_INJECTIVE, .define = define_squeeze),
    RX_OP("flip", "Reverses the elements along an axis.", flip, infer_flip,
          .fusion = RX_FUSION_INJECTIVE, .define = define_flip),
    RX_OP("reverse_sequence", "Reverses the start of each sequence in a batch. From TVM 0.26.",
          reverse, infer_reverse_sequence, .since = RX_TVM_0_26, .fusion = RX_FUSION_INJECTIVE,
          .define = define_reverse_sequence),
};

RX_DEFINE_FAMILY(axes, "Changing axes", ops);

/* Reading elements at positions that tensors give. */
#include "ops/tensor/rules.h"

enum { DATA, INDICES };

static const rx_sinfo *unranked(rx_infer *in) {
    return rx_result(in, rx_arg(in, DATA)->dtype, RX_UNKNOWN_RANK, NULL);
}

static bool is_signed_or_unknown(rx_dtype dtype) {
    return dtype == RX_VOID || rx_dtype_kind_of(dtype) == RX_KIND_INT;
}

static const rx_sinfo *infer_take(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA), *indices = rx_arg(in, INDICES);
    if (indices->kind == RX_S_PRIM) indices = rx_result(in, indices->dtype, 0, rx_new_dims(in, 0));
    if (indices->kind != RX_S_TENSOR && indices->kind != RX_S_DTENSOR)
        return rx_reject_kind(in, INDICES);
    rx_require_integer(in, INDICES);
    if (!rx_is_set(in, "axis") &&
        rx_require_known(in, DATA, data->rank != RX_UNKNOWN_RANK, "rank") && data->rank != 1)
        return rx_reject(in, RX_CALLEE, RX_E_AXIS, "%s has %s, so %s needs an `axis` to take along",
                         rx_label(in, DATA), rx_counted(in, data->rank, "axis", "axes"),
                         rx_callee_text(in));
    if (!rx_require_axis(in, rx_tvm_rule_if(indices->rank != RX_UNKNOWN_RANK), "axis", data->rank))
        return NULL;
    if (data->rank == RX_UNKNOWN_RANK || indices->rank == RX_UNKNOWN_RANK) return unranked(in);
    const rx_dim **dims = NULL;
    if (data->dims && indices->dims)
        dims = rx_splice_dims(in, data, rx_axis(in, "axis", data->rank), 1, indices->dims,
                              indices->rank);
    return rx_result(in, data->dtype, data->rank - 1 + indices->rank, dims);
}

static const rx_sinfo *infer_gather_elements(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA), *indices = rx_arg(in, INDICES);
    if (!is_signed_or_unknown(indices->dtype))
        rx_fault_dtype(in, RX_TVM_RULE, INDICES, "a signed integer dtype");
    rx_require_axis(in, rx_tvm_rule_if(indices->rank != RX_UNKNOWN_RANK), "axis", data->rank);
    rx_require_same_rank(in, RX_TVM_RULE, DATA, INDICES);
    if (data->rank == RX_UNKNOWN_RANK || indices->rank == RX_UNKNOWN_RANK) return unranked(in);
    return rx_result_like(in, indices, data->dtype);
}

/* The last axis of `indices` says how many axes of `data`, after the batch, each index picks. */
static const rx_sinfo *infer_gather_nd(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA), *indices = rx_arg(in, INDICES);
    int64_t batch = rx_int(in, "batch_dims");
    rx_require_at_least(in, RX_TVM_RULE, "batch_dims", 0);
    if (indices->dtype != RX_VOID && indices->dtype != RX_INT64)
        rx_fault_dtype(in, RX_TVM_RULE, INDICES, "int64");
    if (in->failed || data->rank == RX_UNKNOWN_RANK || indices->rank == RX_UNKNOWN_RANK)
        return unranked(in);
    if (!rx_require_min_rank(in, INDICES, 1)) return NULL;
    if (batch > data->rank || batch >= indices->rank)
        return rx_reject(in, rx_param_of(in, "batch_dims"), RX_E_ARGUMENT_VALUE,
                         "`batch_dims` is %" PRId64 ", but %s and %s can share at most %d", batch,
                         rx_label(in, DATA), rx_label(in, INDICES),
                         (int)(data->rank < indices->rank ? data->rank : indices->rank - 1));
    const rx_dim *picked = indices->dims ? indices->dims[indices->rank - 1] : NULL;
    if (!picked || !rx_dim_is_int(picked)) return unranked(in);
    if (picked->integer > data->rank - batch) {
        /* Without the shape, TVM notices only a result whose rank is below "unknown". */
        bool tvm_sees = data->dims || picked->integer > data->rank - batch + indices->rank;
        rx_fault(in, rx_tvm_rule_if(tvm_sees), INDICES, RX_E_SHAPE_MISMATCH,
                 "each index in %s picks %s, but %s has %d%s", rx_label(in, INDICES),
                 rx_counted(in, picked->integer, "axis", "axes"), rx_label(in, DATA),
                 (int)(data->rank - batch), batch ? " after the batch" : "");
        rx_blame(in, INDICES, picked);
        return NULL;
    }
    int32_t dropped = (int32_t)(batch + picked->integer),
            rank = indices->rank - 1 + data->rank - dropped;
    return rx_result(
        in, data->dtype, rank,
        data->dims ? rx_splice_dims(in, data, 0, dropped, indices->dims, indices->rank - 1) : NULL);
}

static const rx_sinfo *infer_index_tensor(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA), *tuple = rx_arg(in, INDICES);
    if (tuple->count == 0) rx_tensor_list_of(in, INDICES, RX_ALL_FIELDS);
    for (uint32_t i = 0; i < tuple->count && !in->failed; i++)
        if (!is_signed_or_unknown(tuple->fields[i]->dtype))
            rx_reject_field_dtype(in, INDICES, i, "signed integers");
    int32_t count = (int32_t)tuple->count;
    if (data->rank != RX_UNKNOWN_RANK && count > data->rank)
        return rx_reject_index_count(in, DATA, INDICES, count);
    rx_extents picked = rx_broadcast_fields(in, RX_TVM_RULE, INDICES);
    if (!picked.dims || data->rank == RX_UNKNOWN_RANK) return unranked(in);
    return rx_result(in, data->dtype, picked.rank + data->rank - count,
                     data->dims ? rx_splice_dims(in, data, 0, count, picked.dims, picked.rank)
                                : NULL);
}

static const rx_param take[] = {RX_UNNAMED("x"),
                                RX_PARAM(VALUE, "indices", .words = "Tensor or Prim",
                                         .flags = RX_HOLDS_INDICES | RX_WRAPPED_IN_0_25),
                                RX_OPTIONAL(INT, "axis", "None"),
                                RX_OPTIONAL(STRING, "mode", "\"fast\"")};
static const rx_param elements[] = {RX_TENSOR("data"), RX_INDICES("indices"),
                                    RX_OPTIONAL(INT, "axis", "0")};
static const rx_param nd[] = {RX_TENSOR("data"), RX_INDICES("indices"),
                              RX_OPTIONAL(INT, "batch_dims", "0")};
static const rx_param tensors[] = {RX_TENSOR("data"),
                                   RX_PARAM(TENSORS, "indices", .flags = RX_HOLDS_INDICES)};

static const rx_op ops[] = {
    RX_OP("take", "Picks along an axis, which the axes of `indices` replace.", take, infer_take),
    RX_OP("gather_elements", "Picks one element along an axis for each of `indices`.", elements,
          infer_gather_elements),
    RX_OP("gather_nd", "Picks slices at the coordinates on the last axis of `indices`.", nd,
          infer_gather_nd),
    RX_OP("index_tensor", "NumPy's `data[i, j]`, with tensors of indices that broadcast.", tensors,
          infer_index_tensor),
};

RX_DEFINE_FAMILY(gather, "Gathering", ops);

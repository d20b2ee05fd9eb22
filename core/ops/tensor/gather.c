/* Reading elements at positions that tensors give. */
#include <math.h>

#include "ops/te/te.h"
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
    if (!rx_is_any_tensor(indices)) return rx_reject_kind(in, INDICES);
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

/* `at` with the `removed` indices from `axis` on replaced by `count` others. */
static const rx_scalar *spliced(const rx_stage *y, int32_t axis, int32_t removed,
                                const rx_scalar *others, int32_t count) {
    rx_scalar *indices = rx_new_indices(y->te, y->shape.rank - removed + count), *next = indices;
    for (int32_t i = 0; i < axis; i++) *next++ = y->at[i];
    for (int32_t i = 0; i < count; i++) *next++ = others[i];
    for (int32_t i = axis + removed; i < y->shape.rank; i++) *next++ = y->at[i];
    return indices;
}

/* As in TVM, a mode that is none of these three wraps around. */
static rx_te_tensor define_take(rx_te *te) {
    rx_infer *in = te->in;
    rx_te_tensor x = rx_input(te, DATA), indices = rx_input(te, INDICES);
    int32_t axis = rx_axis(in, "axis", x->shape.rank);
    rx_stage *y = rx_begin_stage(te, "T_take", rx_result_shape(te));
    rx_scalar extent = rx_extent(te, x, axis),
              i = rx_cast(te, RX_INT64, rx_element(te, indices, y->at + axis));
    bool gives_nan = rx_string_is(in, "mode", "nan");
    if (rx_string_is(in, "mode", "clip"))
        i = rx_clamp(te, i, rx_index(te, 0), rx_minus(te, extent, rx_index(te, 1)));
    else if (!gives_nan && !rx_string_is(in, "mode", "fast"))
        i = rx_modulo(te, i, extent);
    rx_scalar value = rx_element(te, x, spliced(y, axis, indices->shape.rank, &i, 1));
    if (gives_nan)
        value = rx_guarded(te, rx_is_within(te, i, extent), value, rx_number(te, NAN, x->dtype));
    return rx_define(y, value);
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

static rx_te_tensor define_gather_elements(rx_te *te) {
    rx_te_tensor x = rx_input(te, DATA), indices = rx_input(te, INDICES);
    rx_stage *y = rx_begin_stage(te, "T_gather", indices->shape);
    rx_scalar i = rx_element(te, indices, y->at);
    return rx_define(
        y, rx_element(te, x, spliced(y, rx_axis(te->in, "axis", x->shape.rank), 1, &i, 1)));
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

/* TVM first moves the axis of the coordinates to the front. */
static rx_te_tensor define_gather_nd(rx_te *te) {
    rx_te_tensor x = rx_input(te, DATA), indices = rx_input(te, INDICES);
    int32_t rank = indices->shape.rank, batch = (int32_t)rx_int(te->in, "batch_dims");
    int32_t *order = RX_NEW_ARRAY(&te->kb.cx->scratch, int32_t, (size_t)rank);
    for (int32_t i = 0; i < rank; i++) order[i] = (i + rank - 1) % rank;
    rx_te_tensor coordinates = rx_transposed(te, indices, order);

    rx_stage *y = rx_begin_stage(te, "T_gather_nd", rx_result_shape(te));
    int32_t count = (int32_t)coordinates->shape.dims[0]->integer;
    rx_scalar *picked = rx_new_indices(te, count);
    for (int32_t i = 0; i < count; i++)
        picked[i] =
            rx_element(te, coordinates, spliced(y, 0, 0, (rx_scalar[]){rx_index(te, i)}, 1));
    return rx_define(y, rx_element(te, x, spliced(y, batch, rank - 1 - batch, picked, count)));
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

static rx_te_tensor define_index_tensor(rx_te *te) {
    uint32_t count;
    rx_te_tensor x = rx_input(te, DATA);
    const rx_te_tensor *indices = rx_input_fields(te, INDICES, &count);
    rx_stage *y = rx_begin_stage(te, "T_adv_index", rx_result_shape(te));
    rx_te_shape common = {y->shape.rank - x->shape.rank + (int32_t)count, y->shape.dims};
    rx_scalar *picked = rx_new_indices(te, (int32_t)count);
    for (uint32_t i = 0; i < count; i++)
        picked[i] = rx_from_start(te, rx_broadcast_element(te, indices[i], common, y->at),
                                  rx_extent(te, x, (int32_t)i));
    return rx_define(y, rx_element(te, x, spliced(y, 0, common.rank, picked, (int32_t)count)));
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
    RX_OP("take", "Picks along an axis, which the axes of `indices` replace.", take, infer_take,
          .define = define_take),
    RX_OP("gather_elements", "Picks one element along an axis for each of `indices`.", elements,
          infer_gather_elements, .define = define_gather_elements, .kernel = "gather"),
    RX_OP("gather_nd", "Picks slices at the coordinates on the last axis of `indices`.", nd,
          infer_gather_nd, .define = define_gather_nd, .kernel = "te_gather_nd"),
    RX_OP("index_tensor", "NumPy's `data[i, j]`, with tensors of indices that broadcast.", tensors,
          infer_index_tensor, .define = define_index_tensor, .form = RX_FORM_OF_OUR_OWN),
};

RX_DEFINE_FAMILY(gather, "Gathering", ops);

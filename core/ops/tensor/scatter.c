/* Copies of a tensor with some elements replaced. */
#include "ops/te/routine.h"
#include "ops/tensor/rules.h"

enum { DATA, INDICES, UPDATES };

/* TVM drops a shape that is a variable here. */
static const rx_sinfo *like_data(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    return rx_result(in, data->dtype, data->rank, data->dims);
}

/* Begins a routine that starts from a copy of `data`. */
static rx_te_tensor begin_scatter(rx_te *te, rx_te_tensor data) {
    rx_te_tensor copy = rx_new_tensor(te, "scattered", data->dtype, data->shape);
    rx_begin_routine(te, "scatter");
    const rx_scalar *at = rx_begin_grid(te, "i", data->shape);
    rx_assign(te, rx_element(te, copy, at), rx_element(te, data, at));
    rx_end(te);
    return copy;
}

/* What `reduction` makes of an element and its update. NULL if it names nothing. */
static rx_scalar combined(rx_te *te, rx_scalar old, rx_scalar update) {
    const rx_infer *in = te->in;
    if (rx_string_is(in, "reduction", "update")) return update;
    if (rx_string_is(in, "reduction", "add")) return rx_plus(te, old, update);
    if (rx_string_is(in, "reduction", "mul")) return rx_times(te, old, update);
    if (rx_string_is(in, "reduction", "min")) return rx_smaller(te, old, update);
    if (rx_string_is(in, "reduction", "max")) return rx_larger(te, old, update);
    if (!rx_string_is(in, "reduction", "mean")) return NULL;
    return rx_over(te, rx_plus(te, old, update), rx_number(te, 2, old->dtype));
}

/* Ends the loops over the updates with this one, and then the routine. */
static rx_te_tensor end_scatter(rx_te *te, rx_te_tensor copy, rx_scalar target, rx_scalar value) {
    if (!value)
        return rx_decline(te, "there is no reduction \"%.60s\"",
                          rx_attr_of(te->in, "reduction")->string->text);
    rx_assign(te, target, value);
    rx_end(te);
    rx_end(te);
    return copy;
}

static const rx_sinfo *infer_scatter_elements(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA), *indices = rx_arg(in, INDICES),
                   *updates = rx_arg(in, UPDATES);
    if (data->rank == RX_UNKNOWN_RANK) return like_data(in);
    bool is_ranked = indices->rank != RX_UNKNOWN_RANK && updates->rank != RX_UNKNOWN_RANK;
    rx_require_same_rank(in, rx_tvm_rule_if(is_ranked), DATA, INDICES);
    rx_require_same_rank(in, rx_tvm_rule_if(is_ranked), DATA, UPDATES);
    rx_require_same_dtype(in, DATA, UPDATES);
    rx_require_integer(in, INDICES);
    for (int32_t i = 0; indices->dims && updates->dims && i < indices->rank && !in->failed; i++)
        rx_require_same_extent(in, RX_TVM_RULE, INDICES, i, UPDATES, i);
    rx_require_axis(in, RX_BEYOND_TVM, "axis", data->rank);
    return like_data(in);
}

static rx_te_tensor define_scatter_elements(rx_te *te) {
    rx_te_tensor data = rx_input(te, DATA), indices = rx_input(te, INDICES),
                 updates = rx_input(te, UPDATES);
    int32_t rank = data->shape.rank, axis = rx_axis(te->in, "axis", rank);
    rx_te_tensor y = begin_scatter(te, data);
    const rx_scalar *at = rx_begin_grid(te, "j", indices->shape);
    rx_scalar to = rx_from_start(te, rx_element(te, indices, at), rx_extent(te, data, axis));
    rx_scalar target = rx_element(te, y, rx_indices_with(te, at, rank, axis, to));
    return end_scatter(te, y, target, combined(te, target, rx_element(te, updates, at)));
}

/* `updates` has the shape that R.gather_nd would give. */
static void require_updates(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA), *indices = rx_arg(in, INDICES),
                   *updates = rx_arg(in, UPDATES);
    const rx_dim *picked = indices->dims[indices->rank - 1];
    if (!rx_dim_is_int(picked) || picked->integer > data->rank) {
        rx_reject(in, INDICES, RX_E_SHAPE_MISMATCH,
                  "the last axis of %s is %s, but must be a literal up to %d, the rank of %s",
                  rx_label(in, INDICES), rx_dim_text(in->cx, picked), (int)data->rank,
                  rx_label(in, DATA));
        rx_blame(in, INDICES, picked);
        return;
    }
    int32_t dropped = (int32_t)picked->integer, rank = indices->rank - 1 + data->rank - dropped;
    rx_dims expected = rx_splice_dims(in, data, 0, dropped, indices->dims, indices->rank - 1);
    bool agree = rank == updates->rank;
    for (int32_t i = 0; agree && i < rank; i++)
        agree = rx_dims_equal(in->cx, expected[i], updates->dims[i]);
    if (!agree)
        rx_reject(in, UPDATES, RX_E_SHAPE_MISMATCH, "%s has the shape %s, but the indices pick %s",
                  rx_label(in, UPDATES), rx_shape_text(in, UPDATES),
                  rx_dims_text(in->cx, expected, (uint32_t)rank));
}

static const rx_sinfo *infer_scatter_nd(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA), *updates = rx_arg(in, UPDATES);
    rx_require_known(in, DATA, data->dtype != RX_VOID, "dtype");
    rx_require_known(in, UPDATES, updates->dtype != RX_VOID, "dtype");
    rx_require_same_dtype(in, DATA, UPDATES);
    rx_require_integer(in, INDICES);
    if (data->dims && rx_arg(in, INDICES)->dims && updates->dims &&
        rx_require_min_rank(in, INDICES, 1))
        require_updates(in);
    return like_data(in);
}

static rx_te_tensor define_scatter_nd(rx_te *te) {
    rx_te_tensor data = rx_input(te, DATA), indices = rx_input(te, INDICES),
                 updates = rx_input(te, UPDATES);
    int32_t batch = indices->shape.rank - 1, picked = (int32_t)indices->shape.dims[batch]->integer;
    rx_te_tensor y = begin_scatter(te, data);
    const rx_scalar *at = rx_begin_grid(te, "j", updates->shape);
    rx_scalar *to = rx_new_indices(te, data->shape.rank), *entry = rx_new_indices(te, batch + 1);
    for (int32_t i = 0; i < batch; i++) entry[i] = at[i];
    for (int32_t i = 0; i < data->shape.rank; i++) {
        entry[batch] = rx_index(te, i);
        to[i] = i < picked ? rx_element(te, indices, entry) : at[batch + i - picked];
    }
    rx_scalar target = rx_element(te, y, to);
    return end_scatter(te, y, target, combined(te, target, rx_element(te, updates, at)));
}

static const rx_sinfo *infer_index_put(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA), *indices = rx_arg(in, INDICES);
    bool is_tuple = indices->kind == RX_S_TUPLE;
    uint32_t count = is_tuple ? indices->count : 1;
    const rx_sinfo *const *fields = is_tuple ? indices->fields : &indices;
    for (uint32_t i = 0; i < count; i++)
        if (fields[i]->kind != RX_S_TENSOR) return rx_reject_kind(in, INDICES);
    if (data->rank == RX_UNKNOWN_RANK) return like_data(in);
    if (!is_tuple && rx_require_min_rank(in, INDICES, 1)) rx_require_integer(in, INDICES);
    for (uint32_t i = 0; is_tuple && i < count && !in->failed; i++) {
        if (fields[i]->rank == 0)
            rx_reject(in, INDICES, RX_E_OPERAND_RANK,
                      "%s is a scalar, but %s needs indices with an axis",
                      rx_field_label(in, INDICES, i), rx_callee_text(in));
        if (fields[i]->dtype != RX_VOID && !rx_dtype_is_integer(fields[i]->dtype))
            rx_reject_field_dtype(in, INDICES, i, "integers");
    }
    if ((int32_t)count != data->rank)
        return rx_reject_index_count(in, DATA, INDICES, (int32_t)count);
    rx_require_same_dtype(in, DATA, UPDATES);
    if (is_tuple) rx_broadcast_fields(in, RX_BEYOND_TVM, INDICES);
    return like_data(in);
}

static bool broadcasts_to(rx_context *cx, rx_te_shape from, rx_te_shape to) {
    for (int32_t back = 1; back <= from.rank; back++) {
        const rx_dim *extent = from.dims[from.rank - back];
        if (back > to.rank ||
            !(rx_dim_is(extent, 1) || rx_dims_equal(cx, extent, to.dims[to.rank - back])))
            return false;
    }
    return true;
}

/* The values broadcast to the shape of the indices, or else are taken in order, as TVM takes them.
 */
static rx_te_tensor define_index_put(rx_te *te) {
    rx_infer *in = te->in;
    uint32_t count;
    rx_te_tensor data = rx_input(te, DATA);
    const rx_te_tensor *indices = rx_input_fields(te, INDICES, &count);
    rx_te_tensor values = rx_input(te, UPDATES);
    rx_extents all = rx_arg(in, INDICES)->kind == RX_S_TUPLE
                         ? rx_broadcast_fields(in, RX_BEYOND_TVM, INDICES)
                         : rx_extents_of(in, INDICES);
    rx_te_shape shape = {all.rank, all.dims};
    bool broadcasts = all.dims && broadcasts_to(in->cx, values->shape, shape);
    if (!broadcasts &&
        (!all.dims || !rx_proves(in, rx_product(in, values->shape.dims, values->shape.rank),
                                 RX_DIM_GE, rx_product(in, shape.dims, shape.rank)))) {
        te->legalization->lacks_sinfo =
            rx_arg(in, INDICES)->has_symbols || rx_arg(in, UPDATES)->has_symbols;
        return rx_decline(te, "%s is not known to have a value for each index",
                          rx_label(in, UPDATES));
    }
    rx_te_tensor y = begin_scatter(te, data);
    const rx_scalar *at = rx_begin_grid(te, "j", shape);
    rx_scalar *to = rx_new_indices(te, (int32_t)count);
    for (uint32_t i = 0; i < count; i++)
        to[i] = rx_from_start(te, rx_broadcast_element(te, indices[i], shape, at),
                              rx_extent(te, data, (int32_t)i));
    rx_scalar target = rx_element(te, y, to);
    rx_scalar value =
        broadcasts ? rx_broadcast_element(te, values, shape, at)
                   : rx_element(te, values, rx_unravel(te, values->shape, rx_ravel(te, shape, at)));
    return end_scatter(te, y, target,
                       rx_int(in, "accumulate") ? rx_plus(te, target, value) : value);
}

enum { SOURCE = 1, START, END, STEP };

static const rx_sinfo *infer_slice_scatter(rx_infer *in) {
    rx_context *cx = in->cx;
    const rx_sinfo *data = rx_arg(in, DATA), *source = rx_arg(in, SOURCE);
    const rx_dim *start = rx_prim_value(in, START), *end = rx_prim_value(in, END),
                 *step = rx_prim_value(in, STEP);
    if (data->rank == RX_UNKNOWN_RANK) return data;
    rx_require_axis(in, RX_TVM_RULE, "axis", data->rank);
    rx_require_same_rank(in, RX_TVM_RULE, DATA, SOURCE);
    rx_require_same_dtype(in, DATA, SOURCE);
    for (int i = START; i <= STEP; i++) rx_require_integer(in, i);
    if (in->failed) return NULL;
    if (rx_proves(in, step, RX_DIM_LT, rx_lit(in, 1)))
        return rx_reject(in, STEP, RX_E_ARGUMENT_VALUE, "`step` is %s, but must be at least 1",
                         rx_dim_text(cx, step));
    if (rx_proves(in, end, RX_DIM_LT, start))
        return rx_reject(in, END, RX_E_ARGUMENT_VALUE, "`end` is %s, which is before `start`, %s",
                         rx_dim_text(cx, end), rx_dim_text(cx, start));
    if (!data->dims || !source->dims) return data;

    int32_t axis = rx_axis(in, "axis", data->rank);
    for (int32_t i = 0; i < data->rank; i++)
        if (i != axis) rx_require_same_extent(in, RX_TVM_RULE, DATA, i, SOURCE, i);
    const rx_dim *length =
        rx_simplify(cx, rx_dim_cast(cx, RX_INT64, rx_ceildiv(in, rx_sub(in, end, start), step)));
    if (rx_dims_differ(cx, source->dims[axis], length)) {
        rx_reject(in, SOURCE, RX_E_SHAPE_MISMATCH,
                  "axis %d of %s is %s, but the slice that it replaces has %s", (int)axis,
                  rx_label(in, SOURCE), rx_dim_text(cx, source->dims[axis]),
                  rx_dim_text(cx, length));
        rx_blame(in, SOURCE, source->dims[axis]);
    }
    return data;
}

static rx_te_tensor define_slice_scatter(rx_te *te) {
    rx_te_tensor data = rx_input(te, DATA), source = rx_input(te, SOURCE);
    int32_t rank = data->shape.rank, axis = rx_axis(te->in, "axis", rank);
    rx_stage *y = rx_begin_stage(te, "T_slice_scatter", data->shape);
    rx_scalar start = rx_input_scalar(te, START), end = rx_input_scalar(te, END),
              step = rx_input_scalar(te, STEP);
    rx_scalar offset = rx_minus(te, y->at[axis], start);
    rx_scalar is_sliced = rx_both(te, rx_is_within(te, offset, rx_minus(te, end, start)),
                                  rx_equals(te, rx_modulo(te, offset, step), rx_index(te, 0)));
    const rx_scalar *from = rx_indices_with(te, y->at, rank, axis, rx_quotient(te, offset, step));
    return rx_define(
        y, rx_guarded(te, is_sliced, rx_element(te, source, from), rx_element(te, data, y->at)));
}

static const rx_param elements[] = {
    RX_TENSOR("data"),
    RX_INDICES("indices"),
    RX_TENSOR("updates"),
    RX_OPTIONAL(INT, "axis", "0"),
    RX_CHOICE("reduction", "update", RX_MAY_FAIL_LATER, "update", "add", "mul", "mean", "min",
              "max"),
};
static const rx_param nd[] = {
    RX_TENSOR("data"),
    RX_INDICES("indices"),
    RX_TENSOR("updates"),
    RX_CHOICE("reduction", "update", RX_MAY_FAIL_LATER, "update", "add", "mul", "min", "max"),
};
static const rx_param put[] = {
    RX_TENSOR("data"),
    RX_PARAM(VALUE, "indices", .words = "Tensor or tuple of Tensors", .flags = RX_HOLDS_INDICES),
    RX_TENSOR("values"), RX_OPTIONAL(BOOL, "accumulate", "False")};
static const rx_param slice[] = {RX_TENSOR("input_tensor"), RX_TENSOR("src"),
                                 RX_NUMBER("start"),        RX_NUMBER("end"),
                                 RX_NUMBER("step"),         RX_OPTIONAL(INT, "axis", "0")};

static const rx_op ops[] = {
    RX_OP("scatter_elements", "Writes `updates` at `indices` along an axis of a copy.", elements,
          infer_scatter_elements, .define = define_scatter_elements, .form = RX_FORM_OF_OUR_OWN),
    RX_OP("scatter_nd", "Writes slices of a copy at the coordinates on the last axis of `indices`.",
          nd, infer_scatter_nd, .define = define_scatter_nd, .form = RX_FORM_OF_OUR_OWN),
    RX_OP("index_put", "NumPy's `data[i, j] = values` on a copy, with indices for every axis.", put,
          infer_index_put, .define = define_index_put, .form = RX_FORM_OF_OUR_OWN),
    RX_OP("slice_scatter", "Writes `src` over a slice of a copy.", slice, infer_slice_scatter,
          .define = define_slice_scatter, .form = RX_FORM_OF_OUR_OWN,
          .fusion = RX_FUSION_INJECTIVE),
};

RX_DEFINE_FAMILY(scatter, "Scattering", ops);

/* Slices of a tensor. */
#include "ops/te/te.h"

enum { X, AXES, BEGIN, END, STRIDES };

/* The values of a tuple of int64 Prims. NULL if one is unknown, or after rejecting it. */
static rx_dims values_of(rx_infer *in, int param) {
    const rx_sinfo *tuple = rx_arg(in, param);
    if (tuple->kind != RX_S_TUPLE) {
        if (tuple->kind != RX_S_OBJECT) rx_reject_kind(in, param);
        return NULL;
    }
    const rx_dim **values = rx_new_dims(in, (int32_t)tuple->count);
    bool is_known = true;
    for (uint32_t i = 0; i < tuple->count && !in->failed; i++) {
        const rx_sinfo *field = tuple->fields[i];
        if (field->kind != RX_S_PRIM || field->dtype != RX_INT64)
            rx_reject(in, param, RX_E_ARGUMENT_KIND,
                      "%s needs int64 values in `%s`, but it holds %s", rx_callee_text(in),
                      in->op->params[param].name, rx_sinfo_text(in->cx, field));
        values[i] = field->value;
        is_known &= values[i] != NULL;
    }
    return is_known && !in->failed ? values : NULL;
}

static void require_one_length(rx_infer *in, bool tvm_sees_values) {
    int first = -1;
    for (int i = AXES; i <= STRIDES; i++) {
        if (!rx_given(in, i) || rx_arg(in, i)->kind != RX_S_TUPLE) continue;
        if (first < 0) first = i;
        if (rx_arg(in, i)->count == rx_arg(in, first)->count) continue;
        bool are_written =
            rx_operand(in, first)->kind == RX_X_TUPLE && rx_operand(in, i)->kind == RX_X_TUPLE;
        rx_fault(in, rx_tvm_rule_if(are_written || tvm_sees_values), i, RX_E_ARGUMENT_VALUE,
                 "`%s` has %s but `%s` has %u", in->op->params[first].name,
                 rx_counted(in, rx_arg(in, first)->count, "value", "values"),
                 in->op->params[i].name, (unsigned)rx_arg(in, i)->count);
        rx_help(in, "each has one value for each axis that is sliced");
    }
}

/* NULL unless all are literals. */
static const int32_t *sliced_axes(rx_infer *in, rx_basis basis, rx_dims values) {
    rx_attr list = {.kind = RX_A_LIST, .count = rx_arg(in, AXES)->count};
    rx_attr *items = rx_alloc_array(&in->cx->scratch, list.count, sizeof *items);
    for (uint32_t i = 0; i < list.count; i++) {
        if (!rx_dim_is_int(values[i])) return NULL;
        items[i] = rx_attr_int(values[i]->integer);
    }
    list.items = items;
    return rx_axes_checked(in, basis, AXES, &list, rx_arg(in, X)->rank);
}

/* Python's bound: a negative one counts from the end, and it is clamped to the axis. */
static const rx_dim *clamp(rx_infer *in, const rx_dim *bound, const rx_dim *extent,
                           const rx_dim *stride) {
    rx_context *cx = in->cx;
    if (bound == extent && bound->kind == RX_DIM_SYMBOL &&
        rx_proves(in, stride, RX_DIM_GE, rx_lit(in, 0)))
        return bound;
    const rx_dim *lowest = rx_by_sign(in, stride, rx_lit(in, -1), rx_lit(in, 0));
    if (!rx_dim_is_int(bound) || bound->integer < 0)
        bound = rx_by_sign(in, bound, rx_add(in, bound, extent), bound);
    const rx_dim *highest = rx_by_sign(in, stride, rx_sub(in, extent, rx_lit(in, 1)), extent);
    return rx_dim_binary(cx, RX_DIM_MIN, rx_dim_binary(cx, RX_DIM_MAX, bound, lowest), highest);
}

static const rx_dim *slice_length(rx_infer *in, const rx_dim *extent, const rx_dim *begin,
                                  const rx_dim *end, const rx_dim *stride) {
    if (!rx_int(in, "assume_inbound"))
        return rx_range_length(in, clamp(in, begin, extent, stride), clamp(in, end, extent, stride),
                               stride);
    const rx_dim *zero = rx_lit(in, 0);
    if (rx_proves(in, stride, RX_DIM_LT, zero)) return rx_range_length(in, begin, end, stride);
    /* A negative bound counts from the end when it runs, whatever is assumed. */
    if (rx_proves(in, begin, RX_DIM_LT, zero)) begin = rx_add(in, begin, extent);
    if (rx_proves(in, end, RX_DIM_LT, zero)) end = rx_add(in, end, extent);
    const rx_dim *length = rx_simplify(in->cx, rx_ceildiv(in, rx_sub(in, end, begin), stride));
    return rx_proves(in, length, RX_DIM_LT, zero) ? zero : length;
}

static const rx_sinfo *infer_strided_slice(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X);
    rx_dims values[STRIDES + 1] = {0};
    bool has_values = true;
    for (int i = AXES; i <= STRIDES; i++)
        if (rx_given(in, i)) has_values &= (values[i] = values_of(in, i)) != NULL;
    require_one_length(in, has_values && (x->dims || x->shape_var));
    bool is_computed = has_values && rx_known_dims(x);
    const int32_t *axes = values[AXES] && !in->diag
                              ? sliced_axes(in, rx_tvm_rule_if(is_computed), values[AXES])
                              : NULL;
    for (uint32_t i = 0; values[STRIDES] && i < rx_arg(in, STRIDES)->count; i++)
        if (rx_dim_is(values[STRIDES][i], 0))
            rx_fault(in, rx_tvm_rule_if(is_computed && axes), STRIDES, RX_E_ARGUMENT_VALUE,
                     "a stride is 0, so the slice would never end");
    if (in->diag) return NULL;
    uint32_t count = rx_arg(in, AXES)->count;
    if (has_values && count == 0 && !is_computed) return x;
    if (!is_computed || !axes) return rx_result(in, x->dtype, x->rank, NULL);

    const rx_dim **dims = rx_copy_dims(in, x);
    for (uint32_t i = 0; i < count; i++)
        dims[axes[i]] = slice_length(in, dims[axes[i]], values[BEGIN][i], values[END][i],
                                     values[STRIDES] ? values[STRIDES][i] : rx_lit(in, 1));
    return rx_result(in, x->dtype, x->rank, dims);
}

static const rx_dim *slice_start(rx_infer *in, const rx_dim *extent, const rx_dim *begin,
                                 const rx_dim *stride) {
    if (!rx_int(in, "assume_inbound")) return rx_simplify(in->cx, clamp(in, begin, extent, stride));
    return rx_proves(in, begin, RX_DIM_LT, rx_lit(in, 0)) ? rx_add(in, begin, extent) : begin;
}

static rx_te_tensor define_strided_slice(rx_te *te) {
    rx_infer *in = te->in;
    rx_te_tensor x = rx_input(te, X);
    rx_dims axes = values_of(in, AXES), begins = values_of(in, BEGIN);
    rx_dims strides = rx_given(in, STRIDES) ? values_of(in, STRIDES) : NULL;
    rx_stage *y = rx_begin_stage(te, "T_strided_slice", rx_result_shape(te));
    rx_scalar *from = RX_COPY(&in->cx->scratch, y->at, (size_t)y->shape.rank);
    for (uint32_t i = 0; i < rx_arg(in, AXES)->count; i++) {
        int32_t axis = rx_from_front(axes[i]->integer, y->shape.rank);
        const rx_dim *stride = strides ? strides[i] : rx_lit(in, 1);
        const rx_dim *start = slice_start(in, x->shape.dims[axis], begins[i], stride);
        from[axis] = rx_plus(te, rx_times(te, y->at[axis], rx_scalar_of(te, stride)),
                             rx_scalar_of(te, start));
    }
    return rx_define(y, rx_element(te, x, from));
}

static const rx_sinfo *infer_dynamic_slice(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X);
    for (int i = X + 1; i < in->op->param_count && x->rank != RX_UNKNOWN_RANK; i++) {
        const rx_sinfo *bounds = rx_arg(in, i);
        if (!rx_require_rank(in, i, 1) || !rx_require_known(in, i, bounds->dims != NULL, "shape"))
            continue;
        if (!rx_dim_is(bounds->dims[0], x->rank))
            rx_reject(in, i, RX_E_SHAPE_MISMATCH,
                      "%s has the shape %s, but needs one value for each of the %s of %s",
                      rx_label(in, i), rx_shape_text(in, i),
                      rx_counted(in, x->rank, "axis", "axes"), rx_label(in, X));
        if (bounds->dtype != RX_VOID && bounds->dtype != RX_INT64)
            rx_fault_dtype(in, RX_TVM_RULE, i, "int64");
    }
    return rx_result(in, x->dtype, x->rank, NULL);
}

typedef struct {
    rx_te_tensor x, begins, ends, strides;
} dynamic_slice;

static dynamic_slice dynamic_inputs(rx_te *te) {
    rx_te_tensor inputs[4];
    for (int i = 0; i < 4; i++) inputs[i] = rx_input(te, i);
    return (dynamic_slice){inputs[0], inputs[1], inputs[2], inputs[3]};
}

/* As `clamp`, for a bound that is read when the kernel runs. */
static rx_scalar clamped_bound(rx_te *te, rx_scalar bound, rx_scalar extent, rx_scalar stride) {
    rx_scalar lowest =
        rx_select(te, rx_below(te, stride, rx_index(te, 0)), rx_index(te, -1), rx_index(te, 0));
    return rx_clamp(te, rx_from_start(te, bound, extent), lowest, rx_plus(te, extent, lowest));
}

/* max(0, ceil((end - begin) / stride)) */
static rx_te_tensor define_dynamic_lengths(rx_te *te) {
    dynamic_slice slice = dynamic_inputs(te);
    rx_stage *lengths =
        rx_begin_stage(te, "T_shape_func_strided_slice_dynamic", slice.begins->shape);
    rx_scalar axis = lengths->at[0], zero = rx_index(te, 0);
    rx_scalar extent = rx_extent_at(te, slice.x->shape, axis),
              stride = RX_AT(te, slice.strides, axis);
    rx_scalar begin = clamped_bound(te, RX_AT(te, slice.begins, axis), extent, stride);
    rx_scalar end = clamped_bound(te, RX_AT(te, slice.ends, axis), extent, stride);
    rx_scalar length = rx_minus(te, zero, rx_quotient(te, rx_minus(te, begin, end), stride));
    return rx_define(lengths, rx_larger(te, length, zero));
}

static rx_te_tensor define_dynamic_slice(rx_te *te) {
    dynamic_slice slice = dynamic_inputs(te);
    int32_t rank = slice.x->shape.rank;
    rx_te_shape shape = {
        rank, rx_sizes_from_data(te, "shape_func", define_dynamic_lengths, (uint32_t)rank)};
    rx_stage *y = rx_begin_stage(te, "T_strided_slice_dynamic", shape);
    rx_scalar *from = rx_new_indices(te, rank);
    for (int32_t i = 0; i < rank; i++) {
        rx_scalar axis = rx_index(te, i), stride = RX_AT(te, slice.strides, axis);
        rx_scalar begin =
            clamped_bound(te, RX_AT(te, slice.begins, axis), rx_extent(te, slice.x, i), stride);
        from[i] = rx_plus(te, rx_times(te, y->at[i], stride), begin);
    }
    return rx_define(y, rx_element(te, slice.x, from));
}

static const rx_param strided[] = {
    RX_UNNAMED("x"),
    RX_PARAM(VALUE, "axes", .words = "tuple of ints"),
    RX_PARAM(VALUE, "begin", .words = "tuple of dimensions"),
    RX_PARAM(VALUE, "end", .words = "tuple of dimensions"),
    RX_PARAM(VALUE, "strides", .fallback = "None", .words = "tuple of dimensions"),
    RX_OPTIONAL(BOOL, "assume_inbound", "False"),
};
static const rx_param dynamic[] = {RX_UNNAMED("x"), RX_TENSOR("begin"), RX_TENSOR("end"),
                                   RX_TENSOR("strides")};

static const rx_op ops[] = {
    RX_OP("strided_slice", "Python's `x[begin:end:stride]` on each listed axis.", strided,
          infer_strided_slice, .fusion = RX_FUSION_INJECTIVE, .define = define_strided_slice),
    RX_OP("dynamic_strided_slice", "A slice of every axis, by bounds that int64 tensors hold.",
          dynamic, infer_dynamic_slice, .traits = RX_SHAPE_FROM_DATA,
          .define = define_dynamic_slice, .form = RX_FORM_OF_OUR_OWN),
};

RX_DEFINE_FAMILY(slice, "Slicing", ops);

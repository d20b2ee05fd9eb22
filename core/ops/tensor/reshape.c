/* Operators that give a tensor another shape. */
#include "ops/tensor/rules.h"

enum { X, SHAPE };

static void blame_shape(rx_infer *in, int param) {
    const rx_sinfo *sinfo = rx_arg(in, param);
    const rx_expr *operand = rx_operand(in, param);
    if (in->last && operand->kind == RX_X_VAR)
        rx_diag_related(in->cx, in->last, operand->var->span, "the shape %s comes from here",
                        rx_dims_text(in->cx, rx_known_dims(sinfo), (uint32_t)sinfo->rank));
}

/* A written shape may hold -1, so it is not converted as other shapes are. */
static void prepare_reshape(rx_infer *in) {
    rx_value *shape = &in->args[SHAPE];
    if (!rx_value_is_sequence(shape)) return;
    in->failed = !rx_check_rank(in->cx, shape->span, shape->count);
    const rx_dim **dims = rx_new_dims(in, (int32_t)shape->count);
    for (uint32_t i = 0; i < shape->count && !in->failed; i++)
        in->failed = !(dims[i] = rx_value_to_dim(in->cx, &shape->items[i]));
    if (!in->failed) *shape = rx_expr_value(rx_expr_shape(in->cx, shape->span, dims, shape->count));
}

static const rx_dim *copied_extent(rx_infer *in, int32_t axis) {
    const rx_sinfo *x = rx_arg(in, X);
    if (axis < x->rank) return rx_known_dims(x)[axis];
    rx_reject(in, SHAPE, RX_E_RESHAPE, "a 0 copies the same axis of %s, which has no axis %d",
              rx_label(in, X), (int)axis);
    return rx_lit(in, 0);
}

/* Replaces each 0 by the same axis of `x`, and one -1 by what is left. With a -1 it gives the
 * product of the other extents, else NULL. */
static const rx_dim *resolve_shape(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X), *shape = rx_arg(in, SHAPE);
    int32_t free_axis = -1;
    bool has_zero = false;
    for (int32_t i = 0; i < shape->rank; i++) {
        const rx_dim *dim = shape->dims[i];
        if (!rx_dim_is_int(dim) || dim->integer > 0) continue;
        if (dim->integer < -1)
            rx_reject(in, SHAPE, RX_E_RESHAPE,
                      "the new shape has the extent %" PRId64 ", but only -1 may be negative",
                      dim->integer);
        if (dim->integer == -1 && free_axis >= 0)
            rx_reject(in, SHAPE, RX_E_RESHAPE,
                      "the new shape has -1 twice, but only one extent can be worked out");
        if (dim->integer == -1) free_axis = i;
        has_zero |= dim->integer == 0;
    }
    if (in->failed || (free_axis < 0 && !has_zero)) return NULL;
    if (!rx_known_dims(x)) {
        /* Beside an omitted constant, a 0 is one that TVM has resolved already. */
        if (free_axis >= 0 || !rx_expr_is_omitted(rx_operand(in, X)))
            rx_reject(in, SHAPE, RX_E_SHAPE_NEEDED,
                      "a %d in the new shape is worked out from the shape of %s, which is unknown",
                      free_axis >= 0 ? -1 : 0, rx_label(in, X));
        rx_help(in, "name its dimensions with `R.match_cast`, or write the new shape in full");
        return NULL;
    }
    const rx_dim **dims = rx_copy_dims(in, shape), *rest = rx_lit(in, 1);
    for (int32_t i = 0; i < shape->rank; i++) {
        if (rx_dim_is(dims[i], 0)) dims[i] = copied_extent(in, i);
        if (i != free_axis && !rx_dim_is(dims[i], 0)) rest = rx_mul(in, rest, dims[i]);
    }
    if (free_axis >= 0)
        dims[free_axis] =
            rx_simplify(in->cx, rx_floordiv(in, rx_product(in, rx_known_dims(x), x->rank), rest));
    in->args[SHAPE].expr =
        rx_expr_shape(in->cx, rx_operand(in, SHAPE)->span, dims, (uint32_t)shape->rank);
    return free_axis >= 0 ? rest : NULL;
}

static const rx_sinfo *infer_reshape(rx_infer *in) {
    rx_context *cx = in->cx;
    const rx_dim *divisor = rx_operand(in, SHAPE)->kind == RX_X_SHAPE ? resolve_shape(in) : NULL;
    const rx_sinfo *x = rx_arg(in, X), *shape = rx_arg(in, SHAPE);
    if (in->failed || !shape->dims) return rx_result_shaped(in, SHAPE, x->dtype);
    if (!rx_known_dims(x)) return rx_result(in, x->dtype, shape->rank, shape->dims);

    const rx_dim *before = rx_product(in, rx_known_dims(x), x->rank),
                 *after = rx_product(in, shape->dims, shape->rank);
    if (before != after && (before->kind == RX_DIM_FAULT) != (after->kind == RX_DIM_FAULT)) {
        in->failed =
            !rx_check_dim(cx, in->args[SHAPE].span, before->kind == RX_DIM_FAULT ? before : after);
    } else if (rx_dims_differ(cx, before, after)) {
        const char *problem =
            divisor
                ? rx_format(&cx->scratch, "which is not a multiple of %s", rx_dim_text(cx, divisor))
                : rx_format(&cx->scratch, "but the shape %s holds %s", rx_shape_text(in, SHAPE),
                            rx_dim_text(cx, rx_simplify(cx, after)));
        rx_reject(in, SHAPE, RX_E_RESHAPE, "%s has %s elements, %s", rx_label(in, X),
                  rx_dim_text(cx, rx_simplify(cx, before)), problem);
        rx_help(in, "a reshape keeps every element of %s%s", rx_shape_text(in, X),
                divisor ? "" : "; write -1 for one extent to have it worked out");
        blame_shape(in, X);
    }
    return rx_result(in, x->dtype, shape->rank, shape->dims);
}

/* A -1 that was worked out as 0 is written as -1 again, since a 0 would be read as a copy. */
static void spell_reshape(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                          rx_call_spelling *out) {
    (void)dialect;
    const rx_sinfo *x = call->call.operands[X]->sinfo, *shape = call->call.operands[SHAPE]->sinfo;
    if (call->call.operands[SHAPE]->kind != RX_X_SHAPE || !rx_known_dims(x)) return;
    for (int32_t axis = 0; axis < shape->rank; axis++) {
        if (!rx_dim_is(shape->dims[axis], 0) ||
            (axis < x->rank && rx_dim_is(rx_known_dims(x)[axis], 0)))
            continue;
        rx_value *items = rx_alloc_array(&cx->scratch, (size_t)shape->rank, sizeof *items);
        for (int32_t i = 0; i < shape->rank; i++)
            items[i] = rx_dim_is_int(shape->dims[i])
                           ? rx_int_value(shape->dims[i]->integer)
                           : (rx_value){.kind = RX_V_DIM, .dim = shape->dims[i]};
        items[axis].integer = -1;
        out->arguments.items[SHAPE].value =
            (rx_value){.kind = RX_V_LIST, .count = (uint32_t)shape->rank, .items = items};
    }
}

static const rx_sinfo *infer_flatten(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X);
    if (x->rank == 1) return x;
    const rx_dim *length = x->dims || x->rank == 0 ? rx_product(in, x->dims, x->rank) : NULL;
    return rx_result(in, x->dtype, 1, length ? &length : NULL);
}

/* Says whether the shape of `small` has no more axes than that of `large`. */
static bool require_fewer_axes(rx_infer *in, bool beyond_tvm, int small, int large) {
    int32_t fewer = rx_arg(in, small)->rank, more = rx_arg(in, large)->rank;
    if (more == RX_UNKNOWN_RANK || fewer <= more) return true;
    rx_fault(in, beyond_tvm, SHAPE, RX_E_OPERAND_RANK,
             "%s has %s and the new shape has %d, but %s cannot %s axes", rx_label(in, X),
             rx_counted(in, rx_arg(in, X)->rank, "axis", "axes"), (int)rx_arg(in, SHAPE)->rank,
             rx_callee_text(in), small == X ? "drop" : "add");
    return false;
}

static void fault_stretch(rx_infer *in, bool beyond_tvm, const rx_dim *from, const rx_dim *to,
                          const char *rule) {
    rx_fault(in, beyond_tvm, SHAPE, RX_E_BROADCAST,
             "%s has the shape %s, which cannot become %s: %s meets %s", rx_label(in, X),
             rx_shape_text(in, X), rx_shape_text(in, SHAPE), rx_dim_text(in->cx, from),
             rx_dim_text(in->cx, to));
    rx_help(in, "shapes are lined up from the right, and %s", rule);
    rx_blame(in, X, from);
    rx_blame(in, SHAPE, to);
}

static const rx_sinfo *infer_broadcast_to(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X), *shape = rx_arg(in, SHAPE);
    if (!require_fewer_axes(in, false, X, SHAPE)) return NULL;
    rx_dims dims = rx_known_dims(x);
    for (int32_t back = 1; dims && shape->dims && back <= x->rank; back++) {
        const rx_dim *from = dims[x->rank - back], *to = shape->dims[shape->rank - back];
        if (!rx_dim_is(from, 1) && rx_dims_differ(in->cx, from, to))
            fault_stretch(in, false, from, to, "only an extent of 1 can be stretched");
    }
    return rx_result_shaped(in, SHAPE, x->dtype);
}

static const rx_sinfo *infer_collapse(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X), *target = rx_arg(in, SHAPE);
    rx_dims dims = rx_known_dims(x), target_dims = rx_known_dims(target);
    require_fewer_axes(in, true, SHAPE, X);
    for (int32_t back = 1; dims && target_dims && back <= x->rank && back <= target->rank; back++) {
        const rx_dim *from = dims[x->rank - back], *to = target_dims[target->rank - back];
        if (!rx_dim_is(to, 1) && !rx_dims_equal(in->cx, from, to))
            fault_stretch(in, false, from, to,
                          "each new extent must be 1, or provably the old one");
    }
    if (target->kind == RX_S_SHAPE) return rx_result_shaped(in, SHAPE, x->dtype);
    in->vdevice = target->vdevice;
    return rx_result_like(in, target, x->dtype);
}

static const rx_dim *repeated(rx_infer *in, const rx_dim *extent, int64_t times) {
    return rx_simplify(in->cx, rx_mul(in, extent, rx_lit(in, times)));
}

static const rx_sinfo *infer_repeat(rx_infer *in) {
    enum { REPEATS = 1, AXIS };
    const rx_sinfo *x = rx_arg(in, X);
    int64_t times = rx_int(in, REPEATS);
    if (!rx_require_axis(in, false, AXIS, x->rank) || !rx_require_at_least(in, true, REPEATS, 0))
        return NULL;
    if (!rx_given(in, AXIS)) {
        const rx_dim *length =
            x->dims ? repeated(in, rx_product(in, x->dims, x->rank), times) : NULL;
        return rx_result(in, x->dtype, 1, length ? &length : NULL);
    }
    if (!x->dims) return times == 1 ? x : rx_result(in, x->dtype, x->rank, NULL);
    const rx_dim **dims = rx_copy_dims(in, x);
    int32_t axis = rx_axis(in, AXIS, rx_int(in, AXIS), x->rank);
    dims[axis] = repeated(in, dims[axis], times);
    return rx_result(in, x->dtype, x->rank, dims);
}

static const rx_sinfo *infer_tile(rx_infer *in) {
    enum { REPEATS = 1 };
    const rx_sinfo *x = rx_arg(in, X);
    if (!rx_require_at_least(in, true, REPEATS, 0) || x->rank == RX_UNKNOWN_RANK)
        return rx_result(in, x->dtype, RX_UNKNOWN_RANK, NULL);
    int32_t count = (int32_t)in->args[REPEATS].count, rank = count > x->rank ? count : x->rank;
    const rx_dim **dims = x->dims ? rx_new_dims(in, rank) : NULL;
    bool changes = rank > x->rank;
    for (int32_t back = 1; back <= rank; back++) {
        int64_t times = back <= count ? rx_int_at(in, REPEATS, (uint32_t)(count - back)) : 1;
        changes |= times != 1;
        if (!dims) continue;
        const rx_dim *extent = back <= x->rank ? x->dims[x->rank - back] : rx_lit(in, 1);
        dims[rank - back] = back <= count ? repeated(in, extent, times) : extent;
    }
    return dims || changes ? rx_result(in, x->dtype, rank, dims) : x;
}

static const rx_param shaped[] = {RX_TENSOR("x"), RX_PARAM(SHAPE, "shape")};
static const rx_param flatten[] = {RX_TENSOR("x")};
static const rx_param collapse_to[] = {RX_TENSOR("data"), RX_PARAM(SHAPE, "shape")};
static const rx_param collapse_like[] = {RX_TENSOR("data"), RX_TENSOR("collapse_target")};
static const rx_param repeat[] = {RX_TENSOR("data"), RX_PARAM(INT, "repeats"),
                                  RX_OPTIONAL(INT, "axis", "None")};
static const rx_param tile[] = {RX_TENSOR("data"), RX_PARAM(INTS, "repeats")};
static const rx_param layout[] = {
    RX_TENSOR("x"),
    RX_PARAM(RAW, "index_map", .words = "lambda or T.index_map"),
    RX_PARAM(RAW, "pad_value", .fallback = "None", .words = "number"),
    RX_PARAM(INTS, "axis_separators", .fallback = "None", .flags = RX_LIST_ONLY | RX_UNTIL_0_25),
    RX_PARAM(INTS, "input_axis_separators", .fallback = "None",
             .flags = RX_LIST_ONLY | RX_UNTIL_0_25),
};

static const rx_op ops[] = {
    RX_OP("reshape",
          "The same elements in a new shape, where 0 copies an extent and -1 is worked out.",
          shaped, infer_reshape, RX_HOOKS(.prepare = prepare_reshape, .spell = spell_reshape)),
    RX_OP("flatten", "All the elements along one axis.", flatten, infer_flatten),
    RX_OP("broadcast_to", "Stretches extents of 1, and adds leading axes, to reach a shape.",
          shaped, infer_broadcast_to),
    RX_OP("collapse_sum_to", "Sums down to a shape: the inverse of broadcasting.", collapse_to,
          infer_collapse),
    RX_OP("collapse_sum_like", "Sums down to the shape of another tensor.", collapse_like,
          infer_collapse),
    RX_OP("repeat", "Repeats each element along an axis, or along the flattened tensor.", repeat,
          infer_repeat),
    RX_OP("tile", "Repeats the whole tensor along its last axes.", tile, infer_tile),
    RX_OP("layout_transform", "Moves each element to the position that an index map gives.", layout,
          rx_infer_layout_transform),
};

RX_DEFINE_FAMILY(reshape, "Changing shape", ops);

/* Operators that give a tensor another shape. */
#include "ops/te/te.h"
#include "ops/tensor/rules.h"

enum { X, SHAPE };

void rx_reject_element_count(rx_infer *in, const rx_dim *count, const char *problem,
                             const char *cure) {
    rx_reject(in, SHAPE, RX_E_RESHAPE, "%s has %s elements, %s", rx_label(in, X),
              rx_dim_text(in->cx, rx_simplify(in->cx, count)), problem);
    rx_help(in, "a reshape keeps every element of %s%s", rx_shape_text(in, X), cure);
    const rx_expr *x = rx_operand(in, X);
    if (in->last && x->kind == RX_X_VAR)
        rx_diag_related(in->cx, in->last, x->var->span, "the shape %s comes from here",
                        rx_shape_text(in, X));
}

static const rx_sinfo *infer_reshape(rx_infer *in) {
    rx_context *cx = in->cx;
    const rx_sinfo *x = rx_arg(in, X), *shape = rx_arg(in, SHAPE);
    if (!shape->dims) return rx_result_shaped(in, SHAPE, x->dtype);
    if (!rx_known_dims(x)) return rx_result(in, x->dtype, shape->rank, shape->dims);

    const rx_dim *before = rx_product(in, rx_known_dims(x), x->rank),
                 *after = rx_product(in, shape->dims, shape->rank);
    if (before != after && (before->kind == RX_DIM_FAULT) != (after->kind == RX_DIM_FAULT)) {
        in->failed = !rx_check_dim(cx, rx_param_span(in, SHAPE),
                                   before->kind == RX_DIM_FAULT ? before : after);
    } else if (rx_dims_differ(cx, before, after)) {
        rx_reject_element_count(in, before,
                                rx_format(&cx->scratch, "but the shape %s holds %s",
                                          rx_shape_text(in, SHAPE),
                                          rx_dim_text(cx, rx_simplify(cx, after))),
                                "; write -1 for one extent to have it worked out");
    }
    return rx_result(in, x->dtype, shape->rank, shape->dims);
}

static const rx_sinfo *infer_flatten(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X);
    if (x->rank == 1) return x;
    const rx_dim *length = x->dims || x->rank == 0 ? rx_product(in, x->dims, x->rank) : NULL;
    return rx_result(in, x->dtype, 1, length ? &length : NULL);
}

rx_te_tensor rx_define_reshape(rx_te *te) {
    return rx_reshaped(te, rx_input(te, X), rx_result_shape(te));
}

/* Says whether the shape of `small` has no more axes than that of `large`. */
static bool require_fewer_axes(rx_infer *in, rx_basis basis, int small, int large) {
    int32_t fewer = rx_arg(in, small)->rank, more = rx_arg(in, large)->rank;
    if (more == RX_UNKNOWN_RANK || fewer <= more) return true;
    rx_fault(in, basis, SHAPE, RX_E_OPERAND_RANK,
             "%s has %s and the new shape has %d, but %s cannot %s axes", rx_label(in, X),
             rx_counted(in, rx_arg(in, X)->rank, "axis", "axes"), (int)rx_arg(in, SHAPE)->rank,
             rx_callee_text(in), small == X ? "drop" : "add");
    return false;
}

static void fault_stretch(rx_infer *in, rx_basis basis, const rx_dim *from, const rx_dim *to,
                          const char *rule) {
    rx_fault(in, basis, SHAPE, RX_E_BROADCAST,
             "%s has the shape %s, which cannot become %s: %s meets %s", rx_label(in, X),
             rx_shape_text(in, X), rx_shape_text(in, SHAPE), rx_dim_text(in->cx, from),
             rx_dim_text(in->cx, to));
    rx_help(in, "shapes are lined up from the right, and %s", rule);
    rx_blame(in, X, from);
    rx_blame(in, SHAPE, to);
}

static const rx_sinfo *infer_broadcast_to(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X), *shape = rx_arg(in, SHAPE);
    if (!require_fewer_axes(in, RX_TVM_RULE, X, SHAPE)) return NULL;
    rx_dims dims = rx_known_dims(x);
    for (int32_t back = 1; dims && shape->dims && back <= x->rank; back++) {
        const rx_dim *from = dims[x->rank - back], *to = shape->dims[shape->rank - back];
        if (!rx_dim_is(from, 1) && rx_dims_differ(in->cx, from, to))
            fault_stretch(in, RX_TVM_RULE, from, to, "only an extent of 1 can be stretched");
    }
    return rx_result_shaped(in, SHAPE, x->dtype);
}

static rx_te_tensor define_broadcast_to(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    rx_stage *y = rx_begin_stage(te, "T_broadcast_to", rx_result_shape(te));
    return rx_define(y, rx_broadcast_element(te, x, y->shape, y->at));
}

static const rx_sinfo *infer_collapse(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X), *target = rx_arg(in, SHAPE);
    rx_dims dims = rx_known_dims(x), target_dims = rx_known_dims(target);
    require_fewer_axes(in, RX_BEYOND_TVM, SHAPE, X);
    for (int32_t back = 1; dims && target_dims && back <= x->rank && back <= target->rank; back++) {
        const rx_dim *from = dims[x->rank - back], *to = target_dims[target->rank - back];
        if (!rx_dim_is(to, 1) && !rx_dims_equal(in->cx, from, to))
            fault_stretch(in, RX_TVM_RULE, from, to,
                          "each new extent must be 1, or provably the old one");
    }
    if (target->kind == RX_S_SHAPE) return rx_result_shaped(in, SHAPE, x->dtype);
    in->vdevice = target->vdevice;
    return rx_result_like(in, target, x->dtype);
}

/* Sums over each axis that broadcasting would add or stretch. */
static rx_te_tensor define_collapse(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    rx_stage *y = rx_begin_stage(te, rx_name_after(te, x, "_red"), rx_result_shape(te));
    rx_scalar *from = rx_new_indices(te, x->shape.rank);
    for (int32_t i = 0, own = y->shape.rank - x->shape.rank; i < x->shape.rank; i++, own++) {
        bool stays = own >= 0 && rx_dims_equal(te->kb.cx, x->shape.dims[i], y->shape.dims[own]);
        from[i] = stays ? y->at[own]
                        : rx_reduce_axis(y, rx_numbered_name(te->kb.cx, "k", "", (uint32_t)i)->text,
                                         x->shape.dims[i]);
    }
    return rx_reduce(y, RX_DIM_ADD, rx_element(te, x, from));
}

static const rx_dim *repeated(rx_infer *in, const rx_dim *extent, int64_t times) {
    return rx_simplify(in->cx, rx_mul(in, extent, rx_lit(in, times)));
}

static const rx_sinfo *infer_repeat(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X);
    int64_t times = rx_int(in, "repeats");
    if (!rx_require_axis(in, RX_TVM_RULE, "axis", x->rank) ||
        !rx_require_at_least(in, RX_BEYOND_TVM, "repeats", 0))
        return NULL;
    if (!rx_is_set(in, "axis")) {
        const rx_dim *length =
            x->dims ? repeated(in, rx_product(in, x->dims, x->rank), times) : NULL;
        return rx_result(in, x->dtype, 1, length ? &length : NULL);
    }
    if (!x->dims) return times == 1 ? x : rx_result(in, x->dtype, x->rank, NULL);
    const rx_dim **dims = rx_copy_dims(in, x);
    int32_t axis = rx_axis(in, "axis", x->rank);
    dims[axis] = repeated(in, dims[axis], times);
    return rx_result(in, x->dtype, x->rank, dims);
}

static rx_te_tensor define_repeat(rx_te *te) {
    rx_infer *in = te->in;
    rx_te_tensor x = rx_input(te, X);
    if (!rx_is_set(in, "axis"))
        x = rx_reshaped(te, x, rx_vector_shape(te, rx_product(in, x->shape.dims, x->shape.rank)));
    int32_t rank = x->shape.rank, axis = rx_axis(in, "axis", rank);
    int64_t times = rx_int(in, "repeats");
    rx_stage *y = rx_begin_stage(te, "T_repeat", rx_result_shape(te));
    rx_scalar from = times ? rx_quotient(te, y->at[axis], rx_index(te, times)) : y->at[axis];
    return rx_define(y, rx_element(te, x, rx_indices_with(te, y->at, rank, axis, from)));
}

static const rx_sinfo *infer_tile(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X);
    if (!rx_require_at_least(in, RX_BEYOND_TVM, "repeats", 0) || x->rank == RX_UNKNOWN_RANK)
        return rx_result(in, x->dtype, RX_UNKNOWN_RANK, NULL);
    int32_t count = (int32_t)rx_attr_of(in, "repeats")->count,
            rank = count > x->rank ? count : x->rank;
    const rx_dim **dims = x->dims ? rx_new_dims(in, rank) : NULL;
    bool changes = rank > x->rank;
    for (int32_t back = 1; back <= rank; back++) {
        int64_t times = back <= count ? rx_int_at(in, "repeats", (uint32_t)(count - back)) : 1;
        changes |= times != 1;
        if (!dims) continue;
        const rx_dim *extent = back <= x->rank ? x->dims[x->rank - back] : rx_lit(in, 1);
        dims[rank - back] = back <= count ? repeated(in, extent, times) : extent;
    }
    return dims || changes ? rx_result(in, x->dtype, rank, dims) : x;
}

static rx_te_tensor define_tile(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    rx_stage *y = rx_begin_stage(te, "T_tile", rx_result_shape(te));
    const rx_scalar *at = y->at + y->shape.rank - x->shape.rank;
    rx_scalar *from = rx_new_indices(te, x->shape.rank);
    for (int32_t i = 0; i < x->shape.rank; i++)
        from[i] =
            rx_dim_is(x->shape.dims[i], 0) ? at[i] : rx_modulo(te, at[i], rx_extent(te, x, i));
    return rx_define(y, rx_element(te, x, from));
}

static const rx_param shaped[] = {RX_UNNAMED("x"), RX_PARAM(SHAPE, "shape")};
static const rx_param flatten[] = {RX_UNNAMED("x")};
static const rx_param collapse_to[] = {RX_TENSOR("data"), RX_PARAM(SHAPE, "shape")};
static const rx_param collapse_like[] = {RX_TENSOR("data"), RX_TENSOR("collapse_target")};
static const rx_param repeat[] = {RX_TENSOR("data"), RX_PARAM(INT, "repeats"),
                                  RX_OPTIONAL(INT, "axis", "None")};
static const rx_param tile[] = {RX_TENSOR("data"), RX_PARAM(INTS, "repeats")};
static const rx_param layout[] = {
    RX_UNNAMED("x"),
    RX_PARAM(CUSTOM, "index_map", .words = "lambda or T.index_map"),
    RX_PARAM(CUSTOM, "pad_value", .fallback = "None", .words = "number"),
    RX_PARAM(INTS, "axis_separators", .fallback = "None", .flags = RX_LIST_ONLY | RX_UNTIL_0_25),
    RX_PARAM(INTS, "input_axis_separators", .fallback = "None",
             .flags = RX_LIST_ONLY | RX_UNTIL_0_25),
};

static const rx_op ops[] = {
    RX_OP("reshape",
          "The same elements in a new shape, where 0 copies an extent and -1 is worked out.",
          shaped, infer_reshape, .python = &rx_reshape_form, .fusion = RX_FUSION_INJECTIVE,
          .traits = RX_ALIASES, .sharding = RX_SHARDING_RESHAPED, .define = rx_define_reshape),
    RX_OP("flatten", "All the elements along one axis.", flatten, infer_flatten,
          .fusion = RX_FUSION_INJECTIVE, .traits = RX_ALIASES, .define = rx_define_reshape,
          .kernel = "reshape"),
    RX_OP("broadcast_to", "Stretches extents of 1, and adds leading axes, to reach a shape.",
          shaped, infer_broadcast_to, .fusion = RX_FUSION_BROADCAST, .define = define_broadcast_to),
    RX_OP("collapse_sum_to", "Sums down to a shape: the inverse of broadcasting.", collapse_to,
          infer_collapse, .fusion = RX_FUSION_REDUCTION, .define = define_collapse,
          .kernel = "collapse_sum"),
    RX_OP("collapse_sum_like", "Sums down to the shape of another tensor.", collapse_like,
          infer_collapse, .fusion = RX_FUSION_REDUCTION, .define = define_collapse,
          .kernel = "collapse_sum"),
    RX_OP("repeat", "Repeats each element along an axis, or along the flattened tensor.", repeat,
          infer_repeat, .fusion = RX_FUSION_INJECTIVE, .define = define_repeat),
    RX_OP("tile", "Repeats the whole tensor along its last axes.", tile, infer_tile,
          .fusion = RX_FUSION_INJECTIVE, .define = define_tile),
    RX_OP("layout_transform", "Moves each element to the position that an index map gives.", layout,
          rx_infer_layout_transform, .python = &rx_layout_transform_form,
          .fusion = RX_FUSION_INJECTIVE, .define = rx_define_layout_transform,
          .kernel = "te_layout_transform", .form = RX_FORM_OF_OUR_OWN),
};

RX_DEFINE_FAMILY(reshape, "Changing shape", ops);

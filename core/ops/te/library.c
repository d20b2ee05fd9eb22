/* Stages that many definitions share. */
#include "ops/te/te.h"

rx_te_tensor rx_map_elements(rx_te *te, const char *name, rx_te_tensor x,
                             rx_unary_formula formula) {
    rx_stage *y = rx_begin_stage(te, name, x->shape);
    return rx_define(y, formula(te, rx_element(te, x, y->at)));
}

static rx_te_shape broadcast_shape(rx_te *te, rx_te_shape a, rx_te_shape b) {
    int32_t rank = a.rank > b.rank ? a.rank : b.rank;
    const rx_dim **dims = rx_new_dims(te->in, rank);
    for (int32_t back = 1; back <= rank; back++) {
        bool takes_b = back > a.rank || (back <= b.rank && rx_dim_is(a.dims[a.rank - back], 1));
        dims[rank - back] = takes_b ? b.dims[b.rank - back] : a.dims[a.rank - back];
    }
    return (rx_te_shape){rank, dims};
}

rx_te_tensor rx_zip_elements(rx_te *te, const char *name, rx_te_tensor a, rx_te_tensor b,
                             rx_binary_formula formula) {
    rx_stage *y = rx_begin_stage(te, name, broadcast_shape(te, a->shape, b->shape));
    rx_scalar left = rx_broadcast_element(te, a, y->shape, y->at);
    return rx_define(y, formula(te, left, rx_broadcast_element(te, b, y->shape, y->at)));
}

rx_te_tensor rx_applied(rx_te *te, rx_intrinsic function, rx_te_tensor x) {
    rx_stage *y = rx_begin_stage(te, "compute", x->shape);
    return rx_define(y, rx_math(te, function, rx_element(te, x, y->at)));
}

rx_te_tensor rx_converted(rx_te *te, rx_te_tensor x, rx_dtype dtype) {
    rx_stage *y = rx_begin_stage(te, "compute", x->shape);
    return rx_define(y, rx_cast(te, dtype, rx_element(te, x, y->at)));
}

static bool is_empty(rx_te_shape shape) {
    for (int32_t i = 0; i < shape.rank; i++)
        if (rx_dim_is(shape.dims[i], 0)) return true;
    return false;
}

rx_te_tensor rx_reshaped(rx_te *te, rx_te_tensor x, rx_te_shape shape) {
    rx_stage *y = rx_begin_stage(te, "T_reshape", shape);
    if (is_empty(shape)) return rx_define(y, rx_number(te, 0, x->dtype));
    return rx_define(y, rx_element(te, x, rx_unravel(te, x->shape, rx_ravel(te, shape, y->at))));
}

rx_margin *rx_new_margins(rx_te *te, int32_t rank) {
    rx_margin *margins = RX_NEW_ARRAY(&te->kb.cx->scratch, rx_margin, (size_t)rank);
    for (int32_t i = 0; i < rank; i++) margins[i].before = margins[i].after = rx_lit(te->in, 0);
    return margins;
}

rx_te_shape rx_padded_shape(rx_te *te, rx_te_shape shape, const rx_margin *margins) {
    rx_infer *in = te->in;
    const rx_dim **dims = rx_new_dims(in, shape.rank);
    for (int32_t i = 0; i < shape.rank; i++)
        dims[i] = rx_simplify(
            in->cx, rx_add(in, rx_add(in, shape.dims[i], margins[i].before), margins[i].after));
    return (rx_te_shape){shape.rank, dims};
}

rx_te_tensor rx_padded(rx_te *te, const char *name, rx_te_tensor x, const rx_margin *margins,
                       rx_scalar fill) {
    rx_stage *y = rx_begin_stage(te, name, rx_padded_shape(te, x->shape, margins));
    rx_scalar *from = rx_new_indices(te, x->shape.rank), is_inside = rx_number(te, 1, RX_BOOL);
    for (int32_t i = 0; i < x->shape.rank; i++) {
        rx_scalar start = rx_scalar_of(te, margins[i].before);
        from[i] = rx_minus(te, y->at[i], start);
        if (rx_dim_is(margins[i].before, 0) && rx_dim_is(margins[i].after, 0)) continue;
        is_inside = rx_both(te, is_inside, rx_at_most(te, start, y->at[i]));
        is_inside =
            rx_both(te, is_inside, rx_below(te, y->at[i], rx_plus(te, rx_extent(te, x, i), start)));
    }
    return rx_define(y, rx_guarded(te, is_inside, rx_element(te, x, from), fill));
}

rx_te_tensor rx_transposed(rx_te *te, rx_te_tensor x, const int32_t *order) {
    int32_t rank = x->shape.rank;
    const rx_dim **dims = rx_new_dims(te->in, rank);
    for (int32_t i = 0; i < rank; i++) dims[i] = x->shape.dims[order[i]];
    rx_stage *y = rx_begin_stage(te, "T_transpose", (rx_te_shape){rank, dims});
    rx_scalar *from = rx_new_indices(te, rank);
    for (int32_t i = 0; i < rank; i++) from[order[i]] = y->at[i];
    return rx_define(y, rx_element(te, x, from));
}

/* By halves, so that thousands of pieces make no tall expression. */
static rx_scalar choose_piece(rx_te *te, rx_scalar index, const rx_scalar *starts,
                              const rx_scalar *values, uint32_t first, uint32_t end) {
    if (end - first == 1) return values[first];
    uint32_t middle = first + (end - first) / 2;
    rx_scalar lower = choose_piece(te, index, starts, values, first, middle);
    rx_scalar upper = choose_piece(te, index, starts, values, middle, end);
    return rx_guarded(te, rx_below(te, index, starts ? starts[middle] : rx_index(te, middle)),
                      lower, upper);
}

rx_scalar rx_piecewise(rx_te *te, rx_scalar index, const rx_scalar *starts_or_null,
                       const rx_scalar *values, uint32_t count) {
    return choose_piece(te, index, starts_or_null, values, 0, count);
}

rx_scalar rx_extent_at(rx_te *te, rx_te_shape shape, rx_scalar axis) {
    if (shape.rank == 0) return rx_index(te, 0);
    rx_scalar *extents = rx_new_indices(te, shape.rank);
    for (int32_t i = 0; i < shape.rank; i++) extents[i] = rx_scalar_of(te, shape.dims[i]);
    return rx_piecewise(te, axis, NULL, extents, (uint32_t)shape.rank);
}

rx_scalar rx_from_start(rx_te *te, rx_scalar index, rx_scalar extent) {
    index = rx_cast(te, RX_INT64, index);
    return rx_select(te, rx_below(te, index, rx_index(te, 0)), rx_plus(te, index, extent), index);
}

const bool *rx_listed_axes(rx_te *te, const rx_attr *axes, int32_t rank) {
    bool *is_listed = rx_alloc(&te->kb.cx->scratch, (size_t)rank * sizeof(bool));
    for (int32_t i = 0; i < rank; i++) is_listed[i] = axes->kind == RX_A_NONE;
    if (axes->kind == RX_A_INT) is_listed[rx_from_front(axes->integer, rank)] = true;
    for (uint32_t i = 0; i < axes->count; i++)
        is_listed[rx_from_front(axes->items[i].integer, rank)] = true;
    return is_listed;
}

rx_reduction rx_reduction_of(rx_te *te, const rx_attr *axes, int32_t rank, bool keeps_axes) {
    return (rx_reduction){rx_listed_axes(te, axes, rank), keeps_axes};
}

const rx_dim *rx_reduced_count(rx_te *te, rx_te_shape shape, rx_reduction over) {
    const rx_dim *count = rx_lit(te->in, 1);
    for (int32_t i = 0; i < shape.rank; i++)
        if (over.is_reduced[i]) count = rx_mul(te->in, count, shape.dims[i]);
    return count;
}

rx_stage *rx_begin_reduction(rx_te *te, const char *name, rx_te_shape shape, rx_reduction over,
                             const rx_scalar **from) {
    const rx_dim **dims = rx_new_dims(te->in, shape.rank);
    int32_t rank = 0;
    for (int32_t i = 0; i < shape.rank; i++) {
        if (!over.is_reduced[i] || over.keeps_axes)
            dims[rank++] = over.is_reduced[i] ? rx_lit(te->in, 1) : shape.dims[i];
    }
    rx_stage *stage = rx_begin_stage(te, name, (rx_te_shape){rank, dims});
    rx_scalar *indices = rx_new_indices(te, shape.rank);
    for (int32_t i = 0, next = 0; i < shape.rank; i++) {
        indices[i] =
            over.is_reduced[i]
                ? rx_reduce_axis(stage, rx_numbered_name(te->kb.cx, "k", "", (uint32_t)i)->text,
                                 shape.dims[i])
                : stage->at[next];
        next += !over.is_reduced[i] || over.keeps_axes;
    }
    *from = indices;
    return stage;
}

rx_te_tensor rx_reduced(rx_te *te, rx_dim_kind op, rx_te_tensor x, rx_reduction over) {
    const rx_scalar *from;
    rx_stage *y = rx_begin_reduction(te, rx_name_after(te, x, "_red"), x->shape, over, &from);
    return rx_reduce(y, op, rx_element(te, x, from));
}

rx_te_tensor rx_averaged(rx_te *te, rx_te_tensor x, rx_reduction over) {
    rx_te_tensor sum = rx_reduced(te, RX_DIM_ADD, x, over);
    rx_stage *y = rx_begin_stage(te, "T_divide", sum->shape);
    rx_scalar count = rx_scalar_of(te, rx_reduced_count(te, x->shape, over));
    return rx_define(y, rx_cast(te, x->dtype, rx_over(te, rx_element(te, sum, y->at), count)));
}

rx_scalar *rx_kept_indices(rx_te *te, const rx_scalar *indices, int32_t rank, rx_reduction over) {
    rx_scalar *kept = rx_new_indices(te, rank);
    for (int32_t i = 0, next = 0; i < rank; i++)
        if (!over.is_reduced[i]) kept[next++] = indices[i];
    return kept;
}

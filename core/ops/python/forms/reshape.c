/* `R.reshape`, whose written shape may hold 0 and -1. */
#include "ops/python/form.h"
#include "ops/tensor/rules.h"

enum { X, SHAPE };

static const rx_dim *copied_extent(rx_infer *in, int32_t axis) {
    const rx_sinfo *x = rx_arg(in, X);
    if (axis < x->rank) return rx_known_dims(x)[axis];
    rx_reject(in, SHAPE, RX_E_RESHAPE, "a 0 copies the same axis of %s, which has no axis %d",
              rx_label(in, X), (int)axis);
    return rx_lit(in, 0);
}

/* Replaces each 0 by the same axis of `x`, and one -1 by what is left. */
static void complete_reshape(rx_python_call *py) {
    rx_infer *in = &py->in;
    if (rx_operand(in, SHAPE)->kind != RX_X_SHAPE) return;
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
    if (in->failed || (free_axis < 0 && !has_zero)) return;
    if (!rx_known_dims(x)) {
        /* Beside an omitted constant, a 0 is one that TVM has resolved already. */
        if (free_axis >= 0 || !rx_expr_is_omitted(rx_operand(in, X)))
            rx_reject(in, SHAPE, RX_E_SHAPE_NEEDED,
                      "a %d in the new shape is worked out from the shape of %s, which is unknown",
                      free_axis >= 0 ? -1 : 0, rx_label(in, X));
        rx_help(in, "name its dimensions with `R.match_cast`, or write the new shape in full");
        return;
    }
    const rx_dim **dims = rx_copy_dims(in, shape), *rest = rx_lit(in, 1);
    for (int32_t i = 0; i < shape->rank; i++) {
        if (rx_dim_is(dims[i], 0)) dims[i] = copied_extent(in, i);
        if (i != free_axis && !rx_dim_is(dims[i], 0)) rest = rx_mul(in, rest, dims[i]);
    }
    const rx_dim *count = rx_product(in, rx_known_dims(x), x->rank);
    if (free_axis >= 0) {
        dims[free_axis] = rx_simplify(in->cx, rx_floordiv(in, count, rest));
        if (rx_dims_differ(in->cx, count, rx_product(in, dims, shape->rank)))
            rx_reject_element_count(in, count,
                                    rx_format(&in->cx->scratch, "which is not a multiple of %s",
                                              rx_dim_text(in->cx, rest)),
                                    "");
    }
    rx_set_operand(py, SHAPE,
                   rx_expr_shape(in->cx, rx_operand(in, SHAPE)->span, dims, (uint32_t)shape->rank));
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
        rx_attr *items = rx_alloc_array(&cx->scratch, (size_t)shape->rank, sizeof *items);
        for (int32_t i = 0; i < shape->rank; i++)
            items[i] = rx_dim_is_int(shape->dims[i])
                           ? rx_attr_int(shape->dims[i]->integer)
                           : (rx_attr){.kind = RX_A_DIM, .dim = shape->dims[i]};
        items[axis].integer = -1;
        out->arguments.items[SHAPE].value =
            (rx_attr){.kind = RX_A_LIST, .count = (uint32_t)shape->rank, .items = items};
    }
}

const rx_python_form rx_reshape_form = {.complete = complete_reshape, .spell = spell_reshape};

/* Pooling. An entry's variant is its number of spatial axes. */
#include "ops/nn/window.h"

enum { DATA };

static const rx_sinfo *infer_pool(rx_infer *in) {
    rx_layout layout, out_layout;
    if (!rx_read_layout(in, "layout", "NC", in->op->variant, &layout) ||
        !rx_read_layout(in, "out_layout", "NC", in->op->variant, &out_layout)) {
        return NULL;
    }
    const rx_dim **dims = rx_canonical_dims(in, DATA, &layout);
    if (!rx_require_strides(in, dims) || !rx_require_at_least(in, RX_BEYOND_TVM, "pool_size", 1)) {
        return NULL;
    }
    bool rounds_up = rx_int(in, "ceil_mode");
    for (uint32_t axis = 0; dims && axis < in->op->variant; axis++) {
        const rx_dim *size = rx_lit(in, rx_int_at(in, "pool_size", axis));
        dims[2 + axis] = rx_window_count(in, axis, dims[2 + axis], size, rounds_up);
    }
    return rx_result_in_layout(in, rx_arg(in, DATA)->dtype, &out_layout, dims);
}

/* Pools in the layout of the data, and then transposes if `out_layout` is another. */
static rx_te_tensor define_in_layout(rx_te *te,
                                     rx_te_tensor (*pool)(rx_te *te, const rx_layout *layout,
                                                          rx_te_shape shape)) {
    rx_layout layout = rx_layout_of(te, "layout", "NC"), out = rx_layout_of(te, "out_layout", "NC");
    if (rx_attr_of(te->in, "layout")->string == rx_attr_of(te->in, "out_layout")->string)
        return rx_is_unsplit(te, &layout, 2) ? pool(te, &layout, rx_result_shape(te)) : NULL;
    if (!rx_is_unsplit(te, &layout, 0) || !rx_is_unsplit(te, &out, 0)) return NULL;
    te->legalization->form = RX_FORM_ONLY_TO_RUN;
    int32_t order[RX_LAYOUT_AXES];
    const rx_dim **dims = rx_new_dims(te->in, layout.rank);
    for (int32_t axis = 0; axis < layout.rank; axis++) {
        order[out.position[axis]] = layout.position[axis];
        dims[layout.position[axis]] = te->result->dims[out.position[axis]];
    }
    return rx_transposed(te, pool(te, &layout, (rx_te_shape){layout.rank, dims}), order);
}

/* Reduces each window by RX_DIM_MAX or RX_DIM_ADD. */
static rx_te_tensor reduce_windows(rx_te *te, const rx_layout *layout, rx_te_shape shape,
                                   rx_dim_kind op) {
    rx_infer *in = te->in;
    rx_te_tensor x = rx_input(te, DATA);
    rx_margin *margins = rx_window_margins(te, layout);
    bool has_margins = false;
    for (uint32_t axis = 0; axis < in->op->variant; axis++) {
        rx_margin *margin = &margins[layout->position[2 + axis]];
        if (rx_int(in, "ceil_mode"))
            margin->after =
                rx_add(in, margin->after, rx_lit(in, rx_int_at(in, "strides", axis) - 1));
        has_margins |= !rx_dim_is(margin->before, 0) || !rx_dim_is(margin->after, 0);
    }
    rx_scalar fill = op == RX_DIM_MAX ? rx_k_lowest(&te->kb, x->dtype) : rx_number(te, 0, x->dtype);
    if (has_margins) x = rx_padded(te, "pad_temp", x, margins, fill);

    rx_stage *y = rx_begin_stage(te, op == RX_DIM_MAX ? "pool_max" : "pool_sum", shape);
    rx_scalar *from = RX_COPY(&in->cx->scratch, y->at, (size_t)shape.rank);
    for (uint32_t axis = 0; axis < in->op->variant; axis++) {
        const rx_dim *size = rx_lit(in, rx_int_at(in, "pool_size", axis));
        rx_scalar *index = &from[layout->position[2 + axis]];
        *index = rx_window_index(
            te, axis, *index,
            rx_reduce_axis(y, rx_numbered_name(te->kb.cx, "rv", "", axis)->text, size));
    }
    return rx_reduce(y, op, rx_element(te, x, from));
}

static rx_te_tensor max_pool(rx_te *te, const rx_layout *layout, rx_te_shape shape) {
    return reduce_windows(te, layout, shape, RX_DIM_MAX);
}

/* How many places of a window count along an axis: those on the data, and with `count_include_pad`
 * those on the stated padding too. */
static rx_scalar counted_places(rx_te *te, uint32_t axis, rx_scalar position,
                                const rx_dim *extent) {
    rx_infer *in = te->in;
    int64_t size = rx_int_at(in, "pool_size", axis), before = rx_int_at(in, "padding", axis);
    int64_t after = rx_int_at(in, "padding", in->op->variant + axis);
    bool counts_padding = rx_int(in, "count_include_pad");
    if (!rx_int(in, "ceil_mode") && (counts_padding || (!before && !after)))
        return rx_index(te, size);

    rx_scalar dilation = rx_index(te, rx_int_at(in, "dilation", axis)), zero = rx_index(te, 0);
    rx_scalar start = rx_minus(te, rx_window_index(te, axis, position, zero), rx_index(te, before));
    rx_scalar limit =
        rx_scalar_of(te, rx_add(in, extent, rx_lit(in, (counts_padding ? after : 0) - 1)));
    rx_scalar last = rx_smaller(te, rx_quotient(te, rx_minus(te, limit, start), dilation),
                                rx_index(te, size - 1));
    rx_scalar minus_first =
        counts_padding ? zero : rx_smaller(te, rx_quotient(te, start, dilation), zero);
    return rx_larger(te, rx_plus(te, rx_plus(te, last, minus_first), rx_index(te, 1)),
                     rx_index(te, 1));
}

static rx_te_tensor divided(rx_stage *y, rx_te_tensor sum, rx_scalar count) {
    rx_te *te = y->te;
    return rx_define(y, rx_cast(te, sum->dtype, rx_over(te, rx_element(te, sum, y->at), count)));
}

static rx_te_tensor average_pool(rx_te *te, const rx_layout *layout, rx_te_shape shape) {
    rx_te_tensor sum = reduce_windows(te, layout, shape, RX_DIM_ADD);
    rx_stage *y = rx_begin_stage(te, "pool_avg", shape);
    rx_scalar count = rx_index(te, 1);
    for (uint32_t axis = 0; axis < te->in->op->variant; axis++) {
        int32_t position = layout->position[2 + axis];
        count = rx_times(
            te, count,
            counted_places(te, axis, y->at[position], rx_arg(te->in, DATA)->dims[position]));
    }
    return divided(y, sum, count);
}

static rx_te_tensor define_max(rx_te *te) { return define_in_layout(te, max_pool); }

static rx_te_tensor define_average(rx_te *te) { return define_in_layout(te, average_pool); }

static const rx_sinfo *infer_adaptive_pool(rx_infer *in) {
    rx_layout layout, out_layout;
    if (!rx_read_layout(in, "layout", "NC", in->op->variant, &layout) ||
        !rx_read_layout(in, "out_layout", "NC", in->op->variant, &out_layout)) {
        return NULL;
    }
    const rx_sinfo *data = rx_arg(in, DATA);
    const rx_dim **dims = rx_canonical_dims(in, DATA, &layout);
    if (data->shape_var && !rx_is_set(in, "output_size") &&
        rx_attr_of(in, "layout")->string == rx_attr_of(in, "out_layout")->string) {
        return data;
    }
    for (uint32_t axis = 0; dims && rx_is_set(in, "output_size") && axis < in->op->variant;
         axis++) {
        dims[2 + axis] = rx_lit(in, rx_int_at(in, "output_size", axis));
    }
    return rx_result_in_layout(in, data->dtype, &out_layout, dims);
}

typedef struct {
    rx_scalar start, length;
    const rx_dim *longest; /* no window of the axis is longer */
    bool varies;
} adaptive_window;

/* Window `i` of `count` runs from floor(i * extent / count) to ceil((i + 1) * extent / count). */
static adaptive_window window_at(rx_te *te, rx_scalar i, const rx_dim *extent,
                                 const rx_dim *count) {
    rx_infer *in = te->in;
    const rx_dim *one = rx_lit(in, 1);
    if (rx_dim_is(count, 0)) count = one;
    const rx_dim *each =
        extent == count ? one : rx_simplify(in->cx, rx_floordiv(in, extent, count));
    if (rx_dims_equal(in->cx, rx_mul(in, each, count), extent))
        return (adaptive_window){rx_times(te, i, rx_scalar_of(te, each)), rx_scalar_of(te, each),
                                 each, false};
    rx_scalar total = rx_scalar_of(te, extent), parts = rx_scalar_of(te, count);
    rx_scalar start = rx_quotient(te, rx_times(te, i, total), parts);
    rx_scalar room = rx_scalar_of(te, rx_sub(in, rx_add(in, extent, count), one));
    rx_scalar end = rx_quotient(te, rx_plus(te, rx_times(te, i, total), room), parts);
    return (adaptive_window){start, rx_minus(te, end, start), rx_add(in, each, rx_lit(in, 2)),
                             true};
}

static rx_te_tensor adaptive_pool(rx_te *te, const rx_layout *layout, rx_te_shape shape) {
    rx_te_tensor x = rx_input(te, DATA);
    rx_stage *total = rx_begin_stage(te, "adaptive_pool_sum", shape);
    rx_stage *y = rx_begin_stage(te, "adaptive_pool_avg", shape);
    rx_scalar *from = RX_COPY(&te->kb.cx->scratch, total->at, (size_t)shape.rank);
    rx_scalar is_inside = rx_number(te, 1, RX_BOOL), count = rx_index(te, 1);
    for (uint32_t axis = 0; axis < te->in->op->variant; axis++) {
        int32_t p = layout->position[2 + axis];
        adaptive_window window = window_at(te, total->at[p], x->shape.dims[p], shape.dims[p]);
        rx_scalar offset = rx_reduce_axis(total, rx_numbered_name(te->kb.cx, "rv", "", axis)->text,
                                          window.longest);
        from[p] = rx_plus(te, window.start, offset);
        if (window.varies) is_inside = rx_both(te, is_inside, rx_below(te, offset, window.length));
        count =
            rx_times(te, count, window_at(te, y->at[p], x->shape.dims[p], shape.dims[p]).length);
    }
    rx_scalar term = rx_guarded(te, is_inside, rx_element(te, x, from), rx_number(te, 0, x->dtype));
    return divided(y, rx_reduce(total, RX_DIM_ADD, term), count);
}

static rx_te_tensor define_adaptive(rx_te *te) { return define_in_layout(te, adaptive_pool); }

#define POOL(n, counts_padding, layout)                                                            \
    {                                                                                              \
        RX_TENSOR("data"), RX_SIZES("pool_size", n, "1"), RX_SIZES("strides", n, "1"),             \
            RX_PADDING(n), RX_SIZES("dilation", n, "1"), RX_OPTIONAL(BOOL, "ceil_mode", "False"),  \
            RX_OPTIONAL(BOOL, "count_include_pad", counts_padding),                                \
            RX_OPTIONAL(STRING, "layout", #layout), RX_OUT_LAYOUT                                  \
    }
#define ADAPTIVE(n, layout)                                                                        \
    {                                                                                              \
        RX_TENSOR("data"), RX_SIZES("output_size", n, "None"),                                     \
            RX_OPTIONAL(STRING, "layout", #layout), RX_OUT_LAYOUT                                  \
    }

static const rx_param max1d[] = POOL(1, "False", "NCW"), avg1d[] = POOL(1, "True", "NCW");
static const rx_param pool2d[] = POOL(2, "False", "NCHW");
static const rx_param max3d[] = POOL(3, "False", "NCDHW"), avg3d[] = POOL(3, "True", "NCDHW");
static const rx_param adaptive1d[] = ADAPTIVE(1, "NCW"), adaptive2d[] = ADAPTIVE(2, "NCHW");
static const rx_param adaptive3d[] = ADAPTIVE(3, "NCDHW");

#define POOL_OP(name, summary, params, n, definition)                                              \
    RX_OP(name, summary, params, infer_pool, .define = (definition), .variant = (n),               \
          .fusion = RX_FUSION_COMPLEX, .python = &rx_pool_form)

static const rx_op ops[] = {
    POOL_OP("nn.max_pool1d", "The largest value in each window along one spatial axis.", max1d, 1,
            define_max),
    POOL_OP("nn.max_pool2d", "The largest value in each window along two spatial axes.", pool2d, 2,
            define_max),
    POOL_OP("nn.max_pool3d", "The largest value in each window along three spatial axes.", max3d, 3,
            define_max),
    POOL_OP("nn.avg_pool1d", "The mean of each window along one spatial axis.", avg1d, 1,
            define_average),
    POOL_OP("nn.avg_pool2d", "The mean of each window along two spatial axes.", pool2d, 2,
            define_average),
    POOL_OP("nn.avg_pool3d", "The mean of each window along three spatial axes.", avg3d, 3,
            define_average),
    RX_OP("nn.adaptive_avg_pool1d", "Averages one spatial axis down to `output_size`.", adaptive1d,
          infer_adaptive_pool, .variant = 1, .fusion = RX_FUSION_COMPLEX,
          .python = &rx_adaptive_pool_form, .define = define_adaptive, .form = RX_FORM_OF_OUR_OWN),
    RX_OP("nn.adaptive_avg_pool2d", "Averages two spatial axes down to `output_size`.", adaptive2d,
          infer_adaptive_pool, .variant = 2, .fusion = RX_FUSION_COMPLEX,
          .python = &rx_adaptive_pool_form, .define = define_adaptive, .form = RX_FORM_OF_OUR_OWN),
    RX_OP("nn.adaptive_avg_pool3d", "Averages three spatial axes down to `output_size`.",
          adaptive3d, infer_adaptive_pool, .variant = 3, .fusion = RX_FUSION_COMPLEX,
          .python = &rx_adaptive_pool_form, .define = define_adaptive, .form = RX_FORM_OF_OUR_OWN),
};
RX_DEFINE_FAMILY(pooling, "Pooling", ops);

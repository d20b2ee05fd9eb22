/* Convolutions. An entry's variant is its number of spatial axes. */
#include "ops/nn/window.h"

enum { DATA, WEIGHT };

static void check_channels(rx_infer *in, const rx_dim *channels, const rx_dim *per_group,
                           const rx_dim *groups) {
    rx_context *cx = in->cx;
    if (!rx_dims_differ(cx, channels, rx_mul(in, per_group, groups))) return;
    const char *grouping = rx_dim_is(groups, 1) ? ""
                                                : rx_format(&cx->arena, " in each of %s groups",
                                                            rx_dim_text(cx, groups));
    rx_reject(in, WEIGHT, RX_E_CHANNELS, "%s has %s channels but %s expects %s%s",
              rx_label(in, DATA), rx_dim_text(cx, channels), rx_label(in, WEIGHT),
              rx_dim_text(cx, per_group), grouping);
    rx_blame(in, DATA, channels);
    rx_blame(in, WEIGHT, per_group);
}

static void check_output_padding(rx_infer *in, rx_basis basis) {
    for (uint32_t axis = 0; axis < in->op->variant; axis++) {
        int64_t padding = rx_int_at(in, "output_padding", axis),
                stride = rx_int_at(in, "strides", axis);
        if (padding < stride) continue;
        rx_fault(in, basis, rx_param_of(in, "output_padding"), RX_E_ARGUMENT_VALUE,
                 "`output_padding` is %" PRId64 ", but it must be less than the stride, %" PRId64,
                 padding, stride);
    }
}

/* (extent - 1) * stride - padding + dilation * (size - 1) + output_padding + 1 */
static const rx_dim *transposed_extent(rx_infer *in, uint32_t axis, const rx_dim *extent,
                                       const rx_dim *size) {
    const rx_dim *one = rx_lit(in, 1), *stride = rx_lit(in, rx_int_at(in, "strides", axis));
    const rx_dim *dilation = rx_lit(in, rx_int_at(in, "dilation", axis));
    const rx_dim *sum = rx_mul(in, rx_sub(in, extent, one), stride);
    sum = rx_sub(in, sum, rx_total_padding(in, axis));
    sum = rx_add(in, sum, rx_mul(in, dilation, rx_sub(in, size, one)));
    return rx_add(in, rx_add(in, sum, rx_lit(in, rx_int_at(in, "output_padding", axis))), one);
}

static const rx_sinfo *convolve(rx_infer *in, bool transposed) {
    int spatial = in->op->variant;
    rx_layout data_layout, kernel_layout, out_layout;
    if (!rx_require_at_least(in, RX_TVM_RULE, "groups", 1) ||
        !rx_read_layout(in, "data_layout", "NC", spatial, &data_layout) ||
        !rx_read_layout(in, "kernel_layout", transposed ? "IO" : "OI", spatial, &kernel_layout) ||
        !rx_read_layout(in, "out_layout", "NC", spatial, &out_layout)) {
        return NULL;
    }
    const rx_dim **data = rx_canonical_dims(in, DATA, &data_layout);
    rx_dims weight = rx_canonical_dims(in, WEIGHT, &kernel_layout);
    rx_dtype dtype = rx_attr_of(in, "out_dtype")->dtype;
    if (dtype == RX_VOID) dtype = rx_join_dtypes(in, DATA, WEIGHT);
    rx_join_vdevices(in, DATA, WEIGHT);

    /* TVM checks the rest only when it has both shapes. */
    bool is_known = data && weight;
    const rx_dim *groups = rx_lit(in, rx_int(in, "groups"));
    if (is_known) {
        check_channels(in, data[1], weight[!transposed], transposed ? rx_lit(in, 1) : groups);
    }
    if (weight) {
        rx_require_multiple(in, rx_tvm_rule_if(is_known), WEIGHT, weight[0],
                            transposed ? "input channels" : "output channels", groups, "`groups`");
    }
    if (data) rx_require_multiple(in, RX_BEYOND_TVM, DATA, data[1], "channels", groups, "`groups`");
    bool moves = rx_require_strides(in, is_known);
    if (transposed) check_output_padding(in, rx_tvm_rule_if(is_known));
    if (!is_known || !moves) return rx_result_in_layout(in, dtype, &out_layout, NULL);

    data[1] = transposed ? rx_mul(in, weight[1], groups) : weight[0];

    for (uint32_t axis = 0; axis < (uint32_t)spatial; axis++) {
        const rx_dim **extent = &data[2 + axis], *size = weight[2 + axis];
        *extent = transposed ? transposed_extent(in, axis, *extent, size)
                             : rx_window_count(in, axis, *extent, size, false);
    }
    return rx_result_in_layout(in, dtype, &out_layout, data);
}

static const rx_sinfo *infer_convolution(rx_infer *in) { return convolve(in, false); }

static const rx_sinfo *infer_transposed(rx_infer *in) { return convolve(in, true); }

typedef struct {
    rx_te_tensor x, w;
    rx_layout data, kernel, out;
    const rx_dim *groups, *group_inputs, *group_outputs; /* the last two are channels */
} convolution;

static const rx_dim *axis_of(rx_te_shape shape, const rx_layout *layout, int32_t axis) {
    return shape.dims[layout->position[axis]];
}

/* False after declining. */
static bool read_convolution(rx_te *te, const char *kernel_axes, convolution *c) {
    rx_infer *in = te->in;
    c->x = rx_input(te, DATA);
    c->w = rx_input(te, WEIGHT);
    c->data = rx_layout_of(te, "data_layout", "NC");
    c->kernel = rx_layout_of(te, "kernel_layout", kernel_axes);
    c->out = rx_layout_of(te, "out_layout", "NC");
    c->groups = rx_lit(in, rx_int(in, "groups"));
    c->group_inputs = rx_floordiv(in, axis_of(c->x->shape, &c->data, 1), c->groups);
    c->group_outputs = rx_floordiv(in, axis_of(rx_result_shape(te), &c->out, 1), c->groups);
    if (rx_attr_of(in, "data_layout")->string != rx_attr_of(in, "out_layout")->string)
        te->legalization->form = RX_FORM_ONLY_TO_RUN;
    return rx_is_unsplit(te, &c->data, 0) && rx_is_unsplit(te, &c->kernel, 0) &&
           rx_is_unsplit(te, &c->out, 0);
}

/* The input channel that is number `within` in the group of an output channel. */
static rx_scalar input_channel(rx_te *te, const convolution *c, rx_scalar output,
                               rx_scalar within) {
    if (rx_dim_is(c->groups, 1)) return within;
    rx_scalar group = rx_quotient(te, output, rx_scalar_of(te, c->group_outputs));
    return rx_plus(te, rx_times(te, group, rx_scalar_of(te, c->group_inputs)), within);
}

static rx_te_tensor sum_products(rx_stage *y, rx_scalar a, rx_scalar b) {
    rx_te *te = y->te;
    rx_dtype dtype = te->result->dtype;
    return rx_reduce(y, RX_DIM_ADD, rx_times(te, rx_cast(te, dtype, a), rx_cast(te, dtype, b)));
}

/* Sets `offsets` to the channel in the group, then a place in the window for each axis. Their loops
 * nest as the axes of the data do. */
static void add_window_axes(rx_stage *y, const convolution *c, rx_scalar *offsets) {
    static const char *const names[] = {"rc", "ry", "rx", "rz"};
    int32_t axis_at[RX_LAYOUT_AXES] = {0};
    for (int32_t axis = 0; axis < c->data.rank; axis++) axis_at[c->data.position[axis]] = axis;
    for (int32_t position = 1; position < c->data.rank; position++) {
        int32_t i = axis_at[position] - (axis_at[position] > axis_at[0]);
        offsets[i] = rx_reduce_axis(y, names[i],
                                    i ? axis_of(c->w->shape, &c->kernel, i + 1) : c->group_inputs);
    }
}

/* y[n, f, p] = sum over c and r of padded[n, c, p * stride + r * dilation] * w[f, c, r] */
static rx_te_tensor define_convolution(rx_te *te) {
    convolution c;
    if (!read_convolution(te, "OI", &c)) return NULL;
    if (!rx_dim_is(c.groups, 1) && (c.group_inputs->has_symbols || c.group_outputs->has_symbols))
        te->legalization->form = RX_FORM_ONLY_TO_RUN;
    rx_te_tensor padded = rx_padded(te, "pad_temp", c.x, rx_window_margins(te, &c.data),
                                    rx_number(te, 0, c.x->dtype));

    rx_stage *y = rx_begin_stage(te, te->name, rx_result_shape(te));
    rx_scalar weight[RX_LAYOUT_AXES] = {y->at[c.out.position[1]]};
    add_window_axes(y, &c, weight + 1);
    rx_scalar data[RX_LAYOUT_AXES] = {y->at[c.out.position[0]],
                                      input_channel(te, &c, weight[0], weight[1])};
    for (int32_t axis = 2; axis < c.data.rank; axis++)
        data[axis] =
            rx_window_index(te, (uint32_t)axis - 2, y->at[c.out.position[axis]], weight[axis]);
    return sum_products(y, rx_element(te, padded, rx_in_layout(te, &c.data, data)),
                        rx_element(te, c.w, rx_in_layout(te, &c.kernel, weight)));
}

/* The data with stride - 1 zeros between neighbours. */
static rx_te_tensor spread_out(rx_te *te, const convolution *c) {
    rx_infer *in = te->in;
    const rx_dim *one = rx_lit(in, 1);
    rx_te_shape shape = c->x->shape;
    for (uint32_t axis = 0; axis < in->op->variant; axis++) {
        int32_t position = c->data.position[2 + axis];
        const rx_dim *span = rx_mul(in, rx_sub(in, shape.dims[position], one),
                                    rx_lit(in, rx_int_at(in, "strides", axis)));
        shape = rx_shape_with(te, shape, position, rx_simplify(in->cx, rx_add(in, span, one)));
    }
    rx_stage *y = rx_begin_stage(te, "data_dilate", shape);
    rx_scalar *from = RX_COPY(&in->cx->scratch, y->at, (size_t)shape.rank),
              is_data = rx_number(te, 1, RX_BOOL);
    for (uint32_t axis = 0; axis < in->op->variant; axis++) {
        rx_scalar *index = &from[c->data.position[2 + axis]],
                  stride = rx_index(te, rx_int_at(in, "strides", axis));
        is_data =
            rx_both(te, is_data, rx_equals(te, rx_modulo(te, *index, stride), rx_index(te, 0)));
        *index = rx_quotient(te, *index, stride);
    }
    return rx_define(
        y, rx_guarded(te, is_data, rx_element(te, c->x, from), rx_number(te, 0, c->x->dtype)));
}

/* Room for each window that touches the data, less the call's padding. */
static const rx_margin *transposed_margins(rx_te *te, const convolution *c) {
    rx_infer *in = te->in;
    rx_margin *margins = rx_window_margins(te, &c->data);
    for (uint32_t axis = 0; axis < in->op->variant; axis++) {
        rx_margin *margin = &margins[c->data.position[2 + axis]];
        const rx_dim *last =
            rx_sub(in, axis_of(c->w->shape, &c->kernel, 2 + (int32_t)axis), rx_lit(in, 1));
        const rx_dim *reach = rx_mul(in, last, rx_lit(in, rx_int_at(in, "dilation", axis)));
        margin->before = rx_sub(in, reach, margin->before);
        margin->after = rx_add(in, rx_sub(in, reach, margin->after),
                               rx_lit(in, rx_int_at(in, "output_padding", axis)));
    }
    return margins;
}

/* The weights as (output, input, ...), reversed along each spatial axis. */
static rx_te_tensor flipped_weights(rx_te *te, const convolution *c) {
    int32_t rank = c->kernel.rank;
    const rx_dim **dims = rx_new_dims(te->in, rank);
    for (int32_t axis = 0; axis < rank; axis++)
        dims[axis] = axis_of(c->w->shape, &c->kernel, axis < 2 ? 1 - axis : axis);
    dims[1] = axis_of(c->x->shape, &c->data, 1);
    rx_stage *y = rx_begin_stage(te, "kernel_transform", (rx_te_shape){rank, dims});
    rx_scalar from[RX_LAYOUT_AXES] = {y->at[1], y->at[0]};
    for (int32_t axis = 2; axis < rank; axis++)
        from[axis] =
            rx_minus(te, rx_minus(te, rx_scalar_of(te, dims[axis]), rx_index(te, 1)), y->at[axis]);
    return rx_define(y, rx_element(te, c->w, rx_in_layout(te, &c->kernel, from)));
}

static bool is_canonical(const rx_layout *layout) {
    for (int32_t axis = 0; axis < layout->rank; axis++)
        if (layout->position[axis] != axis) return false;
    return true;
}

/* A convolution with a stride of 1 of the spread data by the flipped weights. */
static rx_te_tensor define_transposed(rx_te *te) {
    convolution c;
    if (!read_convolution(te, "IO", &c)) return NULL;
    bool tvm_lowers = is_canonical(&c.data) && is_canonical(&c.kernel);
    rx_te_tensor padded = rx_padded(te, "data_pad", spread_out(te, &c), transposed_margins(te, &c),
                                    rx_number(te, 0, c.x->dtype));
    rx_te_tensor flipped = flipped_weights(te, &c);

    rx_stage *y = rx_begin_stage(te, "compute", rx_result_shape(te));
    rx_scalar output = y->at[c.out.position[1]];
    rx_scalar input = input_channel(te, &c, output, rx_reduce_axis(y, "dc", c.group_inputs));
    if (!rx_dim_is(c.groups, 1)) output = rx_modulo(te, output, rx_scalar_of(te, c.group_outputs));
    rx_scalar data[RX_LAYOUT_AXES] = {y->at[c.out.position[0]], input},
              weight[RX_LAYOUT_AXES] = {output, input};
    for (int32_t axis = 2; axis < c.data.rank; axis++) {
        int64_t dilation = rx_int_at(te->in, "dilation", (uint32_t)axis - 2);
        tvm_lowers &= dilation == 1;
        weight[axis] = rx_reduce_axis(y, rx_numbered_name(te->kb.cx, "d", "", (uint32_t)axis)->text,
                                      flipped->shape.dims[axis]);
        data[axis] = rx_plus(te, y->at[c.out.position[axis]],
                             rx_times(te, weight[axis], rx_index(te, dilation)));
    }
    if (!tvm_lowers) te->legalization->form = RX_FORM_ONLY_TO_RUN;
    return sum_products(y, rx_element(te, padded, rx_in_layout(te, &c.data, data)),
                        rx_element(te, flipped, weight));
}

#define HEAD(n) RX_TENSOR("data"), RX_TENSOR("weight"), RX_SIZES("strides", n, "1"), RX_PADDING(n)
#define TAIL(n, data, kernel)                                                                      \
    RX_SIZES("dilation", n, "1"), RX_OPTIONAL(INT, "groups", "1"),                                 \
        RX_OPTIONAL(STRING, "data_layout", #data), RX_OPTIONAL(STRING, "kernel_layout", #kernel),  \
        RX_OUT_LAYOUT, RX_OPTIONAL(DTYPE, "out_dtype", "None")
#define TRANSPOSED(n) HEAD(n), RX_SIZES("output_padding", n, "0")

static const rx_param conv1d[] = {HEAD(1), TAIL(1, "NCW", "OIW")};
static const rx_param conv2d[] = {HEAD(2), TAIL(2, "NCHW", "OIHW")};
static const rx_param conv3d[] = {HEAD(3), TAIL(3, "NCDHW", "OIDHW")};
static const rx_param transposed1d[] = {TRANSPOSED(1), TAIL(1, "NCW", "IOW")};
static const rx_param transposed2d[] = {TRANSPOSED(2), TAIL(2, "NCHW", "IOHW")};
static const rx_param transposed3d[] = {TRANSPOSED(3), TAIL(3, "NCDHW", "IODHW")};

#define CONVOLUTION(name, summary, params, kind, n)                                                \
    RX_OP(name, summary, params, infer_##kind, .define = define_##kind, .variant = (n),            \
          .fusion = RX_FUSION_COMPLEX, .python = &rx_convolution_form)

static const rx_op ops[] = {
    CONVOLUTION("nn.conv1d", "Convolution along one spatial axis.", conv1d, convolution, 1),
    CONVOLUTION("nn.conv2d", "Convolution along two spatial axes.", conv2d, convolution, 2),
    CONVOLUTION("nn.conv3d", "Convolution along three spatial axes.", conv3d, convolution, 3),
    CONVOLUTION("nn.conv1d_transpose", "Transposed convolution along one spatial axis.",
                transposed1d, transposed, 1),
    CONVOLUTION("nn.conv2d_transpose", "Transposed convolution along two spatial axes.",
                transposed2d, transposed, 2),
    CONVOLUTION("nn.conv3d_transpose", "Transposed convolution along three spatial axes.",
                transposed3d, transposed, 3),
};
RX_DEFINE_FAMILY(convolution, "Convolutions", ops);

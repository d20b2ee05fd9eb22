/* Convolutions. An entry's variant is its number of spatial axes. */
#include "ops/nn/layout.h"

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

#define CONVOLUTION(name, summary, params, rule, n)                                                \
    RX_OP(name, summary, params, rule, .variant = (n), .fusion = RX_FUSION_COMPLEX,                \
          .python = &rx_convolution_form)

static const rx_op ops[] = {
    CONVOLUTION("nn.conv1d", "Convolution along one spatial axis.", conv1d, infer_convolution, 1),
    CONVOLUTION("nn.conv2d", "Convolution along two spatial axes.", conv2d, infer_convolution, 2),
    CONVOLUTION("nn.conv3d", "Convolution along three spatial axes.", conv3d, infer_convolution, 3),
    CONVOLUTION("nn.conv1d_transpose", "Transposed convolution along one spatial axis.",
                transposed1d, infer_transposed, 1),
    CONVOLUTION("nn.conv2d_transpose", "Transposed convolution along two spatial axes.",
                transposed2d, infer_transposed, 2),
    CONVOLUTION("nn.conv3d_transpose", "Transposed convolution along three spatial axes.",
                transposed3d, infer_transposed, 3),
};
RX_DEFINE_FAMILY(convolution, "Convolutions", ops);

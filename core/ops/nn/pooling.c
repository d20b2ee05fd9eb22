/* Pooling. An entry's variant is its number of spatial axes. */
#include "ops/nn/layout.h"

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

#define POOL_OP(name, summary, params, n)                                                          \
    RX_OP(name, summary, params, infer_pool, .variant = (n), .fusion = RX_FUSION_COMPLEX,          \
          .python = &rx_pool_form)

static const rx_op ops[] = {
    POOL_OP("nn.max_pool1d", "The largest value in each window along one spatial axis.", max1d, 1),
    POOL_OP("nn.max_pool2d", "The largest value in each window along two spatial axes.", pool2d, 2),
    POOL_OP("nn.max_pool3d", "The largest value in each window along three spatial axes.", max3d,
            3),
    POOL_OP("nn.avg_pool1d", "The mean of each window along one spatial axis.", avg1d, 1),
    POOL_OP("nn.avg_pool2d", "The mean of each window along two spatial axes.", pool2d, 2),
    POOL_OP("nn.avg_pool3d", "The mean of each window along three spatial axes.", avg3d, 3),
    RX_OP("nn.adaptive_avg_pool1d", "Averages one spatial axis down to `output_size`.", adaptive1d,
          infer_adaptive_pool, .variant = 1, .fusion = RX_FUSION_COMPLEX,
          .python = &rx_adaptive_pool_form),
    RX_OP("nn.adaptive_avg_pool2d", "Averages two spatial axes down to `output_size`.", adaptive2d,
          infer_adaptive_pool, .variant = 2, .fusion = RX_FUSION_COMPLEX,
          .python = &rx_adaptive_pool_form),
    RX_OP("nn.adaptive_avg_pool3d", "Averages three spatial axes down to `output_size`.",
          adaptive3d, infer_adaptive_pool, .variant = 3, .fusion = RX_FUSION_COMPLEX,
          .python = &rx_adaptive_pool_form),
};
RX_DEFINE_FAMILY(pooling, "Pooling", ops);

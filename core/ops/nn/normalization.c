/* Softmax, and the norms. A norm's variant is its number of tensors: the data, then its scales. */
#include "ops/nn/definitions.h"

enum { DATA };

static const rx_sinfo *infer_softmax(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    if (data->rank != RX_UNKNOWN_RANK && rx_require_float(in, DATA)) {
        rx_axis(in, "axis", data->rank);
    }
    return data;
}

/* Unlike most rules, these demand the same dtype and a known rank even where one is unknown. */
static bool check_scale_kinds(rx_infer *in, int32_t rank) {
    for (int scale = DATA + 1; scale < in->op->variant; scale++) {
        if (rx_expr_is_omitted(rx_operand(in, scale))) continue;
        if (!rx_require_same_dtype(in, DATA, scale)) return false;
        if (rx_arg(in, scale)->dtype != rx_arg(in, DATA)->dtype &&
            !rx_expr_is_omitted(rx_operand(in, DATA))) {
            int unknown = rx_arg(in, DATA)->dtype == RX_VOID ? DATA : scale;
            int known = DATA + scale - unknown;
            rx_reject(in, unknown, RX_E_DTYPE_MISMATCH,
                      "%s must be %s like %s, but its dtype is unknown", rx_label(in, unknown),
                      rx_arg_dtype_text(in, known), rx_label(in, known));
            rx_help(in, "state the dtype with `R.match_cast` first");
            return false;
        }
        if (!rx_require_known_rank(in, scale, rank)) return false;
    }
    return true;
}

/* Each scale has the extents of the data's `axes`. Returns whether that is proven of all that are
 * known. TVM stops at the first that it cannot prove, and then forgets the data's shape. */
static bool check_scales(rx_infer *in, const int32_t *axes, int32_t count) {
    if (in->failed || !rx_require_float(in, DATA) || !check_scale_kinds(in, count)) return false;
    bool is_proven = true;
    int model = rx_arg(in, DATA)->dims ? DATA : -1;
    for (int scale = DATA + 1; scale < in->op->variant; scale++) {
        rx_dims dims = rx_arg(in, scale)->dims;
        if (dims && model < 0) model = scale;
        for (int32_t i = 0; dims && i < count; i++) {
            int32_t axis = model == DATA ? axes[i] : i;
            if (rx_dims_equal(in->cx, rx_arg(in, model)->dims[axis], dims[i])) continue;
            rx_require_same_extent(in, rx_tvm_rule_if(is_proven), model, axis, scale, i);
            is_proven = false;
        }
    }
    return is_proven;
}

static const rx_sinfo *infer_layer_norm(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    if (check_scales(in, rx_axes(in, "axes", data->rank), (int32_t)rx_attr_of(in, "axes")->count))
        return data;
    return rx_result(in, data->dtype, data->rank, NULL);
}

static const rx_sinfo *infer_batch_norm(rx_infer *in) {
    enum { MEAN = 3, VARIANCE };
    const rx_sinfo *data = rx_arg(in, DATA);
    int32_t axis = data->rank < 0 ? 0 : rx_axis(in, "axis", data->rank);
    const rx_sinfo *fields[] = {data, rx_arg(in, MEAN), rx_arg(in, VARIANCE)};
    if (!check_scales(in, &axis, 1)) {
        fields[0] = rx_result(in, data->dtype, data->rank, NULL);
        fields[1] = fields[2] = rx_result(in, data->dtype, 1, NULL);
    }
    return rx_sinfo_tuple(in->cx, fields, RX_COUNT(fields));
}

/* For a norm whose scales have one value a channel. Gives the channel axis, or -1. */
static int32_t check_channel_scales(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    const int32_t *axes = rx_axes(in, "axes", data->rank);
    int32_t channel = axes ? rx_axis(in, "channel_axis", data->rank) : -1;
    for (uint32_t i = 0; axes && i < rx_attr_of(in, "axes")->count; i++) {
        if (axes[i] != channel) continue;
        rx_reject(in, rx_param_of(in, "axes"), RX_E_AXIS,
                  "axis %d is the channel axis, so it cannot be among the `axes` to normalize",
                  channel);
    }
    if (!check_scale_kinds(in, 1) || !data->dims || channel < 0) return -1;
    for (int scale = DATA + 1; scale < in->op->variant; scale++) {
        if (rx_arg(in, scale)->dims)
            rx_require_same_extent(in, RX_TVM_RULE, DATA, channel, scale, 0);
    }
    return channel;
}

static const rx_sinfo *infer_group_norm(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    rx_require_ieee_float(in, DATA);
    int32_t channel = check_channel_scales(in);
    int64_t groups = rx_int(in, "num_groups");
    rx_require_at_least(in, rx_tvm_rule_if(groups >= 0 && channel >= 0), "num_groups", 1);
    if (groups && channel >= 0) {
        rx_require_multiple(in, RX_TVM_RULE, DATA, data->dims[channel], "channels",
                            rx_lit(in, groups), "`num_groups`");
    }
    return data;
}

static const rx_sinfo *infer_instance_norm(rx_infer *in) {
    check_channel_scales(in);
    return rx_arg(in, DATA);
}

#define SCALED RX_TENSOR("data"), RX_TENSOR("gamma"), RX_TENSOR("beta")
#define EPSILON RX_OPTIONAL(FLOAT, "epsilon", "1e-05")
#define OPTIONS EPSILON, RX_OPTIONAL(BOOL, "center", "True"), RX_OPTIONAL(BOOL, "scale", "True")
#define CHANNELS RX_PARAM(INT, "channel_axis"), RX_PARAM(INTS, "axes")

static const rx_param softmax[] = {RX_TENSOR("data"), RX_OPTIONAL(INT, "axis", "-1")};
static const rx_param batch_norm[] = {SCALED,
                                      RX_TENSOR("moving_mean"),
                                      RX_TENSOR("moving_var"),
                                      RX_PARAM(INT, "axis"),
                                      OPTIONS,
                                      RX_OPTIONAL(FLOAT, "momentum", "0.1"),
                                      RX_OPTIONAL(BOOL, "training", "True")};
static const rx_param layer_norm[] = {SCALED, RX_PARAM(INTS, "axes"), OPTIONS};
static const rx_param rms_norm[] = {RX_TENSOR("data"), RX_TENSOR("weight"),
                                    RX_OPTIONAL(INTS, "axes", "-1"), EPSILON};
static const rx_param group_norm[] = {SCALED, RX_PARAM(INT, "num_groups"), CHANNELS, OPTIONS};
static const rx_param instance_norm[] = {SCALED, CHANNELS, OPTIONS};

static const rx_op ops[] = {
    RX_OP("nn.softmax", "Turns the values along an axis into probabilities.", softmax,
          infer_softmax, .fusion = RX_FUSION_COMPLEX, .sharding = RX_SHARDING_REDUCED,
          .define = rx_define_softmax),
    RX_OP("nn.log_softmax", "The logarithm of the softmax along an axis.", softmax, infer_softmax,
          .fusion = RX_FUSION_COMPLEX, .define = rx_define_log_softmax),
    RX_OP("nn.batch_norm",
          "Normalizes each channel over the batch; gives the data, the mean and the variance.",
          batch_norm, infer_batch_norm, .variant = 5, .define = rx_define_batch_norm),
    RX_OP("nn.layer_norm", "Normalizes over `axes`, then scales and shifts.", layer_norm,
          infer_layer_norm, .variant = 3, .fusion = RX_FUSION_COMPLEX,
          .define = rx_define_layer_norm),
    RX_OP("nn.rms_norm", "Divides by the root mean square over `axes`, then scales.", rms_norm,
          infer_layer_norm, .variant = 2, .fusion = RX_FUSION_COMPLEX,
          .define = rx_define_rms_norm),
    RX_OP("nn.group_norm", "Normalizes each group of channels, then scales and shifts.", group_norm,
          infer_group_norm, .variant = 3, .fusion = RX_FUSION_COMPLEX,
          .define = rx_define_group_norm),
    RX_OP("nn.instance_norm", "Normalizes each channel of each sample, then scales and shifts.",
          instance_norm, infer_instance_norm, .variant = 3, .fusion = RX_FUSION_COMPLEX,
          .define = rx_define_instance_norm),
};
RX_DEFINE_FAMILY(normalization, "Softmax and normalization", ops);

/* The layers that belong to no larger family, and the entries of attention. */
#include "ops/nn/definitions.h"
#include "ops/tensor/rules.h"

enum { DATA };

static const rx_sinfo *infer_prelu(rx_infer *in) {
    enum { ALPHA = 1 };
    const rx_sinfo *data = rx_arg(in, DATA), *alpha = rx_arg(in, ALPHA);
    if (data->rank == RX_UNKNOWN_RANK || !rx_require_ieee_float(in, DATA)) return data;
    int32_t axis = rx_axis(in, "axis", data->rank);
    /* A single slope serves every channel. */
    if (axis >= 0 && data->dims && alpha->dims && alpha->rank == 1 &&
        rx_dims_differ(in->cx, alpha->dims[0], rx_lit(in, 1))) {
        rx_require_same_extent(in, RX_BEYOND_TVM, DATA, axis, ALPHA, 0);
    }
    return data;
}

static rx_te_tensor define_prelu(rx_te *te) {
    enum { ALPHA = 1 };
    rx_te_tensor x = rx_input(te, DATA), slopes = rx_input(te, ALPHA);
    int32_t axis = rx_axis(te->in, "axis", x->shape.rank);
    if (slopes->shape.rank != 1)
        return rx_decline(te, "%s is not a vector", rx_label(te->in, ALPHA));
    if (rx_dim_is(slopes->shape.dims[0], 1)) {
        rx_stage *each =
            rx_begin_stage(te, "slope_broadcasted", rx_vector_shape(te, x->shape.dims[axis]));
        slopes = rx_define(each, RX_AT(te, slopes, rx_index(te, 0)));
    }
    rx_stage *y = rx_begin_stage(te, "compute", x->shape);
    rx_scalar value = rx_element(te, x, y->at);
    rx_scalar sloped = rx_cast(te, x->dtype, rx_times(te, value, RX_AT(te, slopes, y->at[axis])));
    return rx_define(y,
                     rx_select(te, rx_above(te, value, rx_number(te, 0, x->dtype)), value, sloped));
}

static const rx_sinfo *infer_dropout(rx_infer *in) {
    return rx_result_pair(in, rx_arg(in, DATA), rx_arg(in, DATA));
}

/* As in inference: nothing is dropped. */
static rx_te_tensor define_dropout(rx_te *te) {
    rx_te_tensor x = rx_input(te, DATA);
    rx_output(te, x);
    return rx_define(rx_begin_stage(te, "mask", x->shape), rx_number(te, 1, x->dtype));
}

static const rx_sinfo *infer_pad(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    uint32_t count = rx_attr_of(in, "pad_width")->count;
    if (count % 2 || (data->rank >= 0 && count != 2 * (uint32_t)data->rank)) {
        return rx_reject(in, rx_param_of(in, "pad_width"), RX_E_ARGUMENT_VALUE,
                         "`pad_width` has %s, but it needs two for each axis of %s%s",
                         rx_counted(in, count, "number", "numbers"), rx_label(in, DATA),
                         data->rank < 0 ? ""
                                        : rx_format(&in->cx->arena, ", which has %d", data->rank));
    }
    if (!rx_require_known_rank(in, DATA, (int32_t)count / 2)) return NULL;
    const rx_dim **dims = data->dims ? rx_copy_dims(in, data) : NULL;
    for (uint32_t i = 0; dims && i < count; i += 2) {
        const rx_dim *added = rx_add(in, rx_lit(in, rx_int_at(in, "pad_width", i)),
                                     rx_lit(in, rx_int_at(in, "pad_width", i + 1)));
        dims[i / 2] = rx_add(in, dims[i / 2], added);
    }
    return rx_sinfo_tensor(in->cx, data->dtype, data->rank, dims, NULL);
}

static rx_scalar replicated(rx_te *te, rx_scalar i, rx_scalar extent) {
    return rx_clamp(te, i, rx_index(te, 0), rx_minus(te, extent, rx_index(te, 1)));
}

/* Mirrored at the first and the last element. */
static rx_scalar reflected(rx_te *te, rx_scalar i, rx_scalar extent) {
    return rx_minus(te, rx_times(te, replicated(te, i, extent), rx_index(te, 2)), i);
}

/* The modes that read an element of the data. As in TVM, any other pads with a constant. */
static const struct {
    const char *mode, *kernel;
    rx_binary_formula source;
} pad_modes[] = {
    {"reflect", "reflect_pad", reflected},
    {"replicate", "replicate_pad", replicated},
    {"circular", "circular_pad", rx_modulo},
};

static rx_te_tensor define_pad(rx_te *te) {
    rx_infer *in = te->in;
    rx_te_tensor x = rx_input(te, DATA);
    rx_margin *margins = rx_new_margins(te, x->shape.rank);
    for (uint32_t i = 0; i < (uint32_t)x->shape.rank; i++)
        margins[i] = (rx_margin){rx_lit(in, rx_int_at(in, "pad_width", 2 * i)),
                                 rx_lit(in, rx_int_at(in, "pad_width", 2 * i + 1))};
    size_t mode = 0;
    while (mode < RX_COUNT(pad_modes) && !rx_string_is(in, "pad_mode", pad_modes[mode].mode))
        mode++;
    if (mode == RX_COUNT(pad_modes))
        return rx_padded(te, "PadInput", x, margins, rx_setting(te, "pad_value", x->dtype));

    te->name = pad_modes[mode].kernel;
    rx_stage *y = rx_begin_stage(te, "PadInput", rx_padded_shape(te, x->shape, margins));
    rx_scalar *from = rx_new_indices(te, x->shape.rank);
    for (int32_t i = 0; i < x->shape.rank; i++)
        from[i] = pad_modes[mode].source(
            te, rx_minus(te, y->at[i], rx_scalar_of(te, margins[i].before)), rx_extent(te, x, i));
    return rx_define(y, rx_element(te, x, from));
}

/* (..., c * r * r, h, w) -> (..., c, h * r, w * r) */
static const rx_sinfo *infer_pixel_shuffle(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    if (data->rank == RX_UNKNOWN_RANK) rx_require_known_rank(in, DATA, 3);
    if (!rx_require_at_least(in, RX_TVM_RULE, "upscale_factor", 1) ||
        !rx_require_min_rank(in, DATA, 3))
        return NULL;
    const rx_dim **dims = data->dims ? rx_copy_dims(in, data) : NULL;
    if (dims) {
        const rx_dim *factor = rx_lit(in, rx_int(in, "upscale_factor")),
                     *area = rx_mul(in, factor, factor);
        const rx_dim **image = dims + data->rank - 3;
        rx_require_multiple(in, RX_TVM_RULE, DATA, image[0], "channels", area,
                            "`upscale_factor` squared");
        image[0] = rx_simplify(in->cx, rx_floordiv(in, image[0], area));
        image[1] = rx_mul(in, image[1], factor);
        image[2] = rx_mul(in, image[2], factor);
    }
    return rx_sinfo_tensor(in->cx, data->dtype, data->rank, dims, NULL);
}

/* y[..., c, h * r + i, w * r + j] = x[..., (c * r + i) * r + j, h, w] */
static rx_te_tensor define_pixel_shuffle(rx_te *te) {
    rx_te_tensor x = rx_input(te, DATA);
    rx_stage *y = rx_begin_stage(te, "PixelShuffle", rx_result_shape(te));
    rx_scalar *from = RX_COPY(&te->kb.cx->scratch, y->at, (size_t)y->shape.rank),
              *image = from + y->shape.rank - 3;
    rx_scalar r = rx_index(te, rx_int(te->in, "upscale_factor"));
    for (int axis = 1; axis <= 2; axis++) {
        image[0] = rx_plus(te, rx_times(te, image[0], r), rx_modulo(te, image[axis], r));
        image[axis] = rx_quotient(te, image[axis], r);
    }
    return rx_define(y, rx_element(te, x, from));
}

static const rx_sinfo *infer_batch_flatten(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    if (!rx_require_min_rank(in, DATA, 2) || data->rank == 2) return data;
    if (!data->dims) return rx_result(in, data->dtype, 2, NULL);
    const rx_dim *dims[] = {data->dims[0], rx_product(in, data->dims + 1, data->rank - 1)};
    return rx_result(in, data->dtype, 2, dims);
}

#define ATTENTION_OPTIONS                                                                          \
    RX_PARAM(CUSTOM, "scale", .fallback = "None", .words = "float"),                               \
        RX_OPTIONAL(STRING, "causal_mask", "None"), RX_OPTIONAL(INT, "window_size", "None")

static const rx_param attention[] = {RX_TENSOR("query"), RX_TENSOR("key"), RX_TENSOR("value"),
                                     RX_OPTIONAL(TENSOR, "bias", "None"), ATTENTION_OPTIONS};
static const rx_param packed_attention[] = {RX_TENSOR("queries"),
                                            RX_TENSOR("keys"),
                                            RX_TENSOR("values"),
                                            RX_TENSOR("seqstart_q"),
                                            RX_TENSOR("max_seqlen_q"),
                                            RX_OPTIONAL(TENSOR, "seqstart_k", "None"),
                                            RX_OPTIONAL(TENSOR, "max_seqlen_k", "None"),
                                            ATTENTION_OPTIONS};
static const rx_param prelu[] = {RX_TENSOR("data"), RX_TENSOR("alpha"),
                                 RX_OPTIONAL(INT, "axis", "1")};
static const rx_param dropout[] = {RX_TENSOR("data"), RX_OPTIONAL(FLOAT, "rate", "0.5")};
static const rx_param pad[] = {
    RX_TENSOR("data"), RX_PARAM(INTS, "pad_width", .flags = RX_LIST_ONLY),
    RX_OPTIONAL(STRING, "pad_mode", "\"constant\""), RX_OPTIONAL(FLOAT, "pad_value", "0.0")};
static const rx_param pixel_shuffle[] = {RX_TENSOR("data"), RX_PARAM(INT, "upscale_factor")};
static const rx_param batch_flatten[] = {RX_TENSOR("data")};

static const rx_op ops[] = {
    RX_OP("nn.attention", "Multi-head attention over (batch, sequence, heads, width) tensors.",
          attention, rx_infer_biased_attention, .python = &rx_attention_form,
          .define = rx_define_attention, .form = RX_FORM_OF_OUR_OWN),
    RX_OP("nn.attention_bias", "Multi-head attention with a bias added to the scores.", attention,
          rx_infer_biased_attention, .python = &rx_attention_form, .define = rx_define_attention,
          .form = RX_FORM_OF_OUR_OWN),
    RX_OP("nn.attention_var_len", "Attention over sequences of different lengths, packed in one.",
          packed_attention, rx_infer_attention, .python = &rx_packed_attention_form),
    RX_OP("nn.prelu", "Multiplies negative values by their channel's slope.", prelu, infer_prelu,
          .fusion = RX_FUSION_BROADCAST, .define = define_prelu),
    RX_OP("nn.dropout", "Zeroes values at random; gives the result and the mask.", dropout,
          infer_dropout, .define = define_dropout, .form = RX_FORM_ONLY_TO_RUN),
    RX_OP("nn.pad", "Adds elements before and after each axis.", pad, infer_pad,
          .python = &rx_pad_form, .fusion = RX_FUSION_INJECTIVE, .define = define_pad),
    RX_OP("nn.pixel_shuffle", "Trades channels for height and width.", pixel_shuffle,
          infer_pixel_shuffle, .fusion = RX_FUSION_INJECTIVE, .define = define_pixel_shuffle),
    RX_OP("nn.batch_flatten", "Flattens all axes but the first.", batch_flatten,
          infer_batch_flatten, .fusion = RX_FUSION_INJECTIVE, .define = rx_define_reshape,
          .kernel = "reshape"),
};
RX_DEFINE_FAMILY(layer, "Attention and other layers", ops);

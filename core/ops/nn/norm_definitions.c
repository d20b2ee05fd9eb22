/* The definitions of the norms. As in TVM, only the batch norm heeds `center` and `scale`. */
#include "ops/nn/definitions.h"

enum { DATA, GAMMA, BETA, MOVING_MEAN, MOVING_VARIANCE };

/* Statistics of float16 are kept in float32. */
static rx_scalar widened(rx_te *te, rx_scalar x) {
    return x->dtype == RX_FLOAT16 ? rx_cast(te, RX_FLOAT32, x) : x;
}

static rx_scalar count_of(rx_te *te, rx_te_tensor x, rx_reduction over) {
    return rx_scalar_of(te, rx_reduced_count(te, x->shape, over));
}

static rx_scalar inverse_deviation(rx_te *te, rx_scalar variance) {
    return rx_math(te, RX_I_RSQRT,
                   rx_plus(te, variance, rx_setting(te, "epsilon", variance->dtype)));
}

/* (x - mean) / sqrt(variance + epsilon) * gamma + beta */
static rx_scalar normalized(rx_te *te, rx_scalar x, rx_scalar mean, rx_scalar variance,
                            rx_scalar gamma, rx_scalar beta) {
    rx_scalar standard = rx_times(te, rx_minus(te, x, mean), inverse_deviation(te, variance));
    return rx_plus(te, rx_times(te, rx_cast(te, gamma->dtype, standard), gamma), beta);
}

/* The indices on `axes`, which are those of a scale. */
static const rx_scalar *scale_indices(const rx_stage *y) {
    const rx_attr *axes = rx_attr_of(y->te->in, "axes");
    rx_scalar *indices = rx_new_indices(y->te, (int32_t)axes->count);
    for (uint32_t i = 0; i < axes->count; i++)
        indices[i] = y->at[rx_from_front(axes->items[i].integer, y->shape.rank)];
    return indices;
}

static rx_reduction stated_axes(rx_te *te, rx_te_tensor x) {
    return rx_reduction_of(te, rx_attr_of(te->in, "axes"), x->shape.rank, false);
}

rx_te_tensor rx_define_layer_norm(rx_te *te) {
    rx_te_tensor x = rx_input(te, DATA), gamma = rx_input(te, GAMMA), beta = rx_input(te, BETA);
    rx_reduction over = stated_axes(te, x);
    rx_scalar count = count_of(te, x, over);
    const rx_scalar *from;
    rx_stage *s = rx_begin_reduction(te, rx_name_after(te, x, "_sum"), x->shape, over, &from);
    rx_te_tensor sum = rx_reduce(s, RX_DIM_ADD, widened(te, rx_element(te, x, from)));
    s = rx_begin_stage(te, rx_name_after(te, x, "_mean"), sum->shape);
    rx_te_tensor mean = rx_define(s, rx_over(te, rx_element(te, sum, s->at), count));
    s = rx_begin_reduction(te, rx_name_after(te, x, "_var_sum"), x->shape, over, &from);
    rx_scalar deviation = rx_minus(te, rx_element(te, x, from), rx_element(te, mean, s->at));
    rx_te_tensor squares = rx_reduce(s, RX_DIM_ADD, rx_times(te, deviation, deviation));

    rx_stage *y = rx_begin_stage(te, "T_layer_norm", x->shape);
    const rx_scalar *row = rx_kept_indices(te, y->at, x->shape.rank, over),
                    *column = scale_indices(y);
    return rx_define(y, normalized(te, rx_element(te, x, y->at), rx_element(te, mean, row),
                                   rx_over(te, rx_element(te, squares, row), count),
                                   rx_element(te, gamma, column), rx_element(te, beta, column)));
}

/* x / sqrt(mean(x * x) + epsilon) * weight, in float32 */
rx_te_tensor rx_define_rms_norm(rx_te *te) {
    rx_te_tensor data = rx_input(te, DATA), scale = rx_input(te, GAMMA);
    rx_te_tensor x = rx_converted(te, data, RX_FLOAT32);
    rx_reduction over = stated_axes(te, x);
    rx_te_tensor squares =
        rx_reduced(te, RX_DIM_ADD, rx_zip_elements(te, "T_multiply", x, x, rx_times), over);
    rx_stage *s = rx_begin_stage(te, "rsqrt", squares->shape);
    rx_te_tensor factor = rx_define(
        s,
        inverse_deviation(te, rx_over(te, rx_element(te, squares, s->at), count_of(te, x, over))));
    rx_te_tensor weight = rx_converted(te, scale, RX_FLOAT32);

    rx_stage *y = rx_begin_stage(te, "T_rms_norm", x->shape);
    rx_scalar scaled =
        rx_times(te, rx_element(te, factor, rx_kept_indices(te, y->at, x->shape.rank, over)),
                 rx_element(te, x, y->at));
    return rx_converted(
        te, rx_define(y, rx_times(te, scaled, rx_element(te, weight, scale_indices(y)))),
        data->dtype);
}

/* The sums of the elements and of their squares, in one pass. */
typedef struct {
    rx_te_tensor x, sum, squares;
    rx_reduction over;
} moments;

static moments moments_of(rx_te *te, rx_te_tensor x, rx_reduction over) {
    const rx_scalar *from;
    rx_stage *s = rx_begin_reduction(te, "red_temp", x->shape, over, &from);
    rx_scalar element = widened(te, rx_element(te, x, from)),
              zero = rx_number(te, 0, element->dtype);
    rx_te_tensor sum = rx_accumulator(s, "red_temp_v0", zero),
                 squares = rx_accumulator(s, "red_temp_v1", zero);
    rx_scalar next_sum = rx_plus(te, rx_element(te, sum, s->at), element);
    rx_accumulate(s, (rx_scalar[]){next_sum, rx_plus(te, rx_element(te, squares, s->at),
                                                     rx_times(te, element, element))});
    return (moments){x, sum, squares, over};
}

/* The scales are indexed by the axes from `channel` on. */
static rx_te_tensor normalized_by(rx_te *te, const char *name, moments m, rx_te_tensor gamma,
                                  rx_te_tensor beta, int32_t channel) {
    rx_stage *y = rx_begin_stage(te, name, m.x->shape);
    const rx_scalar *row = rx_kept_indices(te, y->at, y->shape.rank, m.over);
    rx_scalar count = count_of(te, m.x, m.over),
              mean = rx_over(te, rx_element(te, m.sum, row), count);
    rx_scalar variance =
        rx_minus(te, rx_over(te, rx_element(te, m.squares, row), count), rx_times(te, mean, mean));
    return rx_define(y, normalized(te, rx_element(te, m.x, y->at), mean, variance,
                                   rx_element(te, gamma, y->at + channel),
                                   rx_element(te, beta, y->at + channel)));
}

rx_te_tensor rx_define_instance_norm(rx_te *te) {
    rx_te_tensor x = rx_input(te, DATA), gamma = rx_input(te, GAMMA), beta = rx_input(te, BETA);
    if (!rx_dtype_is_real(x->dtype)) return rx_decline(te, "its kernel is for floats");
    return normalized_by(te, "T_instance_norm", moments_of(te, x, stated_axes(te, x)), gamma, beta,
                         rx_axis(te->in, "channel_axis", x->shape.rank));
}

/* The channel axis becomes (group, channel in the group), and the second joins the `axes`. */
rx_te_tensor rx_define_group_norm(rx_te *te) {
    rx_infer *in = te->in;
    rx_te_tensor x = rx_input(te, DATA), gamma = rx_input(te, GAMMA), beta = rx_input(te, BETA);
    int32_t rank = x->shape.rank, channel = rx_axis(in, "channel_axis", rank);
    const rx_dim *groups = rx_lit(in, rx_int(in, "num_groups"));
    const rx_dim *parts[] = {groups, rx_floordiv(in, x->shape.dims[channel], groups)};
    rx_te_shape shape = {rank + 1, rx_splice_dims(in, rx_arg(in, DATA), channel, 1, parts, 2)};
    const bool *is_listed = stated_axes(te, x).is_reduced;
    bool *is_reduced = RX_NEW_ARRAY(&in->cx->scratch, bool, (size_t)rank + 1);
    for (int32_t i = 0; i < rank; i++)
        is_reduced[i < channel ? i : i + 1] = is_listed[i] || i == channel;

    rx_te_tensor grouped = rx_reshaped(te, x, shape);
    if (x->dtype == RX_FLOAT16) grouped = rx_converted(te, grouped, RX_FLOAT32);
    moments m = moments_of(te, grouped, (rx_reduction){is_reduced, false});
    rx_te_shape by_group = {2, shape.dims + channel};
    gamma = rx_reshaped(te, gamma, by_group);
    beta = rx_reshaped(te, beta, by_group);
    return rx_reshaped(te, normalized_by(te, "T_group_norm", m, gamma, beta, channel), x->shape);
}

static rx_te_tensor constant(rx_te *te, double value) {
    return rx_scalar_tensor(te, rx_number(te, value, rx_arg(te->in, DATA)->dtype));
}

static rx_te_tensor minus(rx_te *te, rx_te_tensor a, rx_te_tensor b) {
    return rx_zip_elements(te, "T_subtract", a, b, rx_minus);
}

/* (1 - momentum) * moving + momentum * current */
static rx_te_tensor moved(rx_te *te, rx_te_tensor moving, rx_te_tensor current) {
    double momentum = rx_attr_of(te->in, "momentum")->real;
    rx_te_tensor kept = rx_multiplied(te, constant(te, 1 - momentum), moving);
    return rx_added(te, kept, rx_multiplied(te, constant(te, momentum), current));
}

/* In training it normalizes by the batch's own statistics, and moves the others toward them. */
rx_te_tensor rx_define_batch_norm(rx_te *te) {
    rx_infer *in = te->in;
    rx_te_tensor x = rx_input(te, DATA), gamma = rx_input(te, GAMMA), beta = rx_input(te, BETA);
    rx_te_tensor moving_mean = rx_input(te, MOVING_MEAN),
                 moving_variance = rx_input(te, MOVING_VARIANCE);
    int32_t rank = x->shape.rank, axis = rx_axis(in, "axis", rank);
    bool is_training = rx_int(in, "training"),
         *is_other = RX_NEW_ARRAY(&in->cx->scratch, bool, (size_t)rank);
    const rx_dim **dims = rx_new_dims(in, rank);
    for (int32_t i = 0; i < rank; i++) {
        is_other[i] = i != axis;
        dims[i] = is_other[i] ? rx_lit(in, 1) : x->shape.dims[i];
    }
    rx_te_shape by_channel = {rank, dims};
    rx_reduction batch = {is_other, false};

    rx_te_tensor mean = is_training ? rx_averaged(te, x, batch) : moving_mean,
                 variance = moving_variance;
    rx_te_tensor centre = rx_reshaped(te, mean, by_channel), y = minus(te, x, centre);
    if (is_training) {
        rx_te_tensor deviation = minus(te, x, centre); /* TVM computes it for each use */
        variance = rx_averaged(te, rx_multiplied(te, deviation, minus(te, x, centre)), batch);
    }
    rx_te_tensor spread = rx_added(te, rx_reshaped(te, variance, by_channel),
                                   constant(te, rx_attr_of(in, "epsilon")->real));
    y = rx_zip_elements(te, "T_divide", y, rx_applied(te, RX_I_SQRT, spread), rx_over);
    if (rx_int(in, "scale")) y = rx_multiplied(te, y, rx_reshaped(te, gamma, by_channel));
    if (rx_int(in, "center")) y = rx_added(te, y, rx_reshaped(te, beta, by_channel));
    rx_output(te, y);
    rx_output(te, is_training ? moved(te, moving_mean, mean) : moving_mean);
    return is_training ? moved(te, moving_variance, variance) : moving_variance;
}

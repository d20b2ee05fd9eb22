/* Reductions and scans. */
#include "ops/te/routine.h"
#include "ops/tensor/rules.h"

enum { X };

/* Drops `count` axes, or sets them to 1. `axes` is NULL for all of them, or at an unknown rank. */
static const rx_sinfo *reduce(rx_infer *in, rx_dtype dtype, const int32_t *axes, uint32_t count) {
    const rx_sinfo *x = rx_arg(in, X);
    bool keeps = rx_int(in, "keepdims"), takes_all = !rx_is_set(in, "axis");
    if (takes_all && !keeps) return rx_result(in, dtype, 0, rx_new_dims(in, 0));
    if (x->rank == RX_UNKNOWN_RANK) return rx_result(in, dtype, RX_UNKNOWN_RANK, NULL);
    int32_t rank = keeps ? x->rank : x->rank - (int32_t)count;
    if (!x->dims && !takes_all) return rx_result(in, dtype, rank, rank ? NULL : rx_new_dims(in, 0));

    const rx_dim **dims = rx_new_dims(in, x->rank), *one = keeps ? rx_lit(in, 1) : NULL;
    for (int32_t i = 0; i < x->rank; i++) dims[i] = takes_all ? one : x->dims[i];
    for (uint32_t i = 0; i < count; i++) dims[axes[i]] = one;
    for (int32_t i = 0, kept = 0; i < x->rank; i++)
        if (dims[i]) dims[kept++] = dims[i];
    return rx_result(in, dtype, rank, dims);
}

static const rx_sinfo *infer_reduction(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X);
    const int32_t *axes = rx_is_set(in, "axis") ? rx_axes(in, "axis", x->rank) : NULL;
    return in->diag ? NULL : reduce(in, x->dtype, axes, rx_attr_of(in, "axis")->count);
}

static rx_reduction stated_axes(rx_te *te, rx_te_tensor x) {
    return rx_reduction_of(te, rx_attr_of(te->in, "axis"), x->shape.rank,
                           rx_int(te->in, "keepdims"));
}

/* The entry's variant is the operator that combines two elements. */
static rx_te_tensor define_reduction(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    return rx_reduced(te, te->in->op->variant, x, stated_axes(te, x));
}

static rx_te_tensor define_mean(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    return rx_averaged(te, x, stated_axes(te, x));
}

/* mean((x - mean(x)) ** 2) */
static rx_te_tensor define_variance(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    rx_reduction over = stated_axes(te, x);
    rx_te_tensor centre = rx_averaged(te, x, (rx_reduction){over.is_reduced, .keeps_axes = true});
    rx_te_tensor deviation = rx_zip_elements(te, "T_subtract", x, centre, rx_minus);
    return rx_averaged(te, rx_zip_elements(te, "T_multiply", deviation, deviation, rx_times), over);
}

static rx_scalar square_root(rx_te *te, rx_scalar x) {
    rx_scalar real = rx_dtype_is_real(x->dtype) ? x : rx_cast(te, RX_FLOAT32, x);
    return rx_cast(te, x->dtype, rx_math(te, RX_I_SQRT, real));
}

static rx_te_tensor define_deviation(rx_te *te) {
    return rx_map_elements(te, "compute", define_variance(te), square_root);
}

static const rx_sinfo *infer_median(rx_infer *in) {
    const rx_sinfo *values = infer_reduction(in);
    if (!values || !rx_is_set(in, "axis") || rx_attr_of(in, "axis")->count > 1) return values;
    return rx_result_pair(in, values, rx_result_like(in, values, RX_INT64));
}

static const rx_sinfo *infer_position(rx_infer *in) {
    int32_t rank = rx_arg(in, X)->rank;
    bool has_axis = rx_is_set(in, "axis") && rank != RX_UNKNOWN_RANK;
    int32_t axis = has_axis ? rx_axis(in, "axis", rank) : 0;
    return axis < 0 ? NULL : reduce(in, RX_INT64, &axis, has_axis);
}

/* The entry's variant says when an element beats the best so far. Of equal ones the first wins. */
static rx_te_tensor define_position(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    rx_dim_kind beats = te->in->op->variant;
    const rx_scalar *from;
    rx_stage *search = rx_begin_reduction(te, rx_name_after(te, x, "_red_temp"), x->shape,
                                          stated_axes(te, x), &from);
    rx_scalar worst =
        beats == RX_DIM_GT ? rx_k_lowest(&te->kb, x->dtype) : rx_k_highest(&te->kb, x->dtype);
    rx_te_tensor positions =
        rx_accumulator(search, rx_name_after(te, x, "_red_temp_v0"), rx_index(te, -1));
    rx_te_tensor values = rx_accumulator(search, rx_name_after(te, x, "_red_temp_v1"), worst);
    rx_scalar position = rx_element(te, positions, search->at),
              best = rx_element(te, values, search->at);
    rx_scalar element = rx_element(te, x, from);
    rx_scalar here = rx_is_set(te->in, "axis") ? from[rx_axis(te->in, "axis", x->shape.rank)]
                                               : rx_ravel(te, x->shape, from);
    rx_scalar wins = rx_either(te, rx_below(te, position, rx_index(te, 0)),
                               rx_k_binary(&te->kb, beats, element, best));
    rx_accumulate(search, (rx_scalar[]){rx_select(te, wins, here, position),
                                        rx_select(te, wins, element, best)});

    rx_stage *y = rx_begin_stage(te, rx_name_after(te, x, "_red"), search->shape);
    return rx_define(y, rx_element(te, positions, y->at));
}

static const rx_sinfo *infer_scan(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X);
    rx_dtype dtype = rx_dtype_or(in, "dtype", x->dtype);
    rx_require_axis(in, RX_BEYOND_TVM, "axis", x->rank);
    if (rx_is_set(in, "axis")) return rx_result_like(in, x, dtype);
    const rx_dim *length = x->dims ? rx_product(in, x->dims, x->rank) : NULL;
    return rx_result(in, dtype, 1, length ? &length : NULL);
}

/* y[i] = y[i - 1] + x[i], or with x[i - 1] if it is exclusive. The entry's variant is the operator.
 */
static rx_te_tensor define_scan(rx_te *te) {
    rx_dim_kind op = te->in->op->variant;
    rx_te_tensor x = rx_input(te, X);
    if (!rx_is_set(te->in, "axis") && x->shape.rank != 1)
        x = rx_reshaped(te, x, rx_result_shape(te));
    int32_t rank = x->shape.rank, axis = rx_axis(te->in, "axis", rank);
    rx_te_tensor y = rx_new_tensor(te, "running", te->result->dtype, x->shape);
    rx_begin_routine(te, "scan");
    const rx_scalar *at = rx_begin_grid(te, "i", x->shape);
    const rx_scalar *before =
        rx_indices_with(te, at, rank, axis, rx_minus(te, at[axis], rx_index(te, 1)));
    bool is_exclusive = rx_int(te->in, "exclusive");
    rx_scalar term = rx_cast(te, y->dtype, rx_element(te, x, is_exclusive ? before : at));
    rx_scalar first = is_exclusive ? rx_number(te, op == RX_DIM_MUL, y->dtype) : term;
    rx_scalar next = rx_k_binary(&te->kb, op, rx_element(te, y, before), term);
    rx_assign(te, rx_element(te, y, at),
              rx_guarded(te, rx_equals(te, at[axis], rx_index(te, 0)), first, next));
    rx_end(te);
    rx_end(te);
    return y;
}

static const rx_param axes[] = {RX_UNNAMED("x"), RX_OPTIONAL(INTS, "axis", "None"),
                                RX_OPTIONAL(BOOL, "keepdims", "False")};
static const rx_param one_axis[] = {RX_UNNAMED("x"), RX_OPTIONAL(INT, "axis", "None"),
                                    RX_OPTIONAL(BOOL, "keepdims", "False")};
static const rx_param scan[] = {
    RX_TENSOR("data"), RX_OPTIONAL(INT, "axis", "None"), RX_OPTIONAL(DTYPE, "dtype", "None"),
    RX_PARAM(BOOL, "exclusive", .fallback = "False", .flags = RX_NULLABLE)};

#define REDUCTION(name, summary, ...)                                                              \
    RX_OP(name, summary, axes, infer_reduction, .fusion = RX_FUSION_REDUCTION,                     \
          .sharding = RX_SHARDING_REDUCED, __VA_ARGS__)

static const rx_op ops[] = {
    REDUCTION("sum", "Sum over the axes, or over all of them.", .define = define_reduction,
              .variant = RX_DIM_ADD),
    REDUCTION("prod", "Product over the axes, or over all of them.", .define = define_reduction,
              .variant = RX_DIM_MUL),
    REDUCTION("mean", "Mean over the axes, or over all of them.", .define = define_mean),
    REDUCTION("min", "Smallest element over the axes, or over all of them.",
              .define = define_reduction, .variant = RX_DIM_MIN),
    REDUCTION("max", "Largest element over the axes, or over all of them.",
              .define = define_reduction, .variant = RX_DIM_MAX),
    REDUCTION("std", "Standard deviation over the axes, or over all of them.",
              .define = define_deviation),
    REDUCTION("variance", "Variance over the axes, or over all of them.",
              .define = define_variance),
    RX_OP("median", "Median over the axes; over one axis, a pair of values and int64 positions.",
          axes, infer_median, .define = rx_define_median, .form = RX_FORM_OF_OUR_OWN),
    RX_OP("argmax", "Position of the largest element along an axis, as int64.", one_axis,
          infer_position, .fusion = RX_FUSION_REDUCTION, .define = define_position,
          .variant = RX_DIM_GT),
    RX_OP("argmin", "Position of the smallest element along an axis, as int64.", one_axis,
          infer_position, .fusion = RX_FUSION_REDUCTION, .define = define_position,
          .variant = RX_DIM_LT),
    RX_OP("cumsum", "Running sum along an axis, or along the flattened tensor.", scan, infer_scan,
          .python = &rx_scan_form, .define = define_scan, .form = RX_FORM_OF_OUR_OWN,
          .variant = RX_DIM_ADD),
    RX_OP("cumprod", "Running product along an axis, or along the flattened tensor.", scan,
          infer_scan, .python = &rx_scan_form, .define = define_scan, .form = RX_FORM_OF_OUR_OWN,
          .variant = RX_DIM_MUL),
};

RX_DEFINE_FAMILY(reduce, "Reductions and scans", ops);

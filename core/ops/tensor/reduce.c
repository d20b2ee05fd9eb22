/* Reductions and scans. */
#include "ops/rule.h"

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

static const rx_sinfo *infer_scan(rx_infer *in) {

    const rx_sinfo *x = rx_arg(in, X);
    rx_dtype dtype = rx_dtype_or(in, "dtype", x->dtype);

    rx_require_axis(in, RX_BEYOND_TVM, "axis", x->rank);
    if (rx_is_set(in, "axis")) return rx_result_like(in, x, dtype);
    const rx_dim *length = x->dims ? rx_product(in, x->dims, x->rank) : NULL;
    return rx_result(in, dtype, 1, length ? &length : NULL);
}

static const rx_param axes[] = {RX_UNNAMED("x"), RX_OPTIONAL(INTS, "axis", "None"),
                                RX_OPTIONAL(BOOL, "keepdims", "False")};
static const rx_param one_axis[] = {RX_UNNAMED("x"), RX_OPTIONAL(INT, "axis", "None"),
                                    RX_OPTIONAL(BOOL, "keepdims", "False")};
static const rx_param scan[] = {
    RX_TENSOR("data"), RX_OPTIONAL(INT, "axis", "None"), RX_OPTIONAL(DTYPE, "dtype", "None"),
    RX_PARAM(BOOL, "exclusive", .fallback = "False", .flags = RX_NULLABLE)};

static const rx_op ops[] = {
    RX_OP("sum", "Sum over the axes, or over all of them.", axes, infer_reduction,
          .fusion = RX_FUSION_REDUCTION, .sharding = RX_SHARDING_REDUCED),
    RX_OP("prod", "Product over the axes, or over all of them.", axes, infer_reduction,
          .fusion = RX_FUSION_REDUCTION, .sharding = RX_SHARDING_REDUCED),
    RX_OP("mean", "Mean over the axes, or over all of them.", axes, infer_reduction,
          .fusion = RX_FUSION_REDUCTION, .sharding = RX_SHARDING_REDUCED),
    RX_OP("min", "Smallest element over the axes, or over all of them.", axes, infer_reduction,
          .fusion = RX_FUSION_REDUCTION, .sharding = RX_SHARDING_REDUCED),
    RX_OP("max", "Largest element over the axes, or over all of them.", axes, infer_reduction,
          .fusion = RX_FUSION_REDUCTION, .sharding = RX_SHARDING_REDUCED),
    RX_OP("std", "Standard deviation over the axes, or over all of them.", axes, infer_reduction,
          .fusion = RX_FUSION_REDUCTION, .sharding = RX_SHARDING_REDUCED),
    RX_OP("variance", "Variance over the axes, or over all of them.", axes, infer_reduction,
          .fusion = RX_FUSION_REDUCTION, .sharding = RX_SHARDING_REDUCED),
    RX_OP("median", "Median over the axes; over one axis, a pair of values and int64 positions.",
          axes, infer_median),
    RX_OP("argmax", "Position of the largest element along an axis, as int64.", one_axis,
          infer_position, .fusion = RX_FUSION_REDUCTION),
    RX_OP("argmin", "Position of the smallest element along an axis, as int64.", one_axis,
          infer_position, .fusion = RX_FUSION_REDUCTION),
    RX_OP("cumsum", "Running sum along an axis, or along the flattened tensor.", scan, infer_scan,
          .python = &rx_scan_form),
    RX_OP("cumprod", "Running product along an axis, or along the flattened tensor.", scan,
          infer_scan, .python = &rx_scan_form),
};

RX_DEFINE_FAMILY(reduce, "Reductions and scans", ops);

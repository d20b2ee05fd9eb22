/* Sorting, searching and sampling. */
#include "ops/rule.h"

enum { X };

static const rx_sinfo *infer_sort(rx_infer *in) {
    rx_require_axis(in, RX_BEYOND_TVM, "axis", rx_arg(in, X)->rank);
    return rx_arg(in, X);
}

static const rx_sinfo *infer_argsort(rx_infer *in) {
    const rx_sinfo *x = infer_sort(in);
    return rx_result_like(in, x, rx_dtype_or(in, "dtype", x->dtype));
}

static const rx_sinfo *infer_topk(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X);
    if (!rx_require_axis(in, rx_tvm_rule_if(x->dims), "axis", x->rank)) return NULL;
    const rx_dim **dims = x->dims ? rx_copy_dims(in, x) : NULL;
    int64_t k = rx_int(in, "k");
    if (dims && k > 0) {
        const rx_dim **extent = &dims[rx_axis(in, "axis", x->rank)];
        if (!rx_dim_is_int(*extent) || k < (*extent)->integer) *extent = rx_lit(in, k);
    }
    const rx_sinfo *values = rx_result(in, x->dtype, x->rank, dims);
    const rx_sinfo *indices = rx_result_like(in, values, rx_dtype_or(in, "dtype", x->dtype));
    if (rx_string_is(in, "ret_type", "both")) return rx_result_pair(in, values, indices);
    return rx_string_is(in, "ret_type", "values") ? values : indices;
}

static const rx_sinfo *infer_bucketize(rx_infer *in) {
    enum { BOUNDARIES = 1 };
    rx_require_rank(in, BOUNDARIES, 1);
    const rx_sinfo *x = rx_arg(in, X);
    return rx_result(in, rx_int(in, "out_int32") ? RX_INT32 : RX_INT64, x->rank, x->dims);
}

enum { SORTED = 1, RETURN_INDEX, RETURN_INVERSE, RETURN_COUNTS };

static const rx_sinfo *infer_unique(rx_infer *in) {
    enum { AXIS = RETURN_COUNTS + 1 };
    const rx_sinfo *x = rx_arg(in, X);
    const rx_dim *axis = rx_given(in, AXIS) ? rx_prim_value(in, AXIS) : NULL;
    if (axis && rx_dim_is_int(axis) && x->rank != RX_UNKNOWN_RANK)
        rx_axis_from(in, AXIS, axis->integer, x->rank);
    rx_prim_value(in, SORTED);

    const rx_dim *one = rx_lit(in, 1);
    rx_dims dims = x->rank == 0 ? &one : NULL;
    const rx_sinfo *fields[4] = {rx_result(in, x->dtype, axis && !dims ? x->rank : 1, dims)};
    uint32_t count = 1;
    for (int i = RETURN_INDEX; i <= RETURN_COUNTS; i++) {
        const rx_dim *wanted = rx_prim_value(in, i);
        if (!wanted || !rx_dim_is_int(wanted))
            return rx_reject(in, i, RX_E_ARGUMENT_VALUE,
                             "`%s` decides the type of the result, so it must be True or False",
                             in->op->params[i].name);
        if (wanted->integer) fields[count++] = rx_result(in, RX_INT64, 1, dims);
    }
    return count == 1 ? fields[0] : rx_sinfo_tuple(in->cx, fields, count);
}

static const rx_sinfo *infer_nonzero(rx_infer *in) { return rx_result(in, RX_INT64, 2, NULL); }

static const rx_sinfo *infer_multinomial(rx_infer *in) {
    enum { PROB, SAMPLE, INDICES };
    bool is_ranked = true, has_dims = true;
    for (int i = PROB; i <= INDICES; i++) {
        const rx_sinfo *operand = rx_arg(in, i);
        if (rx_require_known(in, i, operand->dtype != RX_VOID, "dtype") &&
            rx_dtype_kind_of(operand->dtype) != (i == INDICES ? RX_KIND_INT : RX_KIND_FLOAT))
            rx_fault_dtype(in, RX_TVM_RULE, i,
                           i == INDICES ? "a signed integer dtype" : "a float dtype");
        is_ranked &= operand->rank != RX_UNKNOWN_RANK;
        has_dims &= operand->dims != NULL;
    }
    rx_dtype dtype = rx_attr_of(in, "dtype")->dtype;
    if (!is_ranked) return rx_result(in, dtype, RX_UNKNOWN_RANK, NULL);
    for (int i = PROB; i <= INDICES; i++) rx_require_rank(in, i, 2);
    if (in->failed || !has_dims) return rx_result(in, dtype, 2, NULL);

    rx_dims dims = rx_arg(in, SAMPLE)->dims;
    if (!rx_dims_equal(in->cx, dims[0], rx_arg(in, INDICES)->dims[0]))
        rx_fault_extents(in, RX_TVM_RULE, SAMPLE, 0, INDICES, 0);
    for (int i = SAMPLE; i <= INDICES; i++)
        if (!rx_dim_is(rx_arg(in, i)->dims[1], 1))
            rx_reject(in, i, RX_E_SHAPE_MISMATCH, "%s has the shape %s, but %s needs one column",
                      rx_label(in, i), rx_shape_text(in, i), rx_callee_text(in));
    return rx_result(in, dtype, 2, dims);
}

static const rx_param sort[] = {RX_UNNAMED("x"), RX_OPTIONAL(INT, "axis", "-1"),
                                RX_OPTIONAL(BOOL, "descending", "False")};
static const rx_param argsort[] = {
    RX_TENSOR("data"), RX_OPTIONAL(INT, "axis", "-1"), RX_OPTIONAL(BOOL, "descending", "False"),
    RX_PARAM(DTYPE, "dtype", .fallback = "\"int32\"", .flags = RX_NULLABLE)};
static const rx_param topk[] = {
    RX_TENSOR("data"),
    RX_OPTIONAL(INT, "k", "1"),
    RX_OPTIONAL(INT, "axis", "-1"),
    RX_CHOICE("ret_type", "both", RX_REFUSED_AT_ONCE, "both", "values", "indices"),
    RX_OPTIONAL(BOOL, "largest", "True"),
    RX_PARAM(DTYPE, "dtype", .fallback = "\"int32\"", .flags = RX_NULLABLE),
};
static const rx_param bucketize[] = {RX_TENSOR("input_tensor"), RX_TENSOR("boundaries"),
                                     RX_OPTIONAL(BOOL, "out_int32", "False"),
                                     RX_OPTIONAL(BOOL, "right", "False")};
static const rx_param unique[] = {
    RX_UNNAMED("x"),
    RX_NUMBER("sorted", .fallback = "True", .words = "bool"),
    RX_NUMBER("return_index", .fallback = "False", .words = "bool"),
    RX_NUMBER("return_inverse", .fallback = "False", .words = "bool"),
    RX_NUMBER("return_counts", .fallback = "False", .words = "bool"),
    RX_NUMBER("axis", .fallback = "None", .words = "int"),
};
static const rx_param nonzero[] = {RX_UNNAMED("x")};
static const rx_param multinomial[] = {RX_TENSOR("prob"), RX_TENSOR("uniform_sample"),
                                       RX_INDICES("sample_indices"),
                                       RX_OPTIONAL(DTYPE, "dtype", "\"int64\"")};

static const rx_op ops[] = {
    RX_OP("sort", "Sorts along an axis.", sort, infer_sort),
    RX_OP("argsort", "The positions that would sort along an axis.", argsort, infer_argsort),
    RX_OP("topk", "The `k` largest or smallest elements along an axis, their positions, or both.",
          topk, infer_topk, .python = &rx_topk_form),
    RX_OP("bucketize", "The position of each element among sorted boundaries.", bucketize,
          infer_bucketize),
    RX_OP("unique", "The distinct elements, and on request their positions and counts.", unique,
          infer_unique, .python = &rx_unique_form, .traits = RX_SHAPE_FROM_DATA),
    RX_OP("nonzero", "The positions of the elements that are not 0, with a row for each axis.",
          nonzero, infer_nonzero, .traits = RX_SHAPE_FROM_DATA),
    RX_OP("multinomial_from_uniform", "Draws from rows of probabilities, by given uniform samples.",
          multinomial, infer_multinomial),
};

RX_DEFINE_FAMILY(search, "Sorting, searching and sampling", ops);

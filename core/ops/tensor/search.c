/* Sorting, searching and sampling. */
#include "ops/rule.h"

enum { X };

static const rx_sinfo *infer_sort(rx_infer *in) {
    enum { AXIS = 1, DESCENDING, DTYPE };
    const rx_sinfo *x = rx_arg(in, X);
    rx_require_axis(in, true, AXIS, x->rank);
    return in->op->param_count > DTYPE ? rx_result_like(in, x, rx_dtype_or(in, DTYPE, x->dtype))
                                       : x;
}

static const rx_sinfo *infer_topk(rx_infer *in) {
    enum { K = 1, AXIS, RET_TYPE, LARGEST, DTYPE };
    const rx_sinfo *x = rx_arg(in, X);
    if (!rx_require_axis(in, !x->dims, AXIS, x->rank)) return NULL;
    const rx_dim **dims = x->dims ? rx_copy_dims(in, x) : NULL;
    int64_t k = rx_int(in, K);
    if (dims && k > 0) {
        const rx_dim **extent = &dims[rx_axis(in, AXIS, rx_int(in, AXIS), x->rank)];
        if (!rx_dim_is_int(*extent) || k < (*extent)->integer) *extent = rx_lit(in, k);
    }
    const rx_sinfo *values = rx_result(in, x->dtype, x->rank, dims);
    const rx_sinfo *indices = rx_result_like(in, values, rx_dtype_or(in, DTYPE, x->dtype));
    if (rx_string_is(in, RET_TYPE, "both")) return rx_result_pair(in, values, indices);
    return rx_string_is(in, RET_TYPE, "values") ? values : indices;
}

static void prepare_topk(rx_infer *in) {
    enum { K = 1 };
    if (in->args[K].kind != RX_V_EXPR || rx_operand(in, K)->kind != RX_X_CONSTANT) return;
    const rx_tensor *k = rx_operand(in, K)->constant->tensor;
    if (k && k->count == 1 && rx_dtype_has_elements(k->dtype) && rx_dtype_is_integer(k->dtype))
        rx_set_arg(in, K, rx_tensor_item(k, 0));
}

static const rx_sinfo *infer_bucketize(rx_infer *in) {
    enum { BOUNDARIES = 1, OUT_INT32 };
    rx_require_rank(in, BOUNDARIES, 1);
    const rx_sinfo *x = rx_arg(in, X);
    return rx_result(in, rx_int(in, OUT_INT32) ? RX_INT32 : RX_INT64, x->rank, x->dims);
}

enum { SORTED = 1, RETURN_INDEX, RETURN_INVERSE, RETURN_COUNTS };

static const rx_sinfo *infer_unique(rx_infer *in) {
    enum { AXIS = RETURN_COUNTS + 1 };
    const rx_sinfo *x = rx_arg(in, X);
    const rx_dim *axis = rx_given(in, AXIS) ? rx_prim_value(in, AXIS) : NULL;
    if (axis && rx_dim_is_int(axis) && x->rank != RX_UNKNOWN_RANK)
        rx_axis(in, AXIS, axis->integer, x->rank);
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

/* 0.25 holds the flags as int64, and later releases as bool. */
static void spell_unique(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                         rx_call_spelling *out) {
    (void)cx;
    for (int i = SORTED; i <= RETURN_COUNTS && dialect >= RX_TVM_0_26; i++) {
        const rx_dim *flag = call->call.operands[i]->sinfo->value;
        if (rx_dim_is(flag, 0) || rx_dim_is(flag, 1))
            out->arguments.items[i].value = (rx_value){.kind = RX_V_BOOL, .integer = flag->integer};
    }
}

static const rx_sinfo *infer_nonzero(rx_infer *in) { return rx_result(in, RX_INT64, 2, NULL); }

static const rx_sinfo *infer_multinomial(rx_infer *in) {
    enum { PROB, SAMPLE, INDICES, DTYPE };
    bool is_ranked = true, has_dims = true;
    for (int i = PROB; i <= INDICES; i++) {
        const rx_sinfo *operand = rx_arg(in, i);
        if (rx_require_known(in, i, operand->dtype != RX_VOID, "dtype") &&
            rx_dtype_kind_of(operand->dtype) != (i == INDICES ? RX_KIND_INT : RX_KIND_FLOAT))
            rx_fault_dtype(in, false, i, i == INDICES ? "a signed integer dtype" : "a float dtype");
        is_ranked &= operand->rank != RX_UNKNOWN_RANK;
        has_dims &= operand->dims != NULL;
    }
    rx_dtype dtype = in->args[DTYPE].dtype;
    if (!is_ranked) return rx_result(in, dtype, RX_UNKNOWN_RANK, NULL);
    for (int i = PROB; i <= INDICES; i++) rx_require_rank(in, i, 2);
    if (in->failed || !has_dims) return rx_result(in, dtype, 2, NULL);

    rx_dims dims = rx_arg(in, SAMPLE)->dims;
    if (!rx_dims_equal(in->cx, dims[0], rx_arg(in, INDICES)->dims[0]))
        rx_fault_extents(in, false, SAMPLE, 0, INDICES, 0);
    for (int i = SAMPLE; i <= INDICES; i++)
        if (!rx_dim_is(rx_arg(in, i)->dims[1], 1))
            rx_reject(in, i, RX_E_SHAPE_MISMATCH, "%s has the shape %s, but %s needs one column",
                      rx_label(in, i), rx_shape_text(in, i), rx_callee_text(in));
    return rx_result(in, dtype, 2, dims);
}

static const rx_param sort[] = {RX_TENSOR("x"), RX_OPTIONAL(INT, "axis", "-1"),
                                RX_OPTIONAL(BOOL, "descending", "False")};
static const rx_param argsort[] = {
    RX_TENSOR("data"), RX_OPTIONAL(INT, "axis", "-1"), RX_OPTIONAL(BOOL, "descending", "False"),
    RX_PARAM(DTYPE, "dtype", .fallback = "\"int32\"", .flags = RX_NULLABLE)};
static const rx_param topk[] = {
    RX_TENSOR("data"),
    RX_OPTIONAL(INT, "k", "1"),
    RX_OPTIONAL(INT, "axis", "-1"),
    RX_PARAM(STRING, "ret_type", .fallback = "\"both\"", .words = "both values indices"),
    RX_OPTIONAL(BOOL, "largest", "True"),
    RX_PARAM(DTYPE, "dtype", .fallback = "\"int32\"", .flags = RX_NULLABLE),
};
static const rx_param bucketize[] = {RX_TENSOR("input_tensor"), RX_TENSOR("boundaries"),
                                     RX_OPTIONAL(BOOL, "out_int32", "False"),
                                     RX_OPTIONAL(BOOL, "right", "False")};
static const rx_param unique[] = {
    RX_TENSOR("x"),
    RX_PARAM(PRIM, "sorted", .fallback = "True", .words = "bool"),
    RX_PARAM(PRIM, "return_index", .fallback = "False", .words = "bool"),
    RX_PARAM(PRIM, "return_inverse", .fallback = "False", .words = "bool"),
    RX_PARAM(PRIM, "return_counts", .fallback = "False", .words = "bool"),
    RX_PARAM(PRIM, "axis", .fallback = "None", .words = "int"),
};
static const rx_param nonzero[] = {RX_TENSOR("x")};
static const rx_param multinomial[] = {RX_TENSOR("prob"), RX_TENSOR("uniform_sample"),
                                       RX_TENSOR("sample_indices"),
                                       RX_OPTIONAL(DTYPE, "dtype", "\"int64\"")};

static const rx_op ops[] = {
    RX_OP("sort", "Sorts along an axis.", sort, infer_sort),
    RX_OP("argsort", "The positions that would sort along an axis.", argsort, infer_sort),
    RX_OP("topk", "The `k` largest or smallest elements along an axis, their positions, or both.",
          topk, infer_topk, RX_HOOKS(.prepare = prepare_topk)),
    RX_OP("bucketize", "The position of each element among sorted boundaries.", bucketize,
          infer_bucketize),
    RX_OP("unique", "The distinct elements, and on request their positions and counts.", unique,
          infer_unique, RX_HOOKS(.spell = spell_unique)),
    RX_OP("nonzero", "The positions of the elements that are not 0, with a row for each axis.",
          nonzero, infer_nonzero),
    RX_OP("multinomial_from_uniform", "Draws from rows of probabilities, by given uniform samples.",
          multinomial, infer_multinomial),
};

RX_DEFINE_FAMILY(search, "Sorting, searching and sampling", ops);

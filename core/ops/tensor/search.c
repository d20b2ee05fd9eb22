/* Sorting, searching and sampling. */
#include "ops/te/routine.h"
#include "ops/tensor/rules.h"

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

enum { BOUNDARIES = 1 };

static const rx_sinfo *infer_bucketize(rx_infer *in) {
    rx_require_rank(in, BOUNDARIES, 1);
    const rx_sinfo *x = rx_arg(in, X);
    return rx_result(in, rx_int(in, "out_int32") ? RX_INT32 : RX_INT64, x->rank, x->dims);
}

/* A binary search for the number of boundaries below each element, or with `right` not above it. */
static rx_te_tensor define_bucketize(rx_te *te) {
    rx_te_tensor boundaries = rx_input(te, BOUNDARIES), x = rx_input(te, X);
    rx_te_tensor y = rx_new_tensor(te, "buckets", te->result->dtype, x->shape);
    rx_begin_routine(te, "searchsorted");
    const rx_scalar *at = rx_begin_grid(te, "i", x->shape);
    rx_scalar low = rx_variable(te, "low", rx_index(te, 0));
    rx_scalar high = rx_variable(te, "high", rx_extent(te, boundaries, 0));
    rx_begin_while(te, rx_below(te, low, high));
    rx_scalar middle =
        rx_let(te, "middle", rx_quotient(te, rx_plus(te, low, high), rx_index(te, 2)));
    rx_binary_formula is_before = rx_int(te->in, "right") ? rx_at_most : rx_below;
    rx_begin_if(te, is_before(te, RX_AT(te, boundaries, middle), rx_element(te, x, at)));
    rx_assign(te, low, rx_plus(te, middle, rx_index(te, 1)));
    rx_else(te);
    rx_assign(te, high, middle);
    rx_end(te);
    rx_end(te);
    rx_assign(te, rx_element(te, y, at), low);
    rx_end(te);
    rx_end(te);
    return y;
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

static rx_te_tensor define_nonzero_count(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    rx_stage *count = rx_begin_stage(te, "count", rx_vector_shape(te, rx_lit(te->in, 1)));
    rx_scalar *from = rx_new_indices(te, x->shape.rank);
    for (int32_t i = 0; i < x->shape.rank; i++)
        from[i] = rx_reduce_axis(count, "k", x->shape.dims[i]);
    return rx_reduce(count, RX_DIM_ADD,
                     rx_cast(te, RX_INT64, rx_cast(te, RX_BOOL, rx_element(te, x, from))));
}

/* A scalar counts as a vector of one element. */
static rx_te_tensor define_nonzero(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    if (x->shape.rank == 0) x = rx_reshaped(te, x, rx_vector_shape(te, rx_lit(te->in, 1)));
    const rx_dim **dims = rx_new_dims(te->in, 2);
    dims[0] = rx_lit(te->in, x->shape.rank);
    dims[1] = *rx_sizes_from_data(te, "nonzero_count", define_nonzero_count, 1);
    rx_te_tensor y = rx_new_tensor(te, "positions", RX_INT64, (rx_te_shape){2, dims});
    rx_begin_routine(te, "nonzero");
    rx_scalar found = rx_variable(te, "found", rx_index(te, 0));
    const rx_scalar *at = rx_begin_grid(te, "i", x->shape);
    rx_begin_if(te, rx_cast(te, RX_BOOL, rx_element(te, x, at)));
    for (int32_t axis = 0; axis < x->shape.rank; axis++)
        rx_assign(te, RX_AT(te, y, rx_index(te, axis), found), at[axis]);
    rx_increment(te, found);
    rx_end(te);
    rx_end(te);
    rx_end(te);
    return y;
}

enum { PROB, SAMPLE, INDICES };

static const rx_sinfo *infer_multinomial(rx_infer *in) {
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

/* The first class at which the running sum of its row passes the sample, or else the last. */
static rx_te_tensor define_multinomial(rx_te *te) {
    rx_te_tensor prob = rx_input(te, PROB), samples = rx_input(te, SAMPLE),
                 rows = rx_input(te, INDICES);
    rx_stage *draw = rx_begin_stage(te, "draw", samples->shape);
    rx_scalar k = rx_reduce_axis(draw, "k", prob->shape.dims[1]);
    rx_te_tensor sums = rx_accumulator(draw, "sums", rx_number(te, 0, prob->dtype));
    rx_te_tensor passed = rx_accumulator(draw, "passed", rx_index(te, 0));
    rx_scalar sum = rx_plus(te, rx_element(te, sums, draw->at),
                            RX_AT(te, prob, rx_element(te, rows, draw->at), k));
    rx_scalar is_last = rx_equals(te, k, rx_minus(te, rx_extent(te, prob, 1), rx_index(te, 1)));
    rx_scalar stops = rx_either(te, is_last, rx_above(te, sum, rx_element(te, samples, draw->at)));
    rx_scalar is_short = rx_select(te, stops, rx_index(te, 0), rx_index(te, 1));
    rx_accumulate(draw,
                  (rx_scalar[]){sum, rx_plus(te, rx_element(te, passed, draw->at), is_short)});
    return passed;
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
    RX_OP("sort", "Sorts along an axis.", sort, infer_sort, .define = rx_define_sort,
          .form = RX_FORM_ONLY_TO_RUN),
    RX_OP("argsort", "The positions that would sort along an axis.", argsort, infer_argsort,
          .define = rx_define_argsort, .form = RX_FORM_ONLY_TO_RUN),
    RX_OP("topk", "The `k` largest or smallest elements along an axis, their positions, or both.",
          topk, infer_topk, .python = &rx_topk_form, .define = rx_define_topk,
          .form = RX_FORM_ONLY_TO_RUN),
    RX_OP("bucketize", "The position of each element among sorted boundaries.", bucketize,
          infer_bucketize, .define = define_bucketize, .kernel = "searchsorted",
          .form = RX_FORM_OF_OUR_OWN),
    RX_OP("unique", "The distinct elements, and on request their positions and counts.", unique,
          infer_unique, .python = &rx_unique_form, .traits = RX_SHAPE_FROM_DATA,
          .define = rx_define_unique, .form = RX_FORM_ONLY_TO_RUN, .packed = "relax.run.unique"),
    RX_OP("nonzero", "The positions of the elements that are not 0, with a row for each axis.",
          nonzero, infer_nonzero, .traits = RX_SHAPE_FROM_DATA, .define = define_nonzero,
          .form = RX_FORM_ONLY_TO_RUN, .packed = "relax.run.nonzero"),
    RX_OP("multinomial_from_uniform", "Draws from rows of probabilities, by given uniform samples.",
          multinomial, infer_multinomial, .define = define_multinomial,
          .form = RX_FORM_ONLY_TO_RUN),
};

RX_DEFINE_FAMILY(search, "Sorting, searching and sampling", ops);

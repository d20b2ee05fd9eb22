/* New tensors. */
#include <math.h>

#include "ops/te/te.h"
#include "support/bounds.h"

static void require_scalar(rx_infer *in, int param) {
    if (!rx_require_known(in, param, rx_arg(in, param)->rank != RX_UNKNOWN_RANK, "rank")) return;
    if (rx_arg(in, param)->rank != 0)
        rx_reject(in, param, RX_E_OPERAND_RANK, "%s has %s, but %s fills with a scalar",
                  rx_label(in, param), rx_counted(in, rx_arg(in, param)->rank, "axis", "axes"),
                  rx_callee_text(in));
}

static const rx_sinfo *infer_full(rx_infer *in) {
    enum { SHAPE, FILL_VALUE };
    require_scalar(in, FILL_VALUE);
    return rx_result_shaped(in, SHAPE, rx_dtype_or(in, "dtype", rx_arg(in, FILL_VALUE)->dtype));
}

static const rx_sinfo *infer_filled(rx_infer *in) {
    enum { SHAPE };
    if (rx_attr_of(in, "dtype")->dtype == RX_VOID)
        return rx_reject(in, rx_param_of(in, "dtype"), RX_E_ARGUMENT_VALUE,
                         "%s needs a dtype such as \"float32\", and \"void\" is none",
                         rx_callee_text(in));
    return rx_result_shaped(in, SHAPE, rx_attr_of(in, "dtype")->dtype);
}

static const rx_sinfo *infer_like(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, 0);
    return rx_result_like(in, x, rx_dtype_or(in, "dtype", x->dtype));
}

static const rx_sinfo *infer_full_like(rx_infer *in) {
    require_scalar(in, 1);
    return infer_like(in);
}

static rx_te_tensor filled_with(rx_te *te, rx_te_shape shape, rx_scalar value) {
    return rx_define(rx_begin_stage(te, "T_full", shape), rx_cast(te, te->result->dtype, value));
}

static rx_scalar fill_value(rx_te *te) {
    return rx_element(te, rx_input_or_literal(te, rx_param_of(te->in, "fill_value")), NULL);
}

static rx_te_tensor define_full(rx_te *te) {
    return filled_with(te, rx_input_shape(te, 0), fill_value(te));
}

static rx_te_tensor define_full_like(rx_te *te) {
    return filled_with(te, rx_result_shape(te), fill_value(te));
}

static rx_te_tensor define_zeros(rx_te *te) {
    return filled_with(te, rx_result_shape(te), rx_index(te, 0));
}

static rx_te_tensor define_ones(rx_te *te) {
    return filled_with(te, rx_result_shape(te), rx_index(te, 1));
}

/* The value of an RX_P_PRIM as an int64 dimension. NULL after rejecting it. */
static const rx_dim *extent_of(rx_infer *in, int param) {
    const rx_dim *value = rx_prim_value(in, param);
    if (!value || !rx_require_integer(in, param)) return NULL;
    return rx_dim_cast(in->cx, RX_INT64, value);
}

enum { EYE_N, EYE_M, EYE_K };

static const rx_sinfo *infer_eye(rx_infer *in) {
    const rx_dim *dims[] = {extent_of(in, EYE_N), extent_of(in, EYE_M)};
    rx_prim_value(in, EYE_K);
    return in->failed ? NULL : rx_result(in, rx_attr_of(in, "dtype")->dtype, 2, dims);
}

static const rx_sinfo *infer_eye_like(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, 0);
    rx_prim_value(in, 1);
    rx_require_rank(in, 0, 2);
    rx_require_known(in, 0, x->dims || x->shape_var, "shape");
    return infer_like(in);
}

/* How far an element of a matrix is to the right of diagonal `k`. */
static rx_scalar past_diagonal(const rx_stage *matrix) {
    rx_te *te = matrix->te;
    const rx_scalar *end = matrix->at + matrix->shape.rank;
    rx_scalar k = rx_cast(te, RX_INT64, rx_input_scalar(te, rx_param_of(te->in, "k")));
    return rx_minus(te, rx_minus(te, end[-1], k), end[-2]);
}

static rx_te_tensor define_eye(rx_te *te) {
    rx_stage *y = rx_begin_stage(te, "eye", rx_result_shape(te));
    return rx_define(
        y, rx_cast(te, te->result->dtype, rx_equals(te, past_diagonal(y), rx_index(te, 0))));
}

enum { START, END, STEP };

static bool is_literal(const rx_dim *dim) {
    return dim->kind == RX_DIM_INT || dim->kind == RX_DIM_FLOAT;
}

static double real_of(const rx_dim *dim) {
    return rx_dim_is_int(dim) ? (double)dim->integer : dim->real;
}

/* ceil((end - start) / step). Literals count as NumPy counts them, and symbols in float32. */
static const rx_dim *float_range_length(rx_infer *in, const rx_dim *start, const rx_dim *end,
                                        const rx_dim *step) {
    rx_context *cx = in->cx;
    if (is_literal(start) && is_literal(end) && is_literal(step)) {
        double quotient = (real_of(end) - real_of(start)) / real_of(step);
        if (quotient < 0x1p63) return rx_lit(in, quotient > 0 ? (int64_t)ceil(quotient) : 0);
        rx_refute(in, END, RX_E_ARGUMENT_VALUE, "this range has no length that an int64 can hold");
        return rx_lit(in, 0);
    }
    const rx_dim *quotient =
        rx_dim_binary(cx, RX_DIM_DIV, rx_dim_cast(cx, RX_FLOAT32, rx_sub(in, end, start)), step);
    return rx_dim_cast(
        cx, RX_INT64, rx_dim_intrinsic(cx, rx_intern(cx, "ceil"), quotient->dtype, quotient, NULL));
}

static const rx_sinfo *infer_arange(rx_infer *in) {
    const rx_dim *bounds[3];
    bool is_integral = true;
    for (int i = START; i <= STEP; i++) {
        if (!(bounds[i] = rx_prim_value(in, i))) return NULL;
        is_integral &= rx_dtype_kind_of(bounds[i]->dtype) == RX_KIND_INT;
    }
    if (is_literal(bounds[STEP]) && real_of(bounds[STEP]) == 0)
        return rx_reject(in, STEP, RX_E_ARGUMENT_VALUE,
                         "`step` is 0, so the range would never end");
    const rx_dim *length;
    if (is_integral) {
        for (int i = START; i <= STEP; i++) bounds[i] = rx_dim_cast(in->cx, RX_INT64, bounds[i]);
        length = rx_range_length(in, bounds[START], bounds[END], bounds[STEP]);
    } else {
        length = float_range_length(in, bounds[START], bounds[END], bounds[STEP]);
    }
    return rx_result(in, rx_attr_of(in, "dtype")->dtype, 1, &length);
}

/* As NumPy fills it: the first two values take the dtype, and their difference is the step. */
static rx_expr *constant_range(rx_te *te, const rx_dim *start, const rx_dim *step, int64_t length) {
    rx_tensor *range = rx_tensor_new(&te->kb.cx->arena, te->result->dtype, 1, &length);
    bool is_exact = rx_dim_is_int(start) && rx_dim_is_int(step);
    for (size_t i = 0; i < range->count; i++) {
        if (is_exact)
            rx_tensor_set_int(range, i,
                              (int64_t)((uint64_t)start->integer + i * (uint64_t)step->integer));
        else if (i < 2 || rx_dtype_is_real(range->dtype))
            rx_tensor_set_real(range, i, real_of(start) + (double)i * real_of(step));
        else
            rx_tensor_set_real(range, i,
                               2 * rx_tensor_real(range, i - 1) - rx_tensor_real(range, i - 2));
    }
    return rx_expr_constant(te->kb.cx, te->in->callee, range);
}

static rx_te_tensor define_arange(rx_te *te) {
    const rx_dim *start = rx_arg(te->in, START)->value, *step = rx_arg(te->in, STEP)->value;
    const rx_dim *length = te->result->dims[0];
    if (is_literal(start) && is_literal(rx_arg(te->in, END)->value) && is_literal(step)) {
        if (length->integer <= RX_MAX_CONSTANT_RANGE)
            return rx_replace_call(te, constant_range(te, start, step, length->integer));
        te->legalization->form = RX_FORM_OF_OUR_OWN;
    }
    rx_stage *y = rx_begin_stage(te, "T_arange", rx_result_shape(te));
    rx_scalar value =
        rx_plus(te, rx_scalar_of(te, start), rx_times(te, rx_scalar_of(te, step), y->at[0]));
    return rx_define(y, rx_cast(te, te->result->dtype, value));
}

enum { SIZE, PERIODIC, ALPHA, BETA };

static const rx_sinfo *infer_hamming(rx_infer *in) {
    rx_dtype dtype = rx_attr_of(in, "dtype")->dtype;
    if (rx_dtype_is_integer(dtype))
        return rx_reject(in, rx_param_of(in, "dtype"), RX_E_ARGUMENT_VALUE,
                         "`dtype` is %s, but %s gives floats",
                         rx_dtype_text(&in->cx->scratch, dtype), rx_callee_text(in));
    for (int i = PERIODIC; i <= BETA; i++) rx_prim_value(in, i);
    const rx_dim *size = extent_of(in, SIZE);
    if (!size) return NULL;
    if (rx_proves(in, size, RX_DIM_LT, rx_lit(in, 1)))
        return rx_reject(in, SIZE, RX_E_ARGUMENT_VALUE,
                         "`window_size` is %s, but must be at least 1", rx_dim_text(in->cx, size));
    size = rx_simplify(in->cx, size);
    return rx_result(in, dtype, 1, &size);
}

/* alpha - beta * cos(2 pi i / period). A window of one element is 1. */
static rx_te_tensor define_hamming(rx_te *te) {
    rx_stage *y = rx_begin_stage(te, "T_hamming_window", rx_result_shape(te));
    rx_scalar size = rx_scalar_of(te, y->shape.dims[0]), one = rx_index(te, 1);
    rx_scalar is_periodic = rx_cast(te, RX_BOOL, rx_input_scalar(te, PERIODIC));
    rx_scalar period =
        rx_guarded(te, is_periodic, size, rx_larger(te, rx_minus(te, size, one), one));
    rx_scalar angle =
        rx_over(te, rx_times(te, rx_number(te, 2 * acos(-1), RX_FLOAT64), y->at[0]), period);
    rx_scalar wave = rx_times(te, rx_input_scalar(te, BETA), rx_math(te, RX_I_COS, angle));
    rx_scalar value = rx_minus(te, rx_input_scalar(te, ALPHA), wave);
    return rx_define(
        y, rx_cast(te, te->result->dtype, rx_guarded(te, rx_equals(te, size, one), one, value)));
}

static const rx_sinfo *infer_triangle(rx_infer *in) {
    rx_require_min_rank(in, 0, 2);
    return rx_arg(in, 0);
}

/* The entry's variant compares an element's place with the diagonal. */
static rx_te_tensor define_triangle(rx_te *te) {
    rx_te_tensor x = rx_input(te, 0);
    rx_stage *y = rx_begin_stage(te, "trilu", x->shape);
    rx_scalar stays = rx_k_binary(&te->kb, te->in->op->variant, past_diagonal(y), rx_index(te, 0));
    return rx_define(y, rx_select(te, stays, rx_element(te, x, y->at), rx_number(te, 0, x->dtype)));
}

enum { INDICES, ON, OFF };

static const rx_sinfo *infer_one_hot(rx_infer *in) {
    const rx_sinfo *indices = rx_arg(in, INDICES);
    rx_prim_value(in, ON);
    rx_prim_value(in, OFF);
    rx_require_same_dtype(in, ON, OFF);
    rx_require_at_least(in, RX_TVM_RULE, "depth", 1);
    rx_require_integer(in, INDICES);
    int32_t rank = indices->rank + (indices->rank != RX_UNKNOWN_RANK);
    if (!rx_require_axis(in, rx_tvm_rule_if(indices->dims), "axis", rank)) return NULL;
    const rx_dim **dims = NULL;
    if (indices->dims)
        dims = rx_splice_dims(in, indices, rx_axis(in, "axis", rank), 0,
                              (const rx_dim *[]){rx_lit(in, rx_int(in, "depth"))}, 1);
    return rx_result(in, rx_arg(in, ON)->dtype, rank, dims);
}

static rx_te_tensor define_one_hot(rx_te *te) {
    rx_te_tensor indices = rx_input(te, INDICES);
    rx_stage *y = rx_begin_stage(te, "T_one_hot", rx_result_shape(te));
    int32_t axis = rx_axis(te->in, "axis", y->shape.rank);
    rx_scalar hot = rx_element(te, indices, rx_indices_without(te, y->at, y->shape.rank, axis));
    rx_scalar on = rx_input_scalar(te, ON), off = rx_input_scalar(te, OFF);
    return rx_define(
        y, rx_select(te, rx_equals(te, rx_cast(te, RX_INT64, hot), y->at[axis]), on, off));
}

#define ANY_DTYPE RX_OPTIONAL(DTYPE, "dtype", "None")

static const rx_param filled[] = {RX_PARAM(SHAPE, "shape"), RX_PARAM(DTYPE, "dtype")};
static const rx_param like[] = {RX_UNNAMED("x"), ANY_DTYPE};
static const rx_param full[] = {RX_PARAM(SHAPE, "shape"),
                                RX_PARAM(TENSOR, "fill_value", .flags = RX_ANY_SHAPE), ANY_DTYPE};
static const rx_param full_like[] = {
    RX_UNNAMED("x"), RX_PARAM(TENSOR, "fill_value", .flags = RX_ANY_SHAPE), ANY_DTYPE};
static const rx_param eye[] = {RX_NUMBER("n"), RX_NUMBER("m", .fallback = "None"),
                               RX_NUMBER("k", .fallback = "0"),
                               RX_OPTIONAL(DTYPE, "dtype", "\"float32\"")};
static const rx_param eye_like[] = {RX_UNNAMED("x"), RX_NUMBER("k", .fallback = "0"), ANY_DTYPE};
static const rx_param arange[] = {RX_NUMBER("start"), RX_NUMBER("end", .fallback = "None"),
                                  RX_NUMBER("step", .fallback = "1"), ANY_DTYPE};
static const rx_param hamming[] = {RX_NUMBER("window_size"), RX_NUMBER("periodic", .words = "bool"),
                                   RX_NUMBER("alpha"), RX_NUMBER("beta"), RX_PARAM(DTYPE, "dtype")};
static const rx_param triangle[] = {RX_UNNAMED("x"), RX_OPTIONAL(PRIM, "k", "0")};
static const rx_param one_hot[] = {
    RX_TENSOR("indices"), RX_PARAM(PRIM, "on_value", .flags = RX_NO_VARIABLE | RX_WRAPPED_IN_0_25),
    RX_PARAM(PRIM, "off_value", .flags = RX_NO_VARIABLE | RX_WRAPPED_IN_0_25),
    RX_PARAM(INT, "depth"), RX_OPTIONAL(INT, "axis", "-1")};

static const rx_op ops[] = {
    RX_OP("zeros", "A tensor of zeros.", filled, infer_filled, .fusion = RX_FUSION_ELEMENTWISE,
          .define = define_zeros),
    RX_OP("ones", "A tensor of ones.", filled, infer_filled, .fusion = RX_FUSION_ELEMENTWISE,
          .define = define_ones),
    RX_OP("full", "A tensor filled with one scalar.", full, infer_full,
          .fusion = RX_FUSION_ELEMENTWISE, .define = define_full, .reads_shape_variable = true),
    RX_OP("zeros_like", "Zeros in the shape of `x`.", like, infer_like,
          .fusion = RX_FUSION_ELEMENTWISE, .define = define_zeros, .kernel = "zeros"),
    RX_OP("ones_like", "Ones in the shape of `x`.", like, infer_like,
          .fusion = RX_FUSION_ELEMENTWISE, .define = define_ones, .kernel = "ones"),
    RX_OP("full_like", "One scalar in the shape of `x`.", full_like, infer_full_like,
          .fusion = RX_FUSION_ELEMENTWISE, .define = define_full_like, .kernel = "full"),
    RX_OP("eye", "An `n` by `m` matrix with ones on diagonal `k`.", eye, infer_eye,
          .python = &rx_eye_form, .fusion = RX_FUSION_ELEMENTWISE, .define = define_eye),
    RX_OP("eye_like", "A matrix in the shape of `x` with ones on diagonal `k`.", eye_like,
          infer_eye_like, .fusion = RX_FUSION_ELEMENTWISE, .define = define_eye),
    RX_OP("arange", "Evenly spaced values from `start` up to, but without, `end`.", arange,
          infer_arange, .python = &rx_arange_form, .fusion = RX_FUSION_ELEMENTWISE,
          .define = define_arange),
    RX_OP("hamming_window", "A Hamming window of `window_size` floats.", hamming, infer_hamming,
          .define = define_hamming, .form = RX_FORM_OF_OUR_OWN),
    RX_OP("tril", "Sets what is above diagonal `k` to zero.", triangle, infer_triangle,
          .fusion = RX_FUSION_ELEMENTWISE, .define = define_triangle, .variant = RX_DIM_LE),
    RX_OP("triu", "Sets what is below diagonal `k` to zero.", triangle, infer_triangle,
          .fusion = RX_FUSION_ELEMENTWISE, .define = define_triangle, .variant = RX_DIM_GE),
    RX_OP("one_hot", "Adds an axis of `depth` that has `on_value` at each index.", one_hot,
          infer_one_hot, .fusion = RX_FUSION_BROADCAST, .define = define_one_hot),
};

RX_DEFINE_FAMILY(create, "Creation", ops);

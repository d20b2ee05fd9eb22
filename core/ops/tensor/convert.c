/* Operators that change the dtype. */
#include "ops/te/te.h"

enum { DATA, SCALE, ZERO_POINT };
enum { QUANTIZE, DEQUANTIZE };

static const rx_sinfo *infer_astype(rx_infer *in) {
    return rx_result_like(in, rx_arg(in, DATA), rx_attr_of(in, "dtype")->dtype);
}

static rx_te_tensor define_astype(rx_te *te) {
    const rx_expr *operand = rx_operand(te->in, DATA);
    const rx_tensor *number = rx_scalar_constant(operand);
    if (!number) return rx_converted(te, rx_input(te, DATA), te->result->dtype);
    rx_tensor *converted = rx_tensor_new(&te->kb.cx->arena, te->result->dtype, 0, NULL);
    if (rx_dtype_is_real(number->dtype))
        rx_tensor_set_real(converted, 0, rx_tensor_real(number, 0));
    else
        rx_tensor_set_int(converted, 0, rx_tensor_int(number, 0));
    return rx_replace_call(te, rx_expr_constant(te->kb.cx, operand->span, converted));
}

#define INT(bits) RX_DTYPE(RX_KIND_INT, bits, 1)
#define UINT(bits) RX_DTYPE(RX_KIND_UINT, bits, 1)
#define SMALL_INTEGERS INT(8), UINT(8), INT(16), UINT(16)
/* DLPack's float8_e4m3fn and float8_e5m2. */
#define SMALL_FLOATS RX_DTYPE(10, 8, 1), RX_DTYPE(12, 8, 1)

static const rx_dtype floats[] = {RX_FLOAT16, RX_FLOAT32, RX_VOID};
static const rx_dtype quantized[] = {SMALL_INTEGERS, SMALL_FLOATS, RX_VOID};
static const rx_dtype dequantizable[] = {SMALL_INTEGERS, INT(32),    SMALL_FLOATS,
                                         RX_FLOAT16,     RX_FLOAT32, RX_VOID};
static const rx_dtype zero_points[] = {SMALL_INTEGERS, INT(32), UINT(32), RX_FLOAT16, RX_VOID};

static bool is_listed(rx_dtype dtype, const rx_dtype *list) {
    while (*list != RX_VOID && *list != dtype) list++;
    return *list != RX_VOID;
}

static const char *list_text(rx_infer *in, const rx_dtype *list) {
    rx_buffer text = {.arena = &in->cx->scratch};
    for (; *list != RX_VOID; list++) {
        if (text.length) rx_write(&text, list[1] == RX_VOID ? " or " : ", ");
        rx_write_dtype(&text, *list);
    }
    return rx_buffer_text(&text);
}

static void require_listed(rx_infer *in, int param, const rx_dtype *list) {
    rx_dtype dtype = rx_arg(in, param)->dtype;
    if (rx_require_known(in, param, dtype != RX_VOID, "dtype") && !is_listed(dtype, list))
        rx_fault_dtype(in, RX_TVM_RULE, param, list_text(in, list));
}

/* A scale or a zero point is one value, or has one for each element along the axis. */
static void require_per_axis(rx_infer *in, int param, int32_t axis) {
    const rx_sinfo *values = rx_arg(in, param);
    bool is_single = values->dims != NULL;
    for (int32_t i = 0; is_single && i < values->rank; i++)
        is_single = rx_dims_equal(in->cx, values->dims[i], rx_lit(in, 1));
    if (is_single || !rx_require_known(in, param, rx_known_dims(values) != NULL, "shape") ||
        values->rank == 0)
        return;
    rx_dims dims = rx_known_dims(rx_arg(in, DATA));
    if (rx_require_known(in, DATA, dims != NULL, "shape") &&
        !rx_dims_equal(in->cx, dims[axis], rx_known_dims(values)[0]))
        rx_fault_extents(in, RX_TVM_RULE, DATA, axis, param, 0);
}

static const rx_sinfo *infer_quantization(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    rx_dtype dtype = rx_attr_of(in, "out_dtype")->dtype;
    const rx_dtype *results = in->op->variant == QUANTIZE ? quantized : floats;
    if (!is_listed(dtype, results))
        return rx_reject(in, rx_param_of(in, "out_dtype"), RX_E_ARGUMENT_VALUE,
                         "`out_dtype` is %s, but %s gives %s",
                         rx_dtype_text(&in->cx->scratch, dtype), rx_callee_text(in),
                         list_text(in, results));
    require_listed(in, DATA, in->op->variant == QUANTIZE ? floats : dequantizable);
    require_listed(in, SCALE, floats);
    require_listed(in, ZERO_POINT, zero_points);
    if (rx_require_known(in, DATA, data->rank != RX_UNKNOWN_RANK, "rank")) {
        int32_t axis = rx_axis(in, "axis", data->rank);
        for (int i = SCALE; i <= ZERO_POINT && axis >= 0; i++) require_per_axis(in, i, axis);
    }
    return rx_result_like(in, data, dtype);
}

/* The scale or the zero point for one element. */
static rx_scalar per_axis(const rx_stage *y, int param) {
    rx_te *te = y->te;
    rx_te_tensor values = rx_input_or_literal(te, param);
    rx_scalar *at = rx_new_indices(te, values->shape.rank);
    for (int32_t i = 0; i < values->shape.rank; i++) at[i] = rx_index(te, 0);
    if (values->shape.rank > 0 && !rx_dim_is(values->shape.dims[0], 1))
        at[0] = y->at[rx_axis(te->in, "axis", y->shape.rank)];
    return rx_element(te, values, at);
}

static rx_scalar saturated(rx_te *te, rx_scalar value, rx_dtype dtype) {
    rx_scalar least = rx_cast(te, value->dtype, rx_k_lowest(&te->kb, dtype));
    rx_scalar most = rx_cast(te, value->dtype, rx_k_highest(&te->kb, dtype));
    return rx_cast(te, dtype, rx_clamp(te, value, least, most));
}

static rx_te_tensor define_quantize(rx_te *te) {
    rx_te_tensor x = rx_input(te, DATA);
    rx_dtype dtype = te->result->dtype;
    rx_stage *y = rx_begin_stage(te, "quantized", x->shape);
    rx_scalar scaled = rx_over(te, rx_element(te, x, y->at), per_axis(y, SCALE));
    if (rx_dtype_is_integer(dtype)) scaled = rx_math(te, RX_I_ROUND, scaled);
    rx_scalar shifted = rx_plus(te, scaled, per_axis(y, ZERO_POINT));
    /* A float16 cannot hold the ends of the 16-bit integers. */
    return rx_define(y, saturated(te, rx_cast(te, RX_FLOAT32, shifted), dtype));
}

static rx_te_tensor define_dequantize(rx_te *te) {
    rx_te_tensor x = rx_input(te, DATA);
    rx_dtype dtype = te->result->dtype, wide = rx_dtype_is_real(x->dtype) ? RX_FLOAT32 : RX_INT32;
    rx_stage *y = rx_begin_stage(te, "dequantized", x->shape);
    rx_scalar scale = rx_cast(te, RX_FLOAT32, per_axis(y, SCALE));
    rx_scalar steps =
        rx_minus(te, rx_cast(te, wide, rx_element(te, x, y->at)), per_axis(y, ZERO_POINT));
    rx_scalar value = rx_times(te, steps, scale);
    return rx_define(y, dtype == RX_FLOAT32 ? value : saturated(te, value, dtype));
}

#define QUANTIZATION(result)                                                                       \
    {                                                                                              \
        RX_TENSOR("data"), RX_TENSOR("scale"), RX_TENSOR("zero_point"),                            \
            RX_OPTIONAL(INT, "axis", "-1"), RX_OPTIONAL(DTYPE, "out_dtype", result)                \
    }

static const rx_param astype[] = {RX_UNNAMED("x"), RX_PARAM(DTYPE, "dtype")};
static const rx_param wrap[] = {RX_TENSOR("data"), RX_OPTIONAL(DTYPE, "dtype", "\"float32\"")};
static const rx_param quantize[] = QUANTIZATION("\"int8\"");
static const rx_param dequantize[] = QUANTIZATION("\"float32\"");

static const rx_op ops[] = {
    RX_OP("astype", "Converts each element to a dtype, also written `x.astype(dtype)`.", astype,
          infer_astype, .traits = RX_ELEMENTWISE, .fusion = RX_FUSION_ELEMENTWISE,
          .define = define_astype, .kernel = "cast"),
    RX_OP("wrap_param", "Converts a model's parameter to a dtype.", wrap, infer_astype,
          .traits = RX_ELEMENTWISE, .fusion = RX_FUSION_ELEMENTWISE, .define = define_astype,
          .form = RX_FORM_ONLY_TO_RUN),
    RX_OP("quantize", "round(data / scale) + zero_point, clipped to a narrow dtype.", quantize,
          infer_quantization, .variant = QUANTIZE, .python = &rx_quantize_form,
          .fusion = RX_FUSION_BROADCAST, .define = define_quantize),
    RX_OP("dequantize", "(data - zero_point) * scale, as floats.", dequantize, infer_quantization,
          .variant = DEQUANTIZE, .python = &rx_quantize_form, .fusion = RX_FUSION_BROADCAST,
          .define = define_dequantize),
};

RX_DEFINE_FAMILY(convert, "Dtypes and quantization", ops);

/* The forms of the layers of neural networks. */
#include "ops/python/form.h"

static void default_to(rx_python_call *py, const char *name, const char *other) {
    rx_value *value = rx_written_arg(py, name);
    if (rx_is_none(value)) *value = *rx_written_arg(py, other);
}

static void complete_convolution(rx_python_call *py) {
    default_to(py, "out_layout", "data_layout");
}

const rx_python_form rx_convolution_form = {.complete = complete_convolution};

static void complete_pool(rx_python_call *py) { default_to(py, "out_layout", "layout"); }

const rx_python_form rx_adaptive_pool_form = {.complete = complete_pool};
const rx_python_form rx_pool_form = {
    .complete = complete_pool,
    .printed_order = RX_NAMES("pool_size", "strides", "dilation", "padding", "ceil_mode",
                              "count_include_pad", "layout", "out_layout"),
};

/* Before 0.20 the value came before the mode, and could be a constant. */
static void prepare_pad(rx_python_call *py) {
    rx_context *cx = py->in.cx;
    rx_value *mode = rx_written_arg(py, "pad_mode"), *value = rx_written_arg(py, "pad_value");
    if (mode->kind != RX_V_STRING && mode->kind != RX_V_NONE) {
        rx_value written = *mode;
        *mode = value->kind == RX_V_STRING ? *value : rx_string_value(cx, "constant");
        *value = written;
    }
    if (value->kind == RX_V_EXPR && value->expr->kind == RX_X_CONSTANT &&
        value->expr->constant->index < 0 && value->expr->sinfo->rank == 0) {
        rx_attr number = rx_tensor_item(value->expr->constant->tensor, 0);
        number.span = value->span;
        *value = rx_attr_to_value(cx, &number);
    }
}

const rx_python_form rx_pad_form = {
    .prepare = prepare_pad,
    .printed_order = RX_NAMES("pad_width", "pad_value", "pad_mode"),
    .keywords_win = true,
};

/* TVM's own programs write the window as `T.IntImm("int32", 8)`. */
static void prepare_window(rx_python_call *py) { rx_untype_int(rx_written_arg(py, "window_size")); }

/* TVM keeps the scale as a float32 scalar, unless it is written with a dtype. */
static void convert_scale(rx_python_call *py) {
    rx_infer *in = &py->in;
    rx_value *scale = rx_written_arg(py, "scale");
    if (scale->kind == RX_V_INT || scale->kind == RX_V_FLOAT) {
        double real = scale->kind == RX_V_INT ? (double)scale->integer : scale->real;
        scale->kind = RX_V_DIM;
        scale->dim = rx_dim_float(in->cx, real, RX_FLOAT32);
    }
    if (!rx_is_none(scale) && (scale->kind != RX_V_DIM || scale->dim->kind != RX_DIM_FLOAT)) {
        rx_reject(in, rx_param_of(in, "scale"), RX_E_ARGUMENT_KIND,
                  "`scale` must be a number, not %s", rx_value_kind_text(scale));
    }
}

/* Either name stands for the operator that fits the arguments. */
static void complete_attention(rx_python_call *py) {
    convert_scale(py);
    py->in.op =
        rx_op_find(rx_is_none(rx_written_arg(py, "bias")) ? "nn.attention" : "nn.attention_bias");
}

const rx_python_form rx_attention_form = {.prepare = prepare_window,
                                          .complete = complete_attention};

static void default_operand_to(rx_python_call *py, const char *name, const char *other) {
    rx_infer *in = &py->in;
    if (!rx_given(in, rx_param_of(in, name)))
        rx_set_operand(py, rx_param_of(in, name), rx_operand(in, rx_param_of(in, other)));
}

static void complete_packed_attention(rx_python_call *py) {
    convert_scale(py);
    default_operand_to(py, "seqstart_k", "seqstart_q");
    default_operand_to(py, "max_seqlen_k", "max_seqlen_q");
}

const rx_python_form rx_packed_attention_form = {.prepare = prepare_window,
                                                 .complete = complete_packed_attention};

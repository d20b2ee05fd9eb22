/* Losses, and the operators that differentiation reads and writes. */
#include "ops/nn/layout.h"

enum { PREDICTIONS, TARGETS, WEIGHTS };

/* Losses compare extents through a shape variable too. */
static void match_axes(rx_infer *in, int32_t i, int other, int32_t j) {
    rx_dims a = rx_known_dims(rx_arg(in, PREDICTIONS)), b = rx_known_dims(rx_arg(in, other));
    if (!a || !b || !rx_dims_differ(in->cx, a[i], b[j])) return;
    rx_reject(in, other, RX_E_SHAPE_MISMATCH, "axis %d of %s is %s but axis %d of %s is %s", i,
              rx_label(in, PREDICTIONS), rx_dim_text(in->cx, a[i]), j, rx_label(in, other),
              rx_dim_text(in->cx, b[j]));
    rx_blame(in, PREDICTIONS, a[i]);
    rx_blame(in, other, b[j]);
}

static const rx_sinfo *infer_cross_entropy(rx_infer *in) {
    rx_dtype dtype = rx_join_dtypes(in, PREDICTIONS, TARGETS);
    rx_join_vdevices(in, PREDICTIONS, TARGETS);
    int32_t rank = rx_arg(in, PREDICTIONS)->rank;
    if (rank >= 0 && !rx_require_rank(in, TARGETS, rank)) return NULL;
    for (int32_t axis = 0; axis < rank; axis++) match_axes(in, axis, TARGETS, axis);
    return rx_result(in, dtype, 0, rx_new_dims(in, 0));
}

/* The targets have the axes of the predictions, (n, classes, ...) or (classes,), less `classes`. */
static bool check_target_rank(rx_infer *in) {
    const rx_sinfo *predictions = rx_arg(in, PREDICTIONS), *targets = rx_arg(in, TARGETS);
    if (predictions->rank < 0 || targets->rank < 0 || targets->rank == predictions->rank - 1) {
        return true;
    }
    bool tvm_notices = predictions->rank > 2 || targets->rank > 1 ||
                       (rx_known_dims(predictions) && rx_known_dims(targets));
    rx_fault(in, rx_tvm_rule_if(tvm_notices), TARGETS, RX_E_OPERAND_RANK,
             "%s has %s, so %s must have %d, not %d", rx_label(in, PREDICTIONS),
             rx_counted(in, predictions->rank, "axis", "axes"), rx_label(in, TARGETS),
             predictions->rank - 1, targets->rank);
    return false;
}

static const rx_sinfo *infer_nll_loss(rx_infer *in) {
    const rx_sinfo *predictions = rx_arg(in, PREDICTIONS);
    rx_dtype dtype = predictions->dtype;
    if (!rx_require_integer(in, TARGETS) || !rx_require_min_rank(in, PREDICTIONS, 1)) return NULL;
    if (rx_given(in, WEIGHTS)) {
        dtype = rx_join_dtypes(in, PREDICTIONS, WEIGHTS);
        rx_join_vdevices(in, PREDICTIONS, WEIGHTS);
        if (rx_require_rank(in, WEIGHTS, 1)) match_axes(in, predictions->rank > 1, WEIGHTS, 0);
    }
    if (!check_target_rank(in)) return NULL;
    int32_t rank = predictions->rank < 0 ? RX_UNKNOWN_RANK : predictions->rank - 1;
    const rx_dim **dims = rx_new_dims(in, rank < 0 ? 0 : rank);
    for (int32_t axis = 0; axis < rank; axis++) {
        int32_t source = axis ? axis + 1 : 0;
        match_axes(in, source, TARGETS, axis);
        if (predictions->dims) dims[axis] = predictions->dims[source];
    }
    if (!rx_string_is(in, "reduction", "none")) return rx_result(in, dtype, 0, dims);
    return rx_result(in, dtype, rank, predictions->dims ? dims : NULL);
}

static const rx_sinfo *infer_checkpoint(rx_infer *in) {
    if (rx_operand(in, 0)->kind == RX_X_VAR) return rx_arg(in, 0);
    return rx_reject(in, 0, RX_E_ARGUMENT_KIND, "%s marks a variable, so bind this value first",
                     rx_callee_text(in));
}

static rx_expr *rewrite_marker(rx_context *cx, const rx_expr *call) {
    (void)cx;
    return call->call.operands[0];
}

/* A gradient is like the value that it is taken for, which follows `output_grad`. */
static const rx_sinfo *infer_backward(rx_infer *in) { return rx_arg(in, 1); }

#define LOSS_OPTIONS(wrong_reduction)                                                              \
    RX_CHOICE("reduction", "mean", wrong_reduction, "mean", "sum", "none"),                        \
        RX_OPTIONAL(INT, "ignore_index", "-100")
#define GRADIENT RX_PARAM(EXPR, "output_grad")
#define LIST(text, value) RX_PARAM(INTS, text, .flags = RX_LIST_ONLY, .fallback = (value))

static const rx_param cross_entropy[] = {RX_TENSOR("predictions"), RX_TENSOR("labels")};
static const rx_param nll_loss[] = {RX_TENSOR("predictions"), RX_INDICES("targets"),
                                    RX_OPTIONAL(TENSOR, "weights", "None"),
                                    LOSS_OPTIONS(RX_REFUSED_AT_ONCE)};
static const rx_param marker[] = {RX_PARAM(EXPR, "input")};
static const rx_param nll_loss_backward[] = {
    GRADIENT, RX_PARAM(EXPR, "predictions"), RX_PARAM(EXPR, "targets"),
    RX_OPTIONAL(EXPR, "weights", "None"), LOSS_OPTIONS(RX_ALWAYS_FAILS_LATER)};
static const rx_param pool_backward[] = {GRADIENT,
                                         RX_PARAM(EXPR, "data"),
                                         LIST("pool_size", "(1, 1)"),
                                         LIST("strides", "(1, 1)"),
                                         LIST("padding", "(0, 0, 0, 0)"),
                                         LIST("dilation", "(1, 1)"),
                                         RX_OPTIONAL(BOOL, "ceil_mode", "False"),
                                         RX_OPTIONAL(BOOL, "count_include_pad", "False"),
                                         RX_OPTIONAL(STRING, "layout", "\"NCHW\""),
                                         RX_OUT_LAYOUT};
static const rx_param take_backward[] = {
    GRADIENT, RX_PARAM(EXPR, "x"), RX_PARAM(EXPR, "indices"), RX_OPTIONAL(INT, "axis", "None"),
    /* TVM prints an empty one, which it does not read. */
    RX_PARAM(CUSTOM, "mode", .flags = RX_OBSOLETE | RX_KEYWORD_ONLY, .fallback = "None")};

static const rx_op ops[] = {
    RX_OP("nn.cross_entropy_with_logits",
          "Cross entropy of log-probabilities against labels of the same shape.", cross_entropy,
          infer_cross_entropy),
    RX_OP("nn.nll_loss", "Negative log-likelihood of the target classes.", nll_loss,
          infer_nll_loss),
    RX_OP("grad.no_grad", "The input, with no gradient flowing through it.", marker, rx_infer_same,
          .traits = RX_ALIASES, .rewrite = rewrite_marker),
    RX_OP("grad.start_checkpoint", "Starts a stretch that the backward pass computes again.",
          marker, infer_checkpoint, .traits = RX_ALIASES, .rewrite = rewrite_marker),
    RX_OP("grad.end_checkpoint", "Ends a stretch that the backward pass computes again.", marker,
          infer_checkpoint, .traits = RX_ALIASES, .rewrite = rewrite_marker),
    RX_OP("grad.nll_loss_backward", "The gradient of `R.nn.nll_loss` for the predictions.",
          nll_loss_backward, infer_backward),
    RX_OP("grad.max_pool2d_backward", "The gradient of `R.nn.max_pool2d` for the data.",
          pool_backward, infer_backward, .python = &rx_pool_form),
    RX_OP("grad.avg_pool2d_backward", "The gradient of `R.nn.avg_pool2d` for the data.",
          pool_backward, infer_backward, .python = &rx_pool_form),
    RX_OP("grad.take_backward", "The gradient of `R.take` for the data.", take_backward,
          infer_backward),
};
RX_DEFINE_FAMILY(training, "Losses and gradients", ops);

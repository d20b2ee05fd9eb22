/* Losses, and the operators that differentiation reads and writes. */
#include "ops/nn/layout.h"
#include "ops/te/te.h"

enum { PREDICTIONS, TARGETS, WEIGHTS };

/* Losses compare extents through a shape variable too. */
static void match_axes(rx_infer *in, int32_t i, int other, int32_t j) {
    if (rx_known_dims(rx_arg(in, PREDICTIONS)) && rx_known_dims(rx_arg(in, other)))
        rx_require_same_extent(in, RX_TVM_RULE, PREDICTIONS, i, other, j);
}

static const rx_sinfo *infer_cross_entropy(rx_infer *in) {
    rx_dtype dtype = rx_join_dtypes(in, PREDICTIONS, TARGETS);
    rx_join_vdevices(in, PREDICTIONS, TARGETS);
    int32_t rank = rx_arg(in, PREDICTIONS)->rank;
    if (rank >= 0 && !rx_require_rank(in, TARGETS, rank)) return NULL;
    for (int32_t axis = 0; axis < rank; axis++) match_axes(in, axis, TARGETS, axis);
    return rx_result(in, dtype, 0, rx_new_dims(in, 0));
}

static rx_te_tensor total(rx_te *te, rx_te_tensor x) {
    return rx_reduced(te, RX_DIM_ADD, x,
                      rx_reduction_of(te, &(rx_attr){.kind = RX_A_NONE}, x->shape.rank, false));
}

/* -sum(predictions * labels), divided by the size of the batch if there is one */
static rx_te_tensor define_cross_entropy(rx_te *te) {
    rx_te_tensor x = rx_input(te, PREDICTIONS), labels = rx_input(te, TARGETS);
    rx_te_tensor sum = total(te, rx_multiplied(te, x, labels));
    rx_te_tensor loss = rx_multiplied(te, sum, rx_scalar_tensor(te, rx_number(te, -1, sum->dtype)));
    if (x->shape.rank <= 1) return loss;
    return rx_zip_elements(te, "T_divide", loss, rx_scalar_tensor(te, rx_extent(te, x, 0)),
                           rx_over);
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

/* The weight of each target, times minus its prediction if those are given; 0 where it is ignored.
 */
static rx_te_tensor weighted(rx_te *te, rx_te_tensor targets, rx_te_tensor weights,
                             rx_te_tensor predictions_or_null) {
    rx_stage *y = rx_begin_stage(te, "nll_loss", targets->shape);
    rx_scalar target = rx_cast(te, RX_INT64, rx_element(te, targets, y->at)),
              value = RX_AT(te, weights, target);
    if (predictions_or_null) {
        int32_t rank = y->shape.rank, classes = rank > 0;
        rx_scalar *from = rx_new_indices(te, rank + 1);
        for (int32_t i = 0; i <= rank; i++)
            from[i] = i == classes ? target : y->at[i < classes ? i : i - 1];
        value =
            rx_times(te, rx_k_negate(&te->kb, rx_element(te, predictions_or_null, from)), value);
    }
    rx_scalar counts = rx_differs(te, target, rx_index(te, rx_int(te->in, "ignore_index")));
    return rx_define(y, rx_guarded(te, counts, value, rx_number(te, 0, value->dtype)));
}

static rx_te_tensor define_nll_loss(rx_te *te) {
    rx_te_tensor x = rx_input(te, PREDICTIONS), targets = rx_input(te, TARGETS);
    rx_te_tensor weights = rx_given(te->in, WEIGHTS)
                               ? rx_input(te, WEIGHTS)
                               : rx_scalar_tensor(te, rx_number(te, 1, x->dtype));
    rx_te_tensor losses = weighted(te, targets, weights, x);
    if (rx_string_is(te->in, "reduction", "none")) return losses;
    rx_te_tensor sum = total(te, losses);
    if (rx_string_is(te->in, "reduction", "sum")) return sum;
    return rx_zip_elements(te, "T_divide", sum, total(te, weighted(te, targets, weights, NULL)),
                           rx_over);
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
          infer_cross_entropy, .define = define_cross_entropy),
    RX_OP("nn.nll_loss", "Negative log-likelihood of the target classes.", nll_loss, infer_nll_loss,
          .define = define_nll_loss, .form = RX_FORM_OF_OUR_OWN),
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

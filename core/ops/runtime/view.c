#include "ops/runtime/view.h"

/* An operand that is left out is the empty tuple, or from 0.26 for the dtype a null value. */
enum { DATA, SHAPE, DTYPE, OFFSET };

/* A tensor's size, as far as it is known. */
typedef struct {
    const rx_dim *elements; /* NULL if unknown */
    int64_t element_bytes;  /* 0 if unknown */
} footprint;

static footprint footprint_of(rx_infer *in, const rx_sinfo *tensor) {
    rx_dims dims = rx_known_dims(tensor);
    return (footprint){dims ? rx_simplify(in->cx, rx_product(in, dims, tensor->rank)) : NULL,
                       rx_dtype_bytes(tensor->dtype)};
}

/* A symbol of a Shape may be negative, but a view's count of `elements` may not. One that is never
 * positive is left to the rule on extents. */
static bool overruns_as_size(rx_infer *in, const rx_dim *elements, const rx_dim *end,
                             const rx_dim *has) {
    rx_context *cx = in->cx;
    if (rx_proves(in, elements, RX_DIM_LE, rx_lit(in, 0))) return false;
    const rx_dim *is_size = rx_dim_binary(cx, RX_DIM_GE, elements, rx_lit(in, 0));
    const rx_assumptions *assumed = rx_assume(cx, &cx->scratch, NULL, is_size, true);
    return rx_prove_assuming(cx, assumed, end, RX_DIM_GT, has) == RX_PROVEN;
}

static void check_bytes(rx_infer *in, footprint data, footprint view, const rx_dim *offset) {
    rx_context *cx = in->cx;
    const rx_dim *has = rx_mul(in, data.elements, rx_lit(in, data.element_bytes));
    const rx_dim *needs = rx_mul(in, view.elements, rx_lit(in, view.element_bytes));
    const rx_dim *end = offset ? rx_add(in, needs, offset) : needs;
    if (has->kind == RX_DIM_FAULT) return;
    if (end->kind == RX_DIM_FAULT) {
        if (has->has_symbols || view.elements->has_symbols || (offset && offset->has_symbols))
            return;
        rx_refute(in, RX_CALLEE, RX_E_VIEW, "the view ends past byte 2^63, but %s has %s bytes",
                  rx_label(in, DATA), rx_dim_text(cx, has));
        return;
    }
    bool tvm_notices =
        rx_proves(in, end, RX_DIM_GT, has) || overruns_as_size(in, view.elements, end, has);
    if (!tvm_notices && !rx_proves(in, needs, RX_DIM_GT, has)) return;
    const char *start = offset && !rx_dim_is(offset, 0)
                            ? rx_format(&cx->arena, " from byte %s on", rx_dim_text(cx, offset))
                            : "";
    rx_fault(in, rx_tvm_rule_if(tvm_notices || offset->has_symbols), RX_CALLEE, RX_E_VIEW,
             "the view needs %s bytes%s, but %s has only %s",
             rx_dim_text(cx, rx_simplify(cx, needs)), start, rx_label(in, DATA),
             rx_dim_text(cx, rx_simplify(cx, has)));
}

/* TVM tests only the first case that applies, so it may miss the last two checks. */
static void check_bounds(rx_infer *in, footprint data, footprint view, const rx_dim *offset,
                         bool keeps_shape, bool keeps_dtype) {
    rx_context *cx = in->cx;
    bool has_counts = data.elements && view.elements;
    bool has_widths = data.element_bytes && view.element_bytes;
    bool is_tested = true, is_as_large = false;
    if (has_counts && has_widths) {
        check_bytes(in, data, view, offset);
    } else if (has_widths && keeps_shape) {
        is_as_large = view.element_bytes == data.element_bytes;
        if (view.element_bytes > data.element_bytes) {
            rx_reject(in, DTYPE, RX_E_VIEW,
                      "the view keeps the shape of %s, but its elements take %" PRId64
                      " bytes in place of %" PRId64,
                      rx_label(in, DATA), view.element_bytes, data.element_bytes);
        }
    } else if (has_counts && keeps_dtype) {
        is_as_large = rx_dims_equal(cx, view.elements, data.elements);
        if (rx_proves(in, view.elements, RX_DIM_GT, data.elements)) {
            rx_reject(in, SHAPE, RX_E_VIEW, "the view has %s elements, but %s has only %s",
                      rx_dim_text(cx, view.elements), rx_label(in, DATA),
                      rx_dim_text(cx, data.elements));
        }
    } else {
        is_tested = false;
        is_as_large = keeps_shape && keeps_dtype;
    }
    if (!offset) return;
    if (is_as_large && rx_proves(in, offset, RX_DIM_GT, rx_lit(in, 0))) {
        rx_fault(in, rx_tvm_rule_if(!is_tested), OFFSET, RX_E_VIEW,
                 "the view is as large as %s but starts at byte %s, so it runs past the end",
                 rx_label(in, DATA), rx_dim_text(cx, offset));
    }
    if (rx_proves(in, offset, RX_DIM_LT, rx_lit(in, 0))) {
        rx_refute(in, OFFSET, RX_E_VIEW, "the view starts at byte %s, before the start of %s",
                  rx_dim_text(cx, offset), rx_label(in, DATA));
    }
}

static const rx_sinfo *reject_operand(rx_infer *in, int param, const char *expected) {
    return rx_reject(in, param, RX_E_ARGUMENT_KIND, "`%s` of %s must be %s, not %s",
                     in->op->params[param].name, rx_callee_text(in), expected,
                     rx_sinfo_text(in->cx, rx_arg(in, param)));
}

const rx_sinfo *rx_infer_view(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA), *shape = rx_arg(in, SHAPE),
                   *start = rx_arg(in, OFFSET);
    const rx_expr *named = rx_expr_resolve(rx_operand(in, DTYPE));
    bool keeps_shape = rx_sinfo_is_void(shape), keeps_start = rx_sinfo_is_void(start);
    bool keeps_dtype = rx_sinfo_is_void(rx_arg(in, DTYPE)) || rx_is_call_of(named, "null_value");
    if (!keeps_shape && shape->kind != RX_S_SHAPE) return reject_operand(in, SHAPE, "a Shape");
    if (!keeps_dtype && rx_arg(in, DTYPE)->kind != RX_S_OBJECT) {
        return reject_operand(in, DTYPE, "a dtype");
    }
    if (!keeps_start && (start->kind != RX_S_PRIM || start->dtype != RX_INT64)) {
        return reject_operand(in, OFFSET, "an int64 scalar");
    }
    rx_dtype dtype = keeps_dtype ? data->dtype : named->kind == RX_X_DTYPE ? named->dtype : RX_VOID;
    if (keeps_shape) shape = data;
    const rx_sinfo *view = rx_result(in, dtype, shape->rank, rx_known_dims(shape));
    check_bounds(in, footprint_of(in, data), footprint_of(in, view),
                 keeps_start ? rx_lit(in, 0) : start->value, keeps_shape, keeps_dtype);
    return view;
}

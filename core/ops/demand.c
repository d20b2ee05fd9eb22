#include "ops/demand.h"

bool rx_require_known_rank(rx_infer *in, int param, int32_t rank) {
    bool is_known = rx_arg(in, param)->rank != RX_UNKNOWN_RANK;
    rx_require_known(in, param, is_known, "rank");
    return !in->failed && rx_require_rank(in, param, rank);
}

bool rx_require_ieee_float(rx_infer *in, int param) {
    if (rx_dtype_kind_of(rx_arg(in, param)->dtype) != RX_KIND_BFLOAT)
        return rx_require_float(in, param);
    return rx_fault_dtype(in, RX_TVM_RULE, param, "float16, float32 or float64");
}

bool rx_require_multiple(rx_infer *in, rx_basis basis, int param, const rx_dim *extent,
                         const char *things, const rx_dim *divisor, const char *divisor_name) {
    if (rx_dim_is(divisor, 1) || extent == divisor) return true;
    const rx_dim *remainder = rx_dim_binary(in->cx, RX_DIM_FLOORMOD, extent, divisor);
    if (!rx_dims_differ(in->cx, remainder, rx_lit(in, 0))) return true;
    rx_fault(in, basis, param, RX_E_NOT_DIVISIBLE,
             "%s has %s %s, which is not a multiple of %s (%s)", rx_label(in, param),
             rx_dim_text(in->cx, extent), things, rx_dim_text(in->cx, divisor), divisor_name);
    rx_blame(in, param, extent);
    return false;
}

bool rx_require_extent(rx_infer *in, int param, int32_t axis, const rx_dim *expected) {
    rx_dims dims = rx_arg(in, param)->dims;
    if (!dims || !rx_dims_differ(in->cx, dims[axis], expected)) return true;
    rx_fault(in, rx_tvm_rule_if(!dims[axis]->has_symbols && !expected->has_symbols), param,
             RX_E_SHAPE_MISMATCH, "axis %d of %s is %s, but %s needs %s there", axis,
             rx_label(in, param), rx_dim_text(in->cx, dims[axis]), rx_callee_text(in),
             rx_dim_text(in->cx, expected));
    rx_blame(in, param, dims[axis]);
    return false;
}

bool rx_require_literal(rx_infer *in, int param, rx_expr_kind kind, const char *spelling) {
    if (rx_operand(in, param)->kind == kind) return true;
    rx_reject(in, param, RX_E_ARGUMENT_KIND, "`%s` of %s must be written in place, as %s",
              in->op->params[param].name, rx_callee_text(in), spelling);
    return false;
}

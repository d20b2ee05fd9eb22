#include "ops/python/releases.h"

#include "ops/python/form.h"

rx_releases rx_op_releases(const rx_op *op) { return rx_releases_from(op->since); }

bool rx_has_params_by_release(const rx_op *op) {
    for (uint32_t i = 0; i < op->param_count; i++) {
        if (op->params[i].since || op->params[i].flags & (RX_UNTIL_0_25 | RX_WRAPPED_IN_0_25))
            return true;
    }
    return false;
}

static bool takes(const rx_op *op, uint32_t index, uint32_t position, const char *keyword) {
    return keyword ? strcmp(keyword, op->params[index].name) == 0 : index == position;
}

rx_limited_param rx_find_limited_param(const rx_op *op, uint32_t position, const char *keyword) {
    for (uint32_t i = 0; i < op->param_count; i++) {
        const rx_param *param = &op->params[i];
        if ((param->since || param->flags & RX_UNTIL_0_25) && takes(op, i, position, keyword))
            return (rx_limited_param){param->name, param->since ? rx_releases_from(param->since)
                                                                : RX_UP_TO_TVM_0_25};
    }
    return (rx_limited_param){0};
}

bool rx_is_wrapped_in_0_25(const rx_op *op, uint32_t position, const char *keyword) {
    for (uint32_t i = 0; i < op->param_count; i++) {
        if (op->params[i].flags & RX_WRAPPED_IN_0_25 && takes(op, i, position, keyword))
            return true;
    }
    return false;
}

bool rx_repeats_result(const rx_op *op, const char *keyword) {
    return !rx_op_has(op, RX_CALLS) &&
           (strcmp(keyword, "sinfo_args") == 0 || strcmp(keyword, "ty_args") == 0) &&
           rx_param_index(op, "sinfo_args") < 0;
}

bool rx_takes_tensors_at(const rx_op *op, uint32_t position) {
    rx_param_kind kind = position < op->param_count ? op->params[position].kind : RX_P_INT;
    return kind == RX_P_TENSOR || kind == RX_P_ARGUMENTS ||
           (kind == RX_P_EXPR && op->params[position].flags & RX_ANY_SHAPE);
}

bool rx_needs_called_results(const rx_op *op) { return op->python == &rx_strict_call_form; }

#include "passes/analysis/effects.h"

#include "ir/visit.h"
#include "ops/ops.h"

const rx_expr *rx_first_impure_call_in(const rx_body *body) {
    RX_EACH_BINDING(binding, body) {
        const rx_expr *call = rx_first_impure_call(binding->value);
        if (call) return call;
    }
    return NULL;
}

const rx_expr *rx_first_impure_call(const rx_expr *value) {
    if (value->kind == RX_X_CALL) return rx_call_is_impure(&value->call) ? value : NULL;
    if (value->kind != RX_X_IF) return NULL;
    const rx_expr *call = rx_first_impure_call_in(value->branch.then);
    return call ? call : rx_first_impure_call_in(value->branch.otherwise);
}

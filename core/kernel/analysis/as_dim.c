#include "kernel/analysis/as_dim.h"

static const rx_dim *combine(rx_context *cx, const rx_kexpr *expr, const rx_dim *const *parts) {
    switch (expr->kind) {
    case RX_K_BINARY: return rx_dim_binary(cx, expr->op, parts[0], parts[1]);
    case RX_K_NOT: return rx_dim_not(cx, parts[0]);
    case RX_K_CAST: return rx_dim_cast(cx, expr->dtype, parts[0]);
    default: return rx_dim_choice(cx, RX_DIM_SELECT, parts[0], parts[1], parts[2]);
    }
}

const rx_dim *rx_k_as_dim(rx_context *cx, const rx_kexpr *expr, rx_load_replacer replace,
                          void *state) {
    if (expr->dim) return expr->dim;
    if (rx_dtype_lanes(expr->dtype) != 1 ||
        !(rx_dtype_is_integer(expr->dtype) || expr->dtype == RX_BOOL))
        return NULL;
    if (expr->kind == RX_K_LOAD) return replace(state, expr);
    if (expr->kind < RX_K_BINARY || expr->kind > RX_K_IF_THEN_ELSE) return NULL;
    const rx_dim *parts[3] = {0};
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        parts[i] = rx_k_as_dim(cx, rx_k_operand(expr, i), replace, state);
        if (!parts[i]) return NULL;
    }
    const rx_dim *whole = combine(cx, expr, parts);
    return whole->kind == RX_DIM_FAULT ? NULL : whole;
}

/* The arithmetic of definitions. Operands are promoted and folded as TVM does it. */
#ifndef RX_OPS_TE_SCALAR_H
#define RX_OPS_TE_SCALAR_H
#include "ops/te/state.h"

/* An int64, as every index is. */
static inline rx_scalar rx_index(rx_te *te, int64_t value) {
    return rx_k_int(&te->kb, value, RX_INT64);
}
static inline rx_scalar rx_number(rx_te *te, double value, rx_dtype dtype) {
    return rx_k_float(&te->kb, value, dtype);
}
/* A dimension of the call, in the kernel's own symbols. */
rx_scalar rx_scalar_of(rx_te *te, const rx_dim *dim);

static inline rx_scalar rx_cast(rx_te *te, rx_dtype dtype, rx_scalar a) {
    return rx_k_cast(&te->kb, dtype, a);
}

#define RX_SCALAR_OPERATOR(name, op)                                                               \
    static inline rx_scalar name(rx_te *te, rx_scalar a, rx_scalar b) {                            \
        return rx_k_binary(&te->kb, RX_DIM_##op, a, b);                                            \
    }
RX_SCALAR_OPERATOR(rx_plus, ADD)
RX_SCALAR_OPERATOR(rx_minus, SUB)
RX_SCALAR_OPERATOR(rx_times, MUL)
RX_SCALAR_OPERATOR(rx_over, DIV) /* of integers it truncates */
RX_SCALAR_OPERATOR(rx_quotient, FLOORDIV)
RX_SCALAR_OPERATOR(rx_modulo, FLOORMOD)
RX_SCALAR_OPERATOR(rx_smaller, MIN)
RX_SCALAR_OPERATOR(rx_larger, MAX)
RX_SCALAR_OPERATOR(rx_equals, EQ)
RX_SCALAR_OPERATOR(rx_differs, NE)
RX_SCALAR_OPERATOR(rx_below, LT)
RX_SCALAR_OPERATOR(rx_at_most, LE)
RX_SCALAR_OPERATOR(rx_above, GT)
RX_SCALAR_OPERATOR(rx_at_least, GE)
RX_SCALAR_OPERATOR(rx_both, AND)
RX_SCALAR_OPERATOR(rx_either, OR)
#undef RX_SCALAR_OPERATOR

static inline rx_scalar rx_clamp(rx_te *te, rx_scalar a, rx_scalar least, rx_scalar most) {
    return rx_larger(te, rx_smaller(te, a, most), least);
}

/* 0 <= index < extent */
static inline rx_scalar rx_is_within(rx_te *te, rx_scalar index, rx_scalar extent) {
    return rx_both(te, rx_at_least(te, index, rx_index(te, 0)), rx_below(te, index, extent));
}

/* rx_math(te, RX_I_EXP, x) */
static inline rx_scalar rx_math(rx_te *te, rx_intrinsic function, rx_scalar a) {
    return rx_k_intrinsic(&te->kb, function, a, NULL);
}

/* Both values are computed. */
static inline rx_scalar rx_select(rx_te *te, rx_scalar condition, rx_scalar then,
                                  rx_scalar otherwise) {
    return rx_k_select(&te->kb, condition, then, otherwise);
}

/* Only one is, so the condition may guard an index. */
static inline rx_scalar rx_guarded(rx_te *te, rx_scalar condition, rx_scalar then,
                                   rx_scalar otherwise) {
    return rx_k_if_then_else(&te->kb, condition, then, otherwise);
}

#endif

/* Private to arith: interning a node as it is given, without folding. */
#ifndef RX_ARITH_NODE_H
#define RX_ARITH_NODE_H
#include "arith/dim.h"

/* Unused operands are NULL. A fault among them, or too large a tree, gives a fault. */
const rx_dim *rx_dim_node(rx_context *cx, rx_dim_kind kind, rx_dtype dtype, const rx_dim *a,
                          const rx_dim *b, const rx_dim *c);
const rx_dim *rx_dim_faulty(rx_context *cx, rx_dim_fault fault);

/* `dim` with other operands, folded as when it was built. */
const rx_dim *rx_dim_rebuild(rx_context *cx, const rx_dim *dim, const rx_dim *const *operands);

/* `a kind b`, for a kind from RX_DIM_ADD to RX_DIM_MAX. False if it has no value in an int64. */
bool rx_compute(rx_dim_kind kind, int64_t a, int64_t b, int64_t *result);

static inline bool rx_dim_has_operands(const rx_dim *dim) {
    return dim->kind > RX_DIM_SYMBOL && dim->kind != RX_DIM_FAULT;
}

/* Narrow and unsigned integers are meant to wrap around, so algebra does not hold for them. */
static inline bool rx_dtype_is_index(rx_dtype dtype) {
    return dtype == RX_INT64 || dtype == RX_INT32;
}

static inline bool rx_dim_kind_compares(rx_dim_kind kind) {
    return kind >= RX_DIM_EQ && kind <= RX_DIM_GE;
}

#endif

/* The values of symbols in a run, and of the dimensions that are made of them. */
#ifndef RX_RUN_SYMBOLS_H
#define RX_RUN_SYMBOLS_H
#include "run/value.h"

typedef struct {
    const rx_symbol *symbol;
    rx_kernel_scalar value;
    uint32_t shadowed; /* the number of the definition that it hides, or 0 */
} rx_symbol_definition;

/* A stack of definitions. A function sees those from `base` on. */
typedef struct {
    RX_VEC(rx_symbol_definition) definitions;
    rx_map latest; /* from a symbol to its definition's number, which counts from 1 */
    uint32_t base;
} rx_symbol_table;

/* NULL if it has none. */
const rx_kernel_scalar *rx_value_of_symbol(const rx_run *run, const rx_symbol *symbol);
void rx_give_symbol(rx_run *run, const rx_symbol *symbol, rx_kernel_scalar value);
/* Takes back all but the first `count` definitions. */
void rx_forget_symbols(rx_run *run, uint32_t count);

/* False after a fault. */
bool rx_evaluate_dim(rx_run *run, const rx_dim *dim, rx_kernel_scalar *value);
/* NULL after a fault. */
rx_run_value *rx_evaluate_shape(rx_run *run, const rx_dim *const *dims, uint32_t count);

const rx_dim *rx_scalar_dim(rx_context *cx, rx_kernel_scalar scalar);
rx_kernel_scalar rx_scalar_at(const rx_tensor *tensor, size_t index);

static inline double rx_scalar_real(rx_kernel_scalar scalar) {
    if (rx_dtype_is_real(scalar.dtype)) return scalar.real;
    return rx_dtype_kind_of(scalar.dtype) == RX_KIND_UINT ? (double)(uint64_t)scalar.integer
                                                          : (double)scalar.integer;
}

#endif

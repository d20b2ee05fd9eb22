/* What the passes share that make memory and effects explicit. */
#ifndef RX_PASSES_MEMORY_EXPLICIT_H
#define RX_PASSES_MEMORY_EXPLICIT_H
#include "ops/ops.h"
#include "passes/pass.h"

/* The operands of `R.builtin.alloc_tensor`. */
enum { RX_ALLOC_SHAPE, RX_ALLOC_DTYPE, RX_ALLOC_DEVICE, RX_ALLOC_SCOPE };

static const char RX_FORCE_PURE[] = "relax.force_pure";

/* It is pure, and does not have that attribute. */
bool rx_is_checked_for_purity(const rx_function *function);
/* Why the binding at hand cannot be given an effect, or NULL if it can. */
const char *rx_bar_to_effects(const rx_ir_rewriter *rw);

/* It allocates its own outputs: `R.call_tir`, `R.call_tir_inplace` or `R.call_dps_packed`. */
bool rx_allocates_outputs(const rx_expr *value);

const rx_dim *rx_bytes_of(rx_context *cx, rx_dtype dtype, const rx_dim *const *dims, int32_t rank);

/* Binds a new storage for the `R.builtin.alloc_tensor` at hand. */
rx_expr *rx_build_storage(rx_ir_rewriter *rw, const rx_expr *allocation, const rx_dim *bytes,
                          rx_dtype dtype);
/* Makes that binding a tensor at the start of `storage`. */
void rx_place_in_storage(rx_ir_rewriter *rw, const rx_binding *allocation, rx_expr *storage);

/* As rx_replace_value, for a value that is the same in other words: a cast of it stays a cast. */
void rx_replace_computation(rx_ir_rewriter *rw, const rx_binding *binding, rx_expr *value);

/* A call of the first operand, a kernel or an external function, with the others. */
rx_expr *rx_plain_call(rx_context *cx, rx_span span, rx_call_parts parts);

#endif

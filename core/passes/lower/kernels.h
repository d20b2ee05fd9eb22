/* What the lowering passes share: making kernels members, calling them, and reading such calls. */
#ifndef RX_PASSES_LOWER_KERNELS_H
#define RX_PASSES_LOWER_KERNELS_H
#include "ops/legalize.h"
#include "rewrite/rewriter.h"

enum { RX_CALLED_KERNEL, RX_KERNEL_INPUTS, RX_TIR_VARS }; /* the operands of `R.call_tir` */

/* The kernel that `R.call_tir` or `R.call_tir_inplace` calls. NULL for any other expression, and
 * for a kernel whose text is absent. */
const rx_global *rx_called_kernel(const rx_expr *expr);

/* To add, or to replace a member with. It writes its outputs, so a direct call is impure. */
rx_global rx_kernel_member(rx_context *cx, const rx_name *name, rx_span span,
                           const rx_kernel *kernel);

/* With `b` in place of an input `t[1]`, where `t = (a, b)`. */
rx_kernel_call rx_with_known_fields(rx_arena *arena, rx_kernel_call call);

/* `R.call_tir` of `callee`, or `R.call_tir_inplace` if there are indices. It gives a Tuple if
 * `result` is one, even of one field. */
rx_expr *rx_call_kernel(rx_context *cx, rx_expr *callee, const rx_kernel_call *call,
                        const int64_t *inplace_indices_or_null, const rx_sinfo *result);
/* The same for a kernel that was made from these very operands, and so is known to fit them. */
rx_expr *rx_call_own_kernel(rx_context *cx, rx_expr *callee, const rx_kernel_call *call,
                            const rx_sinfo *result);

/* Whether it is a group that FuseOps has made, for FuseTIR to turn into a kernel. */
bool rx_is_primitive(const rx_function *function);

#endif

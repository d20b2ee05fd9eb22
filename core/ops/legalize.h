/* What a call of an operator computes. LegalizeOps prints it, and FoldConstant and Run execute it.
 */
#ifndef RX_OPS_LEGALIZE_H
#define RX_OPS_LEGALIZE_H
#include "kernel/kernel.h"
#include "ops/ops.h"

typedef enum {
    RX_FORM_OF_TVM,     /* the kernel has TVM's name, buffers and loops */
    RX_FORM_OF_OUR_OWN, /* it has only TVM's values */
    /* TVM makes no kernel, so this one is only for running. LegalizeOps puts the `replacement` in
     * the call's place if there is one, and else leaves the call. */
    RX_FORM_ONLY_TO_RUN,
} rx_kernel_form;

/* `R.call_tir(kernel, inputs, outputs, tir_vars)` */
typedef struct {
    const char *name; /* that TVM gives it in a module, before any number is added */
    const rx_kernel *kernel;
    rx_expr *const *inputs; /* each an operand, a field of one, or `t[i]`, which is no leaf */
    const rx_sinfo *const *outputs; /* Tensors; more than one make a Tuple */
    const rx_dim *const *tir_vars;  /* symbols, whose values follow the outputs */
    uint32_t input_count, output_count, tir_var_count;
} rx_kernel_call;

/* It has a kernel, or a replacement, or a reason; only a kernel to run may have a replacement too.
 */
typedef struct {
    rx_kernel_call call; /* its `kernel` is NULL if there is none */
    rx_kernel_form form;
    /* New symbols in `call.outputs`, to be matched first against the one of these that is set. */
    const rx_dim *const *sizes;
    uint32_t size_count;
    rx_kernel_call sizing; /* gives a vector of int64, where extents depend on elements */
    rx_expr *sizing_shape; /* an operand that is a Shape variable */

    /* An equal expression: a leaf, or a call, whose operands may be pending calls (see rx_leaf).
     * Those are to be legalized in their turn. */
    rx_expr *replacement;
    const char *reason; /* why there is neither, as a clause: "the shape of `x` is unknown" */
    bool lacks_sinfo;   /* the reason would go if all shapes, dtypes and scalars were known */
} rx_legalization;

/* Set `cx` and leave the rest zero. Like calls get the very same kernel from one legalizer. */
typedef struct {
    rx_context *cx;
    rx_set known;
} rx_legalizer;

/* `call` is a well-typed call of an operator. The result is in the context's arena, and nothing is
 * reported. To run a call of unknown shapes, infer it again from operands that have their values'
 * StructInfo. Operators that give no tensor from tensors, such as `shape_of`, `print` and the
 * allocations, have no kernel, and an interpreter knows them by itself. */
rx_legalization rx_legalize_call(rx_legalizer *legalizer, const rx_expr *call);

/* Whether the operator legalizes to anything, given enough StructInfo. */
bool rx_op_can_legalize(const rx_op *op);

/* The way back from a replacement such as `R.call_pure_packed("relax.run.unique", ...)`: the call
 * of the operator, which is reported and poison if it is ill-typed. NULL for any other call. */
rx_expr *rx_unpack_call(rx_context *cx, const rx_expr *expr);

#endif

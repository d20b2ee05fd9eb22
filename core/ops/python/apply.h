/* From a call as Python writes it, in any dialect, to an expression with its StructInfo. */
#ifndef RX_OPS_PYTHON_APPLY_H
#define RX_OPS_PYTHON_APPLY_H
#include "ops/ops.h"
#include "ops/python/value.h"

/* Its arrays may be temporary. */
typedef struct {
    const rx_module *module; /* for the dialect, devices and meshes; NULL in a pass */
    rx_span span;
    rx_span callee;
    const rx_argument *arguments;
    uint32_t argument_count;
} rx_call_site;

/* Gives a call, unless TVM folds it. After a fault, its own or an argument's, the StructInfo is
 * poison (or what the call declares, as in `out_sinfo`) and there is at most one new error. */
rx_expr *rx_apply_op(rx_context *cx, const rx_op *op, const rx_call_site *site);

/* The same for a call of a function: `cls.f(x)`, `f(x)`. */
rx_expr *rx_apply_function(rx_context *cx, rx_expr *callee, const rx_call_site *site);

#endif

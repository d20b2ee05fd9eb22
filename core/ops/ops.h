/* The operators, as the checker, the printer and the editor see them. An operator is one table
 * entry, and so is a Python helper over operators, such as `R.linear` or `R.call_packed`. */
#ifndef RX_OPS_OPS_H
#define RX_OPS_OPS_H
#include "ir/module.h"

/* `name` has no `R.`: "nn.conv2d". NULL if there is none. */
const rx_op *rx_op_find(const char *name);
uint32_t rx_op_count(void);
const rx_op *rx_op_at(uint32_t index);

const char *rx_op_name(const rx_op *op);
const char *rx_op_summary(const rx_op *op);
/* The heading that it stands under in the reference. */
const char *rx_op_family(const rx_op *op);

/* A Python parameter. */
typedef struct {
    const char *name;
    const char *kind;         /* in words: "Tensor", "list of int" */
    const char *default_text; /* as Python; NULL if it is required */
    bool is_variadic;
} rx_param_info;

uint32_t rx_op_param_count(const rx_op *op);
rx_param_info rx_op_param(const rx_op *op, uint32_t index);
/* The name of `call->attrs[index]`. */
const char *rx_attr_name(const rx_call *call, uint32_t index);

/* A call as it is written. Its arrays may be temporary. */
typedef struct {
    const rx_module *module; /* for devices and meshes */
    rx_span span;
    rx_span callee;
    const rx_argument *arguments;
    uint32_t argument_count;
} rx_call_site;

/* Binds the arguments in any dialect's spelling, applies the rule, and gives the expression, which
 * is a call unless TVM folds it. After a fault, its own or an argument's, the StructInfo is poison
 * (or what the call declares, as in `out_sinfo`) and there is at most one new error. */
rx_expr *rx_apply_op(rx_context *cx, const rx_op *op, const rx_call_site *site);

/* The same for a call of a function: `cls.f(x)`, `f(x)`. */
rx_expr *rx_apply_function(rx_context *cx, rx_expr *callee, const rx_call_site *site);

bool rx_call_is_impure(const rx_call *call);

/* A call as a dialect writes it: the inverse of rx_apply_op and rx_apply_function. */
typedef struct {
    const char *name; /* after `R.`; NULL if the callee is called directly */
    rx_arguments arguments;
    bool repeats_sinfo;      /* as with `out_sinfo`, so TVM leaves an equal annotation out */
    bool needs_relax_tuples; /* a tuple among the arguments is read only as `R.tuple(...)` */
    const char *obstacle;    /* why the dialect cannot read this call, or NULL */
} rx_call_spelling;

/* Allocates in the context's scratch arena. */
rx_call_spelling rx_spell_call(rx_context *cx, const rx_expr *expr, rx_dialect dialect);

#endif

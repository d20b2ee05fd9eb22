/* A call as a dialect writes it: the inverse of ops/python/apply.h. */
#ifndef RX_OPS_PYTHON_SPELL_H
#define RX_OPS_PYTHON_SPELL_H
#include "ops/ops.h"

typedef struct {
    const char *name;     /* after `R.`; NULL for a property, or a callee that is called directly */
    const char *property; /* of the first argument, as in `x.ndim` and `x.shape[i]`; or NULL */
    RX_VEC(rx_named_attr) arguments; /* the name of a positional one is NULL */
    const rx_attr *declared;         /* the items of the argument that holds the declared results */
    bool repeats_sinfo;      /* as with `out_sinfo`, so TVM leaves an equal annotation out */
    bool takes_function;     /* as its first argument, where no number or tuple is converted */
    bool needs_relax_tuples; /* a tuple among the arguments is read only as `R.tuple(...)` */
    bool needs_called_types; /* a declared result is read only as `R.Object()`, not bare */
    const char *obstacle;    /* why the dialect cannot read this call, or NULL */
} rx_call_spelling;

/* Allocates in the context's scratch arena. */
rx_call_spelling rx_spell_call(rx_context *cx, const rx_expr *expr, rx_dialect dialect);

/* As 0.25 writes it, but in the spellings that every release reads, where there are any. */
rx_call_spelling rx_spell_call_for_all(rx_context *cx, const rx_expr *expr);

/* The keyword as the dialect writes it: `out_sinfo` is `out_ty` from 0.26. Binding reads both. */
const char *rx_dialect_keyword(const char *keyword, rx_dialect dialect);

#endif

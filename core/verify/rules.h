/* The rules of StructInfo that both the checker and the verifier apply. Each gives a verdict, and
 * leaves the wording to its caller. Poison passes them all. */
#ifndef RX_VERIFY_RULES_H
#define RX_VERIFY_RULES_H
#include "ir/module.h"
#include "sinfo/relate.h"
#include "support/diag.h"

typedef struct {
    bool holds;
    /* The rest is set if it does not. */
    rx_basis basis;
    rx_clash clash;
    bool is_reversed; /* the clash has the value as what is expected */
} rx_judgement;

/* A variable may have this StructInfo. TVM checks it unless the value has nested calls. */
rx_judgement rx_judge_annotation(rx_context *cx, const rx_sinfo *annotation, const rx_sinfo *value,
                                 bool tvm_checks);

/* The cast can succeed. */
rx_judgement rx_judge_cast(rx_context *cx, const rx_sinfo *pattern, const rx_sinfo *value);

/* A function can return what it declares. `erased` is `returned` as its callers know it. */
rx_judgement rx_judge_result(rx_context *cx, const rx_sinfo *declared, const rx_sinfo *returned,
                             const rx_sinfo *erased);

/* It may be one boolean. TVM does not ask. */
bool rx_may_be_condition(const rx_expr *condition);

/* Whether this entry of its attributes lets a pure function make impure calls. */
bool rx_forces_purity(const rx_attr *key, const rx_attr *value);
bool rx_is_forced_pure(const rx_function *function);

/* A closure may have left the scope of a symbol that it captured, so this drops from the result of
 * a call of a function whatever `env` lacks. */
void rx_confine_result(rx_context *cx, const rx_shape_env *env, rx_expr *call);

#endif

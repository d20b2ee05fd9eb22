/* Making expressions. Each gets its StructInfo at once, and holds only leaves. */
#ifndef RX_IR_BUILD_H
#define RX_IR_BUILD_H
#include "ir/module.h"
#include "sinfo/env.h"

/* All but the kind, span and StructInfo is zero. */
rx_expr *rx_expr_new(rx_context *cx, rx_expr_kind kind, rx_span span, const rx_sinfo *sinfo);

rx_expr *rx_expr_poison(rx_context *cx, rx_span span);
rx_expr *rx_expr_var(rx_context *cx, rx_span span, rx_var *var);
/* The same in normal form, where `()` stands for a variable that holds nothing. */
rx_expr *rx_expr_use(rx_context *cx, rx_span span, rx_var *var);
rx_expr *rx_expr_global(rx_context *cx, rx_span span, const rx_global *global);
/* `tensor` must last, and never change. */
rx_expr *rx_expr_constant(rx_context *cx, rx_span span, const rx_tensor *tensor);
/* The same for what a pass has computed. The printer leaves a large one out. */
rx_expr *rx_expr_computed(rx_context *cx, rx_span span, const rx_tensor *tensor);
rx_expr *rx_expr_shape(rx_context *cx, rx_span span, const rx_dim *const *dims, uint32_t count);
rx_expr *rx_expr_prim(rx_context *cx, rx_span span, const rx_dim *value);
rx_expr *rx_expr_string(rx_context *cx, rx_span span, const rx_name *string);
rx_expr *rx_expr_dtype(rx_context *cx, rx_span span, rx_dtype dtype);
rx_expr *rx_expr_extern(rx_context *cx, rx_span span, const rx_name *symbol);
/* Makes each field a leaf. `fields` may be temporary. */
rx_expr *rx_expr_tuple(rx_context *cx, rx_span span, rx_expr *const *fields, uint32_t count);
/* `tuple` is a Tuple with a field at `index`. */
rx_expr *rx_expr_field(rx_context *cx, rx_span span, rx_expr *tuple, uint32_t index);
/* `env` is that of the place where the If stands. */
rx_expr *rx_expr_if(rx_context *cx, const rx_shape_env *env, rx_span span, rx_expr *condition,
                    rx_body *then, rx_body *otherwise);
rx_expr *rx_expr_function(rx_context *cx, rx_function *function);

/* The Callable of a function, if it gave `result`. */
const rx_sinfo *rx_function_sinfo(rx_context *cx, const rx_function *function,
                                  const rx_sinfo *result);

rx_var *rx_var_new(rx_context *cx, const rx_name *name, rx_span span, const rx_sinfo *sinfo);
/* It is in no block yet. */
rx_binding *rx_binding_new(rx_context *cx, rx_var *var, rx_expr *value);

/* A program of this module alone, to print or compare. `source_or_null` is the one whose text its
 * spans point into. */
const rx_program *rx_program_of(rx_context *cx, const rx_program *source_or_null,
                                const rx_module *module);

/* `expr` if it is a leaf. Otherwise a use of a new variable, whose binding is in no block yet: the
 * builder names it and puts it before the statement that uses it. */
rx_expr *rx_leaf(rx_context *cx, rx_expr *expr);

/* The value that a variable was bound to, through any aliases; else `expr` itself. */
const rx_expr *rx_expr_resolve(const rx_expr *expr);

/* The contents of a constant of rank 0 that is written in place, or NULL. */
const rx_tensor *rx_scalar_constant(const rx_expr *expr);

/* The member of the module that `expr` is a direct call of, or NULL. */
const rx_global *rx_called_global(const rx_expr *expr);

/* Whether it is a constant whose contents, shape and dtype were omitted, or a tuple that holds one.
 * What is unknown about it is no ground for an error. */
bool rx_expr_is_omitted(const rx_expr *expr);

/* The Callable of a function that we cannot see into. Nothing proves it impure. */
const rx_sinfo *rx_sinfo_unknown_callable(rx_context *cx);

/* Whether it is poison, or a Tuple or Callable with poison in it. */
static inline bool rx_sinfo_has_poison(const rx_sinfo *sinfo) { return sinfo->has_poison; }

/* The dimensions of a Shape or a Tensor, looking through a shape variable. NULL if unknown. */
const rx_dim *const *rx_known_dims(const rx_sinfo *sinfo);

#endif

/* Puts bindings into blocks and blocks into bodies, in normal form. For `def f(x): return exp(x)`:
 *
 *     rx_function *f = rx_function_new(cx, name, &x, 1);
 *     rx_builder_scope scope = rx_begin_function(b, f);
 *     rx_expr *y = RX_CALL(cx, span, "exp", RX_OPERANDS(rx_expr_var(cx, span, x)));
 *     rx_end_function(b, scope, f, y);
 */
#ifndef RX_IR_BUILDER_H
#define RX_IR_BUILDER_H
#include "ir/build.h"

/* Where the next binding goes. */
typedef struct {
    rx_body *body;
    rx_block *block;  /* the last one, or NULL */
    rx_binding *last; /* NULL while the body is empty */
    /* Set it at any time. A block opens with the first binding of its kind, so none is empty and
     * neighbours of one kind are merged. */
    bool in_dataflow;
    rx_span dataflow_span;
} rx_insertion_point;

typedef struct {
    rx_context *cx;
    rx_shape_env env;
    rx_insertion_point at;
    rx_span statement;  /* what new bindings come from */
    uint32_t counts[2]; /* of the function's bindings outside and inside dataflow, for names */
} rx_builder;

/* The IR goes into the context's arena, and the environment into `work`. */
static inline rx_builder rx_builder_new(rx_context *cx, rx_arena *work) {
    return (rx_builder){.cx = cx, .env = {.arena = work}};
}

/* Bodies. They nest: one may be begun while another is open. */

typedef struct {
    rx_insertion_point at;
    rx_span statement;
    uint32_t counts[2];
    rx_env_mark outside, signature;
    rx_function *function; /* NULL for a branch */
} rx_builder_scope;

/* Pure, public, not local, and without attributes. `params` may be temporary. */
rx_function *rx_function_new(rx_context *cx, const rx_name *name, rx_var *const *params,
                             uint32_t count);

/* Brings the symbols of the parameters into scope. Only a local function sees the outer ones. */
rx_builder_scope rx_begin_function(rx_builder *b, rx_function *function);
/* Sets the body's result, and the function's to what its callers can know of that. */
void rx_end_function(rx_builder *b, rx_builder_scope scope, rx_function *function, rx_expr *result);

/* Assumes that `condition`, if it is a scalar expression, has the value `holds`. */
rx_builder_scope rx_begin_branch(rx_builder *b, rx_body *body, const rx_expr *condition,
                                 bool holds);
void rx_end_branch(rx_builder *b, rx_builder_scope scope, rx_expr *result);

/* Bindings. A value may hold nested calls (see rx_leaf), which are bound first, from left to right.
 * A dataflow variable becomes an output of its block once something outside the block uses it. */

/* Each gives a use of the new variable. Without a name it is called `lv3` or `gv`. */
rx_expr *rx_build_binding(rx_builder *b, const rx_name *name_or_null, rx_expr *value);
rx_expr *rx_build_match_cast(rx_builder *b, const rx_name *name_or_null, rx_expr *value,
                             const rx_sinfo *pattern);
/* `value` if it is a leaf, and else a use of a new variable. */
rx_expr *rx_build_leaf(rx_builder *b, rx_expr *value);
/* For a binding from rx_binding_new. */
void rx_build_existing(rx_builder *b, rx_binding *binding);

/* The steps of the above, for a client that reports faults where the builder would mend them. */

/* Names the variable if it has no name, and appends the binding as it is. */
void rx_append_binding(rx_builder *b, rx_binding *binding);
/* Takes it back. Nothing more can be appended to that body. */
void rx_remove_last_binding(rx_builder *b);
/* Brings into scope the symbols that a parameter or a bound variable defines. */
void rx_define_symbols_of(rx_shape_env *env, const rx_var *var);
/* Each goes back to where the body was begun. */
void rx_leave_function(rx_builder *b, rx_builder_scope scope);
void rx_leave_branch(rx_builder *b, rx_builder_scope scope);

#endif

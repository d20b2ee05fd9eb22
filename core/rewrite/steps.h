/* Private to rewrite/: what its files call in one another. */
#ifndef RX_REWRITE_STEPS_H
#define RX_REWRITE_STEPS_H
#include "rewrite/rewriter.h"

extern const rx_rewrite_hooks rx_no_hooks;

/* body.c */
rx_function *rx_copy_function(rx_ir_rewriter *rw, const rx_function *input);
rx_expr *rx_copy_if(rx_ir_rewriter *rw, const rx_expr *input);

/* comments.c. `first` is the first binding that was placed for the statement or the block. */
void rx_move_comments(rx_ir_rewriter *rw, rx_binding *draft, rx_binding *first);
void rx_move_block_comments(rx_ir_rewriter *rw, const rx_block *input, rx_binding *first);

/* substitute.c */
const rx_dim *rx_rewritten_dim(rx_ir_rewriter *rw, const rx_dim *dim);
rx_var *rx_copy_var(rx_ir_rewriter *rw, const rx_var *var);
rx_expr *rx_rewritten_use(rx_ir_rewriter *rw, const rx_expr *use);

/* expr.c. Whether the attribute changed. */
bool rx_rewrite_attr(rx_ir_rewriter *rw, rx_attr *attr);

/* unchanged.c. Whether a copy has the form of its input: the same bindings, in the same blocks. It
 * does not look at values. */
bool rx_has_same_form(const rx_function *copy, const rx_function *input);

#endif

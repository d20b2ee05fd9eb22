/* The statements of a Relax function. */
#ifndef RX_CHECK_STATEMENT_H
#define RX_CHECK_STATEMENT_H
#include "check/checker.h"
#include "check/values/builtin.h"

/* statement.c */
void rx_check_block(rx_checker *ck, const rx_node *block);
/* Which of the calls that belong in one place only, as `R.output(...)` does, the node is. */
rx_special rx_special_call(rx_checker *ck, const rx_node *node);

/* assign.c */
void rx_check_assignment(rx_checker *ck, const rx_node *target, const rx_node *annotation_or_null,
                         const rx_node *value);
/* `name = T.int64()`, for a value that rx_is_new_symbol accepts. */
void rx_bind_declaration(rx_checker *ck, const rx_node *name, const rx_value *value);

/* cast.c */
/* `R.match_cast(...)` or the older `R.match_shape(...)`. `target` is NULL if it stands alone. */
void rx_check_match_cast(rx_checker *ck, const rx_node *target, const rx_node *annotation_or_null,
                         const rx_node *call);

/* dataflow.c */
void rx_check_with(rx_checker *ck, const rx_node *node);
void rx_check_output(rx_checker *ck, const rx_node *call);
/* A `return` in a dataflow block makes outputs of the variables that it uses. */
void rx_output_result(rx_checker *ck, const rx_expr *result);

/* branch.c */
void rx_check_if(rx_checker *ck, const rx_node *node);

#endif

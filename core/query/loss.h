/* Where a shape or a dtype became unknown, and the match_cast that brings it back. */
#ifndef RX_QUERY_LOSS_H
#define RX_QUERY_LOSS_H
#include "query/query.h"

/* Writes the field `lost`, if something about `var` is unknown. */
void rx_json_loss(const rx_query *q, const rx_var *var);

typedef RX_VEC(const rx_binding *) rx_binding_list;

/* The later bindings whose annotations only repeat the vague StructInfo that they got from `var`.
 * They would keep a cast of it from having any effect. */
rx_binding_list rx_vague_annotations_after(const rx_query *q, const rx_function *function,
                                           const rx_var *var);

/* Writes the field `fix`, which casts `var`. False if it has no safe one. */
bool rx_json_cast_fix(const rx_query *q, const rx_var *var);

/* What a cast of `var` can state: all that is known of it, and for an unknown rank or dtype a guess
 * that every later use agrees with. Dimensions that need a new symbol are NULL. */
typedef struct {
    const rx_sinfo *sinfo; /* not interned; NULL if there is no such pattern */
    bool is_guess;
} rx_pattern;

rx_pattern rx_pattern_for(const rx_query *q, const rx_function *function, const rx_var *var);

#endif

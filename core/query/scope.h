/* The variables and symbols that a cursor can use. */
#ifndef RX_QUERY_SCOPE_H
#define RX_QUERY_SCOPE_H
#include "query/query.h"

/* In order of definition, so a later entry hides an earlier one of its name. */
typedef struct {
    RX_VEC(const rx_var *) vars;
    RX_VEC(const rx_symbol *) symbols;
} rx_visible;

/* `function` is the top-level function around `offset`. */
rx_visible rx_visible_at(const rx_query *q, const rx_function *function, uint32_t offset);

#endif

/* Which variables of a function hold memory that does not keep its value: an in-place call or a
 * direct call of a kernel may write it, or it is released. Calls on such memory are not the pure
 * functions that they seem. */
#ifndef RX_PASSES_ANALYSIS_MUTATION_H
#define RX_PASSES_ANALYSIS_MUTATION_H
#include "ir/module.h"

typedef struct {
    rx_arena *arena;
    rx_map parents;  /* variables that may share memory, as a disjoint-set forest */
    rx_map written;  /* by root */
    rx_map released; /* by variable */
} rx_mutation;

rx_mutation rx_find_mutation(rx_arena *arena, const rx_function *function);

bool rx_may_be_written(rx_mutation *mutation, const rx_var *var);

static inline bool rx_is_released(const rx_mutation *mutation, const rx_var *var) {
    return rx_map_get(&mutation->released, var) != NULL;
}

/* Calls `visit` on each leaf whose memory `value` may write, and on the fields of such. */
void rx_visit_written(const rx_expr *value, void (*visit)(void *state, const rx_expr *leaf),
                      void *state);

#endif

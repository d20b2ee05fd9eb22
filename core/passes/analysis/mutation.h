/* Which variables of a function hold memory that does not keep its value: an in-place call or a
 * direct call of a kernel may write it, here or in a callee, or it is released. Calls on such
 * memory are not the pure functions that they seem. */
#ifndef RX_PASSES_ANALYSIS_MUTATION_H
#define RX_PASSES_ANALYSIS_MUTATION_H
#include "ir/visit.h"

typedef struct {
    rx_arena *arena;
    rx_map writers;    /* see rx_find_writers */
    rx_map parents;    /* variables that may share memory, as a disjoint-set forest */
    rx_map written;    /* by root */
    rx_map released;   /* by variable */
    rx_map last_reads; /* numbered in the order of the text; only if something is released */
    uint32_t read_count;
} rx_mutation;

/* The names of the functions that may overwrite an argument. */
rx_map rx_find_writers(rx_context *cx, rx_arena *arena, const rx_module *module);

rx_mutation rx_find_mutation(rx_arena *arena, const rx_function *function, rx_map writers);

/* One variable that stands for all that may share memory with `var`. */
const rx_var *rx_memory_of(rx_mutation *mutation, const rx_var *var);
bool rx_may_be_written(rx_mutation *mutation, const rx_var *var);

static inline bool rx_is_released(const rx_mutation *mutation, const rx_var *var) {
    return rx_map_get(&mutation->released, var) != NULL;
}

/* Whether `other` is released, and `var` is read after that. */
bool rx_outlives(rx_mutation *mutation, const rx_var *var, const rx_var *other);

/* Calls `visit` on each variable whose memory `value` may write. */
void rx_visit_written(const rx_mutation *mutation, const rx_expr *value, rx_var_visitor visit,
                      void *state);

#endif
